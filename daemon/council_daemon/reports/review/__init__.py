"""The notes on how decisions turned out."""
