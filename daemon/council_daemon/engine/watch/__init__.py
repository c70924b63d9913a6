"""Noticing what has changed in the vault."""
