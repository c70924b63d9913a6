"""macOS and Windows find a file under any letter case, and report it under one."""

import os
from contextlib import suppress
from pathlib import Path


def as_on_disk(path: Path) -> Path:
    """An absolute path with each name spelled as its folder lists it. What does not exist stays as it was typed."""
    spelled = Path(path.anchor)
    for name in path.parts[1:]:
        with suppress(OSError, StopIteration):
            if name not in (listed := os.listdir(spelled)):  # noqa: PTH208
                typed = (spelled / name).stat()
                name = next(each for each in listed if os.path.samestat(typed, (spelled / each).lstat()))
        spelled /= name
    return spelled
