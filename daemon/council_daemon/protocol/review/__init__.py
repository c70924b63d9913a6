"""Months later: how the decision turned out, and the track record."""
