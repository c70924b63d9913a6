"""Where a session's words came from. Whatever is remembered of a session is checked against these when it is used."""

import datetime as dt
import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from council_daemon.context.places import COPY_WHAT_MATTERS
from council_daemon.context.telling_words import keys_of
from council_daemon.faults import Fault, Waiting
from council_daemon.files import stamp
from council_daemon.language import _
from council_daemon.obsidian import notes, targets
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.reach import Reach
from council_daemon.protocol.records.session import Session
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions

FOLLOWED = "the earlier session"
"""The name of the source that tells of the session which a request follows."""

_MOST_LINES = 100


@dataclass(frozen=True)
class Read:
    """A file that a session read."""

    path: str
    lines: frozenset[int]
    """The hashes of some of its lines, by which a note is known under a new name."""
    size: int
    sha256: str
    """By these any other file is."""

    @classmethod
    def of(cls, source: Source) -> "Read":
        lines = source.text.rpartition("\n---\n")[2].splitlines()
        hashes = frozenset(hash(line.strip()) for line in lines[:_MOST_LINES] if line.strip())
        return cls(source.path, hashes, source.size, source.sha256)

    def whereabouts(self, vault: Vault, files: targets.Files) -> str | None:
        """Where the file is now. One that moved is found by its name, and one that was renamed by its content."""
        file = vault.root / self.path
        if file.exists():
            return self.path
        if path := files.moved(self.path):
            return path
        for neighbour in sorted(file.parent.glob("[!.]*")):
            with suppress(Fault, Waiting, OSError):
                if neighbour.is_file() and self._is_in(neighbour):
                    return vault.relative(neighbour)
        return None

    def _is_in(self, file: Path) -> bool:
        """Whether a note holds most of what was read, or another file all of it."""
        if file.suffix != ".md":
            return file.stat().st_size == self.size and hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256
        lines = notes.read_text(file).splitlines() if self.lines else ()
        return 2 * len(self.lines.intersection(hash(line.strip()) for line in lines)) > len(self.lines)


@dataclass(frozen=True)
class Origins:
    name: str
    """The session's id when it began."""
    folder: Path
    request: str
    """Where its request was then."""
    reach: Reach
    files: frozenset[Read]
    sessions: frozenset[str]
    """Those that it followed or linked."""
    borrowed: Mapping[str, frozenset[str]]
    """The words that its models took from their memory of other sessions, by session."""


def origins_of(vault: Vault, session: str) -> Origins:
    """Raises Fault if the session is not in the vault just now."""
    folder = vault.session_folders.find(session)
    if not folder.is_dir():
        raise Fault(_("It belongs to a session that was deleted or moved out of sessions."), COPY_WHAT_MATTERS)
    with os.scandir(folder) as entries:  # A new record changes the time of the folder or file that holds it.
        stamps = tuple((entry.name, stamp(entry.path)) for entry in entries if not entry.name.startswith("."))
    return _loaded(vault, folder, stamps)


def session_told_of(session: Session, source: Source) -> str:
    """For a source of the kind `session`."""
    return session.request.follows if source.name == FOLLOWED else source.name


def borrowed_by(session: Session) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for record in session.records.values():
        for lender, words in record.borrowed.items():
            found[lender] = found.get(lender, frozenset()) | keys_of(", ".join(words))
    return found


@lru_cache(maxsize=1024)
def _loaded(vault: Vault, folder: Path, stamps: object) -> Origins:
    session = sessions.load(vault, folder.name, dt.date.today()).session
    request, read = session.request, [source for source in session.readings if not source.problem]
    return Origins(
        name=request.session,
        folder=folder,
        request=request.path,
        reach=request.reach,
        files=frozenset(Read.of(source) for source in read if source.kind != "session"),
        sessions=frozenset(session_told_of(session, source) for source in read if source.kind == "session"),
        borrowed=borrowed_by(session),
    )
