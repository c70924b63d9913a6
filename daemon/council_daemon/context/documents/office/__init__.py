"""Office files, one module for each family of formats. Start at `files.py`."""
