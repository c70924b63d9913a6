"""The talk after a verdict: messages, replies and Reconsider."""
