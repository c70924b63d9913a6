"""The steps that a verdict gives the user, and how far they have come with them."""
