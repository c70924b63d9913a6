"""From the vote to the verdict: the council's reply, its check, and the card."""
