"""The outcome and its parts."""
