"""A summary of each session. Those of finished ones are cached, so that a thousand of them do not slow the start."""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from council_daemon import files
from council_daemon.engine.session.estimate import cost_ratio
from council_daemon.obsidian.markdown.links import Link
from council_daemon.protocol.intake.receipts import Receipt
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.review.scores import Contribution, contribution
from council_daemon.reports.review import journal
from council_daemon.vault.intake.questions import links_of
from council_daemon.vault.intake.receipts import receipt_of
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.session_folders import RECORD, TURNS
from council_daemon.vault.session.status import KEPT
from council_daemon.vault.session.talk import SAID


@dataclass(frozen=True)
class Stamps:
    """The times and sizes of the files through which a finished session can be woken. A missing file has 0."""

    folder: str
    """The session's folder. A move wakes the session too, since its status holds links."""
    users_notes: tuple[int, ...]
    records: int
    """A later session may add a record, and sync may bring one back."""
    status: int
    """One stamp for `status.md` and the other notes that the daemon keeps up to date."""


@dataclass(frozen=True)
class Summary:
    id: str
    receipt: Receipt
    """Its `session` is the id that it began with. The two differ if its folder was renamed."""
    problem: str
    links: tuple[Link, ...]
    dead_links: tuple[str, ...]
    """The names of those that led nowhere when it was sent."""
    mixed: bool
    promotable: bool
    wake: str
    """The day on which something falls due by itself: a review, or the sweep."""
    cost_ratio: float
    """The bill over the uncorrected estimate, or 0 if the two cannot be compared."""
    contribution: Contribution | None
    """What the session adds to the track record."""
    decision: journal.Entry | None
    replaced_by: tuple[str, ...]
    gone: frozenset[str]
    """Those of them that were not in the vault. Its banner changes when one goes, or comes back."""
    stamps: Stamps | None = None
    """Set once nothing more is due. While the files still have these, the session need not be opened."""


def summarise(
    id: str,
    session: Session,
    *,
    promotable: bool,
    wake: str,
    stamps: Stamps | None,
    decision: journal.Entry | None = None,
) -> Summary:
    request = session.request
    return Summary(
        id=id,
        receipt=receipt_of(session),
        problem=request.problem,
        links=links_of(request.question),
        dead_links=tuple(source.name for source in (*request.sources, *request.unread) if not source.path),
        mixed=bool(request.deal),
        promotable=promotable,
        wake=wake,
        cost_ratio=cost_ratio(session),
        contribution=contribution(session),
        decision=decision,
        replaced_by=session.replaced_by,
        gone=session.controls.gone,
        stamps=stamps,
    )


def stamps(vault: Vault, id: str) -> Stamps:
    folder = str(vault.session_folders.of(id))
    decision = f"{vault.council}/decisions/decision-{id}.md"
    notes = (decision, *_users_notes(folder))
    return Stamps(
        folder,
        tuple(map(files.stamp, notes)),
        sum(files.stamp(f"{folder}/{name}") for name in (RECORD, TURNS, f"{TURNS}/request.md")),
        sum(files.stamp(f"{folder}/{name}") for name in KEPT),
    )


def _users_notes(folder: str) -> list[str]:
    """What the user can tick or write in a session, with sync's copies, which may hold an answer or a message."""
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []
    return [
        f"{folder}/{name}"
        for name in sorted(names)
        if name.startswith(("steer.md", "outcome.md", "worksheet.md", "steps.md", "steps-", "questions-", "talk", SAID))
    ]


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
        self._ids_by_original_id: dict[str, str] = {}
        try:
            stored = _CACHE.validate_json(path.read_bytes())
            if trusted and stored.key == key:
                self.by_id = {summary.id: summary for summary in stored.sessions}
                self._ids_by_original_id = {summary.receipt.session: summary.id for summary in stored.sessions}
        except (OSError, ValueError):
            pass

    def put(self, summary: Summary) -> None:
        before = self.by_id.get(summary.id)
        self._unsaved |= summary != before and bool(summary.stamps or (before and before.stamps))
        self.by_id[summary.id] = summary
        self._ids_by_original_id[summary.receipt.session] = summary.id

    def of(self, name: str) -> Summary | None:
        """By a session's id, or by the one that it began with."""
        return self.by_id.get(name) or self.by_id.get(self._ids_by_original_id.get(name, ""))

    def drop(self, id: str) -> None:
        self._unsaved |= self.by_id.pop(id, None) is not None

    def is_at_rest(self, vault: Vault, id: str, today: str) -> bool:
        summary = self.by_id.get(id)
        if summary is None or "" < summary.wake <= today:
            return False
        return summary.stamps == stamps(vault, id) and summary.gone == sessions.missing(vault, summary.replaced_by)

    def replaced_by(self, name: str) -> list[str]:
        """The ids of the sessions whose verdict this one has replaced."""
        return [summary.id for summary in self.by_id.values() if name in summary.replaced_by]

    def is_open(self, id: str) -> bool:
        return (summary := self.of(id)) is not None and not summary.stamps

    @property
    def decisions(self) -> list[journal.Entry]:
        return [summary.decision for summary in self.by_id.values() if summary.decision]

    def save(self) -> None:
        if self._unsaved:
            at_rest = [summary for summary in self.by_id.values() if summary.stamps]
            content = _CACHE.dump_json(_Cache(self._key, at_rest))
            files.replace(self._path, content, within=self._path.parent, mode=0o600)
            self._unsaved = False
