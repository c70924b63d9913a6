"""The sums of a decision: a model sets them up, and code works them out."""
