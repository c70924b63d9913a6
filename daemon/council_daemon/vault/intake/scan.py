"""Finding the notes that may be requests, among tens of thousands, without parsing any."""

import heapq
import json
import os
import re
import stat
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from council_daemon.vault.intake.lines import TAG
from council_daemon.vault.paths import Vault
from council_daemon.vault.session.session_folders import CONTROLS

_HEAD_BYTES, _MOST_BYTES = 128 * 2**10, 16 * 2**20
_TAG = re.compile(f"#(?i:{TAG})".encode())
_OPENING = re.compile(rb"[\x80-\xff\s]{0,200}---")
_CLOSING = re.compile(rb"\n---+\s*(\n|\Z)")
_TYPE = re.compile(rb"^[\"' {]*type[\"' ]*:[^:]{0,200}?council-request", re.IGNORECASE | re.MULTILINE)
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}


class Scan:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._passed = array("q")
        """Notes that are not requests, as hashes of path, time and size. A rescan does not open them again.

        Kept as a set between scans, they would take nine times the memory.
        """
        self.steered: frozenset[Path] = frozenset()
        """The folders outside `sessions` in which a session's controls were seen. Each may be one that was moved."""

    def below(self, folder: Path, newest: int | None = None) -> list[Path]:
        """The notes at any depth that may be requests or hold some, or that could not be read to tell.

        Only the `newest` to have changed are opened, if that is given.
        """
        found: list[Path] = []
        passed_before, passed = set(self._passed), array("q")

        def unread() -> Iterator[tuple[float, str, int]]:
            """One at a time: a list of them all would leave a large vault's daemon megabytes larger."""
            for entry in self._notes(str(folder)):
                if entry.name in CONTROLS:
                    self.steered |= {Path(entry.path).parent}
                try:
                    status = entry.stat()
                except OSError:
                    found.append(Path(entry.path))
                    continue
                stamp = hash((entry.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
                if stamp in passed_before:
                    passed.append(stamp)
                else:
                    yield max(status.st_mtime, status.st_ctime), entry.path, stamp

        for _, path, stamp in unread() if newest is None else heapq.nlargest(newest, unread()):
            if _may_ask(path):
                found.append(Path(path))
            else:
                passed.append(stamp)
        self._passed = passed if folder == self._vault.root else array("q", passed_before.union(passed))
        return found

    def template_folders(self) -> list[Path]:
        """The folders that Obsidian or Templater take templates from. Any folder named "templates" counts too."""
        folders = []
        for name, key in _TEMPLATE_SETTINGS.items():
            try:
                folder = json.loads((self._vault.root / ".obsidian" / name).read_bytes())[key].strip("/")
            except (OSError, ValueError, KeyError, TypeError, AttributeError):
                continue
            folders += [self._vault.root / folder] if folder else []
        return folders

    def is_off_limits(self, path: Path, template_folders: list[Path]) -> bool:
        parts = path.relative_to(self._vault.root).parts
        return (
            any(part.startswith(".") for part in parts)
            or any(re.fullmatch(r"[\W\d_]*templates?", part.lower()) for part in parts[:-1])
            or any(path.is_relative_to(folder) for folder in (self._vault.sessions, *template_folders))
            or not path.resolve().is_relative_to(self._vault.root)
        )

    def _notes(self, folder: str) -> Iterator[os.DirEntry[str]]:
        folders, sessions = [folder], str(self._vault.sessions)
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        if entry.name.startswith(".") or entry.path == sessions:
                            continue
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        elif entry.name.lower().endswith(".md") and entry.is_file():
                            yield entry
            except OSError:
                continue


def asks_by(path: Path | str) -> Literal["note", "lines", ""]:
    """Whether the note may be a request, or else may hold lines that are.

    Raises OSError if the note may be there, but cannot be read.
    """
    try:
        if not stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116  Opening a pipe would block for good.
            return ""
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            content = file.read(min(status.st_size, _MOST_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    content = content.replace(b"\0", b"")  # So that a UTF-16 request is refused, not overlooked.
    return "note" if _claims_request(content[:_HEAD_BYTES]) else "lines" if _TAG.search(content) else ""


def _may_ask(path: str) -> bool:
    try:
        return bool(asks_by(path))
    except OSError:
        return True


def _claims_request(head: bytes) -> bool:
    """Whether the properties say `type: council-request`, even if they are too broken to parse, or Send is ticked."""
    if b"[x] Send to the council" in head or b"[X] Send to the council" in head:
        return True
    opening = _OPENING.match(head)
    if not opening:
        return False
    head = head.replace(b"\r", b"\n")
    closing = _CLOSING.search(head, opening.end())
    return bool(_TYPE.search(head, opening.end(), closing.start() if closing else len(head)))
