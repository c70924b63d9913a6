"""The notes on what a session starts from: the request, the brief and the sources."""
