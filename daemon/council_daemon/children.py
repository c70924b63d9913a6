"""What the daemon's child processes are started with."""

import subprocess

DEAF_TO_CTRL_C: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
"""The `creationflags` that do on Windows what a new session or process group does elsewhere."""
