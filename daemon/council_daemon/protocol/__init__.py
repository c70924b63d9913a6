"""The rules of a council, as pure functions over its records. No I/O. Start at `council.py`."""
