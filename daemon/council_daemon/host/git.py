"""What git is doing to the vault, read from its own folder. Git itself is never run."""

import os
import time
from contextlib import suppress
from pathlib import Path

_ABANDONED_SECONDS = 60
"""A lock that is older was left by a git that crashed."""


class Git:
    """The repository that the vault is in. With none, every answer is False."""

    def __init__(self, vault_root: Path) -> None:
        self._root = vault_root
        self._folder: Path | None = None
        self.look()

    def look(self) -> None:
        """Find the repository, which may be new."""
        entry = next((at / ".git" for at in (self._root, *self._root.parents) if os.path.lexists(at / ".git")), None)
        self._folder = entry
        with suppress(OSError):  # In a worktree or a submodule, `.git` is a file that names the folder.
            if entry:
                self._folder = entry.parent / os.fsdecode(entry.read_bytes()).removeprefix("gitdir:").strip()

    @property
    def is_rebasing(self) -> bool:
        return any(self._age(name) is not None for name in ("rebase-merge", "rebase-apply"))

    @property
    def is_writing(self) -> bool:
        """It may be checking files out."""
        age = self._age("index.lock")
        return age is not None and age < _ABANDONED_SECONDS

    @property
    def is_on_no_branch(self) -> bool:
        try:
            return self._folder is not None and not (self._folder / "HEAD").read_bytes().startswith(b"ref:")
        except OSError:
            return False

    def _age(self, name: str) -> float | None:
        """In seconds, or None if git's folder holds no such thing."""
        try:
            return abs(time.time() - (self._folder / name).stat().st_mtime) if self._folder else None
        except OSError:
            return None
