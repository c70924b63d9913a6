"""Reading and writing the notes of a vault."""
