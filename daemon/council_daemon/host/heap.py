"""Giving back to the system the memory that the process has finished with."""

import ctypes
import sys


def trim() -> None:
    """The C library of most Linux systems keeps what a long PDF or a session has freed, until it is asked."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
