"""A session's folder: its records, gates and notes."""
