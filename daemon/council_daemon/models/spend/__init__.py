"""Money: what a model costs, what has been spent, and whether the next call fits under the limits."""
