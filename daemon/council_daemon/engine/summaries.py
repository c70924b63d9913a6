"""A summary of each session. Those of finished ones are cached, so that a thousand of them do not slow the start."""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from council_daemon import files
from council_daemon.engine.estimate import cost_ratio
from council_daemon.protocol.receipts import question_hash
from council_daemon.protocol.scores import Contribution, contribution
from council_daemon.protocol.session import Session
from council_daemon.vault.paths import Vault


@dataclass(frozen=True)
class Stamps:
    """The times and sizes of the files through which a finished session can be woken. A missing file has 0."""

    users_notes: tuple[int, ...]
    status: int


@dataclass(frozen=True)
class Summary:
    id: str
    problem: str
    path: str
    hash: str
    started: str
    origin: str
    local: bool
    promotable: bool
    wake: str
    """The day on which something falls due by itself: a review, or the sweep."""
    cost_ratio: float
    """The bill over the uncorrected estimate, or 0 if the two cannot be compared."""
    contribution: Contribution | None
    """What the session adds to the track record."""
    stamps: Stamps | None = None
    """Set once nothing more is due. While the files still have these, the session need not be opened."""


def summarise(id: str, session: Session, *, promotable: bool, wake: str, stamps: Stamps | None) -> Summary:
    request = session.request
    return Summary(
        id=id,
        problem=request.problem,
        path=request.path,
        hash=question_hash(request.question),
        started=session.records["request"].at.isoformat(),
        origin=request.origin,
        local=request.provider == "local",
        promotable=promotable,
        wake=wake,
        cost_ratio=cost_ratio(session),
        contribution=contribution(session),
        stamps=stamps,
    )


def stamps(vault: Vault, id: str) -> Stamps:
    folder = f"{vault.sessions}/{id}"
    decision = f"{vault.council}/decisions/decision-{id}.md"
    notes = (f"{folder}/steer.md", f"{folder}/outcome.md", decision, *_gates(folder))
    return Stamps(tuple(map(_stamp, notes)), _stamp(f"{folder}/status.md"))


def _gates(folder: str) -> list[str]:
    """The paths of a session's gates and of sync's copies of them, which may hold the answer to a review."""
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []
    return [f"{folder}/{name}" for name in sorted(names) if name.startswith("questions-")]


def _stamp(path: str) -> int:
    try:
        stat = os.stat(path)  # noqa: PTH116  Thousands of these run at start-up.
    except OSError:
        return 0
    return stat.st_mtime_ns + stat.st_size


@dataclass(frozen=True)
class _Cache:
    key: str
    sessions: list[Summary]


_CACHE = TypeAdapter(_Cache)


class Summaries:
    """Only a cache: without its file, every session is read from its records once."""

    def __init__(self, path: Path, key: str, *, trusted: bool) -> None:
        """What was cached under another `key` (version, settings) is not used."""
        self._path, self._key = path, key
        self._unsaved = False
        self.by_id: dict[str, Summary] = {}
        try:
            stored = _CACHE.validate_json(path.read_bytes())
            if trusted and stored.key == key:
                self.by_id = {summary.id: summary for summary in stored.sessions}
        except (OSError, ValueError):
            pass

    def put(self, summary: Summary) -> None:
        before = self.by_id.get(summary.id)
        self._unsaved |= summary != before and bool(summary.stamps or (before and before.stamps))
        self.by_id[summary.id] = summary

    def drop(self, id: str) -> None:
        self._unsaved |= self.by_id.pop(id, None) is not None

    def is_at_rest(self, vault: Vault, id: str, today: str) -> bool:
        summary = self.by_id.get(id)
        return summary is not None and not "" < summary.wake <= today and summary.stamps == stamps(vault, id)

    def is_open(self, id: str) -> bool:
        return id in self.by_id and not self.by_id[id].stamps

    def is_local(self, id: str) -> bool:
        return id in self.by_id and self.by_id[id].local

    def save(self) -> None:
        if self._unsaved:
            at_rest = [summary for summary in self.by_id.values() if summary.stamps]
            content = _CACHE.dump_json(_Cache(self._key, at_rest))
            files.replace(self._path, content, within=self._path.parent, mode=0o600)
            self._unsaved = False
