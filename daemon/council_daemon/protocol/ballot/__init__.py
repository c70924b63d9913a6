"""Counting the vote, and weighing the options by the voters' scores. `council.py` calls the ballot."""
