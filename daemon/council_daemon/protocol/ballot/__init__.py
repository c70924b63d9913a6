"""Counting the vote."""
