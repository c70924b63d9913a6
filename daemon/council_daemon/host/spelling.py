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


def as_in_the_vault(root: Path, folder: str) -> str:
    """A folder as the vault spells it. Linux would make a second one beside it, which no phone could sync."""
    spelled = root
    for name in as_on_disk(root / folder).relative_to(root).parts:
        if not (spelled / name).exists():
            from council_daemon.obsidian.markdown.links import folded

            name = next((each.name for each in sorted(spelled.glob("*")) if folded(each.name) == folded(name)), name)
        spelled /= name
    return spelled.relative_to(root).as_posix()
