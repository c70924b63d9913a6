"""From the request to the first round: the interview, the brief and the research."""
