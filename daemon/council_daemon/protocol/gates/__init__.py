"""Asking the user: the one gate format, and the gates that can open at any point."""
