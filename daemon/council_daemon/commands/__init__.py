"""The commands. Each imports what is slow only when it runs, so that `--help` and `list` start at once."""
