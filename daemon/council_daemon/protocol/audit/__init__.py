"""The Auditor's work: the user's facts, the sums, and the check of the advice."""
