"""One provider for each wire format. A provider makes a single attempt, and says how it failed."""
