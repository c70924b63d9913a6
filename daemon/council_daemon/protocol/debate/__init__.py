"""The rounds: where the members stand, what they found, and whether to go on."""
