"""The sums as the user sees them."""
