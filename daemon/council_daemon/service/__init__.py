"""The running daemon: the watcher, the one loop, and what keeps it alive."""
