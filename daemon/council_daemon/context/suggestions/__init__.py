"""Finding notes that the user did not link, through an index of the vault. Start at `suggestions.py`."""
