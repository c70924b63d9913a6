"""Signing in through the browser, by the flows that two vendors publish for programs that run on your machine."""
