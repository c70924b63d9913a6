"""Whether another tool is changing the vault. What it has half done must not be acted on, or written into.

There are three degrees. In a burst of changes, the daemon's own notes wait, and so does a request that arrives already
ticked. A session whose records are changing waits. While git is at work, everything does.
"""

import asyncio
import os
import time
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

from council_daemon.host.git import Git
from council_daemon.vault.paths import Vault

POLL_SECONDS = 0.1
"""How often to ask whether git has finished. Its folder is not watched."""
_BURST = 5
"""This many notes changed together are a tool's work, not a person's."""
_TYPING_SECONDS = 60
"""A note that changes again within this time is being typed in, and does not prolong a burst."""
_CARRIED_SECONDS = 1
"""Sync gives a file the time at which it was saved elsewhere. One that is older than this on arrival was carried."""


class Stillness:
    def __init__(self, git: Git) -> None:
        self._git = git
        self.halted = False
        """Nothing may be written or bought. Anyone may set this, and the loop lifts it once it has caught up."""
        self.still_at = 0.0
        """The `time.monotonic` at which the vault counts as still, unless more changes."""
        self.unsettled = False
        """The vault is to be looked through once it is still."""
        self._sessions: set[str] = set()
        self._changed_at: dict[Path, float] = {}
        self._changes = 0

    @property
    def is_still(self) -> bool:
        return time.monotonic() >= self.still_at

    def holds(self, session: str = "") -> bool:
        """Ask before writing or buying anything, for one session if it is named."""
        self.halted = self.halted or self._git.is_writing or self._git.is_rebasing
        return self.halted or session in self._sessions

    def put_off(self, session: str) -> None:
        """Have a session looked at when the vault has settled."""
        self._sessions.add(session)
        self.unsettled = True

    async def until_lifted(self) -> None:
        while self.holds():
            await asyncio.sleep(POLL_SECONDS)

    def note_changes(self, paths: Iterable[Path], seconds: float) -> None:
        """These were changed, and not by the daemon. The vault is still once `seconds` pass without more."""
        now = time.monotonic()
        if self.is_still:
            self._changes = 0
            self._changed_at = {path: at for path, at in self._changed_at.items() if at > now - _TYPING_SECONDS}
        for path in paths:
            if self._changed_at.get(path, -_TYPING_SECONDS) <= now - _TYPING_SECONDS:
                self.still_at, self._changes = now + seconds, self._changes + 1
            self._changed_at[path] = now
        self.unsettled |= self._changes >= _BURST

    def unsettle(self, sessions: Iterable[str], seconds: float) -> None:
        """Folders or records of the council's are being moved or changed."""
        self.still_at, self.unsettled = time.monotonic() + seconds, True
        self._sessions.update(sessions)

    def release(self) -> set[str]:
        """Return the sessions that were held."""
        held, self._sessions, self.unsettled = self._sessions, set(), False
        return held


def is_arriving(vault: Vault, seconds: float, finished: Container[str]) -> bool:
    """Whether the last `seconds` saw a burst, going by the files' times. For a daemon that has only just started.

    Most folders in an old vault lie in `finished` sessions, which are entered only if they have changed themselves.
    """
    since, arrivals, folders = time.time() - seconds, 0, [str(vault.root)]
    while folders and arrivals < _BURST:
        folder = folders.pop()
        with suppress(OSError), os.scandir(folder) as entries:
            has_changed = since < os.stat(folder).st_ctime < since + 2 * seconds  # noqa: PTH116
            for entry in entries if has_changed or folder not in finished else ():
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif has_changed and (status := entry.stat(follow_symlinks=False)).st_ctime > since:
                    may_be_ours = Path(folder).is_relative_to(vault.council)
                    arrivals += not may_be_ours or status.st_ctime - status.st_mtime > _CARRIED_SECONDS
    return arrivals >= _BURST
