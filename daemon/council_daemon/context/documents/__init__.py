"""Files that are not notes, read as their authors see them. Start at `reading.py`."""
