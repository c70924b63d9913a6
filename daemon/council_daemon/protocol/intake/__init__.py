"""Whether a request may start a session."""
