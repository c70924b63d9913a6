"""Telling the user how things stand, in notes, the log and alerts."""
