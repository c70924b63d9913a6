"""The one loop, which works out from the vault what is due and does it. Start at `loop.py`, then `session/`."""
