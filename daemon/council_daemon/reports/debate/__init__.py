"""The notes on who said what."""
