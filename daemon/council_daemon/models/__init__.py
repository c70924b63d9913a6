"""Getting a prompt answered: providers, retries, prices and the budget."""
