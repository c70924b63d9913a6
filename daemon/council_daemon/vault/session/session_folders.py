"""Where each session's folder is. People sort them into sub-folders, rename them and copy them.

A session's id is the name of its folder, at whatever depth. Its original id, which receipts, memory and other sessions
know it by, stays in its first record.
"""

import math
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from council_daemon import placeholders

TURNS, RECORD = "turns", "record.md"
CONTROLS = ("steer.md", "talk.md")
SESSION_ID = re.compile(r"\d{4}-\d\d-\d\d_[\w-]+")

_DATED = re.compile(r"\d{4}-\d\d-\d\d_.")
_SIGNS = (TURNS, "status.md", "steer.md")
_PACKED = re.compile(rb"""\A(?:\xef\xbb\xbf)?---\r?\n(?:(?!---).*\n)*?packed_steps:[ \t]*["']?(\d+)""")
_SLUG = re.compile(rb"""^slug:[ \t]*["']?([\w\x80-\xff-]+)""", re.MULTILINE)
_HEAD_BYTES = 4096
_COARSEST_SECONDS = 2


class SessionFolders:
    """Remembers where each was last seen, and looks again when it is no longer there."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._by_id: dict[str, list[str]] = {}
        self._original_ids: dict[str, str] = {}
        self._listed: dict[str, float] = {str(root): math.nan}
        """The folders that were listed in the last look, with their times."""

    def ids(self) -> list[str]:
        self._look()
        return sorted(self._by_id)

    def of(self, id: str) -> Path:
        """The folder with this name, or the place for a new one. Of two, the one that was known first."""
        if not has_records(self.last_seen(id)) and (self._by_id.get(id, [])[1:] or self._may_have_changed()):
            self._look()
        return self.last_seen(id)

    def last_seen(self, id: str) -> Path:
        """This reads nothing, and so cannot fail."""
        return Path(self._by_id[id][0]) if id in self._by_id else self._root / id

    def find(self, name: str) -> Path:
        """As `of`, but for a name that may be a session's original id."""
        folder = self.of(name)
        if has_records(folder):
            return folder
        renamed = (folders[0] for folders in self._by_id.values() if self._original_id(folders[0]) == name)
        return Path(min(renamed, default=folder))

    def holding(self, path: Path) -> Path | None:
        """The folder of the session that a path lies in, or lay in before it was moved or deleted."""
        folder = self._root
        for name in path.relative_to(self._root).parts:
            folder /= name
            if str(folder) in self._by_id.get(name, ()) or _is_session(name, str(folder)):
                return folder
        return None

    def namesakes(self) -> list[Path]:
        """The folders that have records, but are passed over for another of the same name."""
        return [Path(other) for folders in self._by_id.values() for other in folders[1:] if has_records(other)]

    def _may_have_changed(self) -> bool:
        return any(_changed_at(folder) != then for folder, then in self._listed.items())

    def _look(self) -> None:
        found, listed = defaultdict(list), dict[str, float]()
        for entry in _sessions_below(str(self._root), listed):
            found[entry.name].append(entry.path)
        for id, folders in found.items():
            if len(folders) > 1:
                known = str(self.last_seen(id))
                folders.sort(key=lambda folder: (not has_records(folder), folder != known, folder))
        self._by_id, self._listed = dict(found), listed

    def _original_id(self, folder: str) -> str:
        if not self._original_ids.get(folder):
            self._original_ids[folder] = original_id(Path(folder))
        return self._original_ids[folder]


def has_records(folder: Path | str) -> bool:
    first = f"{folder}/{TURNS}/request.md"
    return os.path.lexists(first) or is_packed(folder) or placeholders.has_stub(first)


def has_controls(folder: Path) -> bool:
    """Whether it has a note in which the user may tick something."""
    return any(os.path.lexists(folder / name) for name in CONTROLS)


def is_packed(folder: Path | str) -> bool:
    """Whether its `record.md` holds records, and not only prose. One that cannot be read just now may."""
    try:
        return bool(_PACKED.match(_head(f"{folder}/{RECORD}")))
    except (FileNotFoundError, NotADirectoryError):
        return placeholders.has_stub(f"{folder}/{RECORD}")
    except OSError:
        return True


def packed_steps(note: bytes) -> int:
    """How many records a `record.md` says that it holds."""
    return int(found[1]) if (found := _PACKED.match(note[:_HEAD_BYTES])) else 0


def has_record(folder: Path, step: str) -> bool:
    """Whether a step is on record, told without parsing anything."""
    if os.path.lexists(folder / TURNS / f"{step}.md"):
        return True
    try:
        return f'"step": "{step}"'.encode() in (folder / RECORD).read_bytes()
    except OSError:
        return False


def first_record(folder: Path) -> Path:
    """The file that holds the request as it was sent."""
    return folder / RECORD if is_packed(folder) else folder / TURNS / "request.md"


def holds_records(folder: Path, path: Path) -> bool:
    """Whether a path in a session's folder is, or may hold, records."""
    return path in (folder, folder / RECORD) or path.is_relative_to(folder / TURNS)


def original_id(folder: Path) -> str:
    """The id that the session in a folder began with. Empty if its first record cannot be read."""
    try:
        found = _SLUG.search(_head(first_record(folder)))
    except OSError:
        return ""
    return found[1].decode(errors="replace") if found else ""


def _head(path: Path | str) -> bytes:
    with open(path, "rb") as note:  # noqa: PTH123  Thousands of these run at start-up.
        return note.read(_HEAD_BYTES)


def _is_session(name: str, folder: str) -> bool:
    return bool(_DATED.match(name)) or any(os.path.lexists(f"{folder}/{sign}") for sign in _SIGNS)


def _changed_at(folder: str) -> float:
    """NaN, which equals nothing, if the time is too recent to show a further change. Some file systems round it."""
    try:
        changed = os.stat(folder).st_mtime  # noqa: PTH116
    except OSError:
        return math.nan
    return changed if changed < time.time() - _COARSEST_SECONDS else math.nan


def _sessions_below(folder: str, listed: dict[str, float]) -> Iterator[os.DirEntry[str]]:
    listed[folder] = _changed_at(folder)
    try:
        with os.scandir(folder) as entries:
            folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False) and entry.name[0] != "."]
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in folders:
        if _is_session(entry.name, entry.path):
            yield entry
        else:
            yield from _sessions_below(entry.path, listed)
