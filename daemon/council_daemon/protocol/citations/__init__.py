"""Checking what a model quotes and cites."""
