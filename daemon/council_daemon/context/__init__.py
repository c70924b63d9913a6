"""What a call may read: linked sources, documents, search, memory, and the privacy rules over all of them."""
