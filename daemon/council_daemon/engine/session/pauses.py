"""Which sessions were last seen with Pause ticked, so that a sync that drops `steer.md` does not lift the pause."""

import hashlib
from pathlib import Path

from council_daemon import files


class Pauses:
    """Kept in this machine's state folder, as an empty file for each paused session."""

    def __init__(self, state_folder: Path) -> None:
        self._state_folder = state_folder

    def is_paused(self, session: str) -> bool:
        return self._marker(session).exists()

    def remember(self, session: str, *, paused: bool) -> None:
        if paused:
            files.make_folder(self._state_folder, mode=0o700)
            files.create(self._marker(session), "", within=self._state_folder)
        elif self.is_paused(session):
            files.remove(self._marker(session))

    def _marker(self, session: str) -> Path:
        return self._state_folder / "paused" / hashlib.sha256(session.encode()).hexdigest()[:16]
