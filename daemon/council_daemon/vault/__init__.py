"""The council's own files in a vault: where each lives, and how it is read and written."""
