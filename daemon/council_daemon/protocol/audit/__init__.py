"""When the Auditor is called, and which of its corrections and flaws stand. The arithmetic is in `sums/`."""
