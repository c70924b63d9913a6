"""The daemon's notes on the vault as a whole: `Daemon.md` and `Requests.md`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from council_daemon.faults import Fault
from council_daemon.protocol.intake.receipts import Receipt
from council_daemon.reports.render import Report

MOST_LISTED = 50
MOST_UNPROMOTED = 10

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Owner:
    """The machine that serves a vault, or that served it last."""

    host: str
    since: int
    """Counts the changes of owner, so that the later claim wins whatever the clocks say."""
    serving: bool


@dataclass(frozen=True)
class Entry:
    """A note that has something wrong with it."""

    path: str
    fault: Fault
    session: str = ""
    """The folder, below `sessions`, of an earlier session whose Ask again would help."""
    label: str = ""
    """What to call the note, if not by its name."""


@dataclass(frozen=True)
class Shortlist(Generic[T]):
    """The start of a list that may be too long to show."""

    shown: Sequence[T]
    more: int
    total: int

    def shown_as(self, convert: Callable[[T], U]) -> "Shortlist[U]":
        return Shortlist([convert(entry) for entry in self.shown], self.more, self.total)


@dataclass(frozen=True)
class DaemonNote(Report):
    layout = "daemon"

    owner: Owner
    sessions: str
    """The sessions folder, from the vault's root."""
    receipts: int
    faults: Sequence[Fault]
    activity: str
    spent: float
    cap: float
    refusals: Shortlist[Entry]
    troubled: Shortlist[Entry]
    members: Shortlist[Entry]
    drafts: Shortlist[str]
    unpromoted: Shortlist[tuple[str, str]]
    """Each session's folder below `sessions`, and its question."""


@dataclass(frozen=True)
class WaitingNote(Report):
    layout = "waiting"

    fault: Fault


@dataclass(frozen=True)
class ReceiptsNote(Report):
    layout = "receipts"

    sessions: str
    started: Shortlist[tuple[Receipt, str]]
    """Each with its session's folder below `sessions`."""
    json: str


def shortlist(entries: Sequence[T], most: int = MOST_LISTED) -> Shortlist[T]:
    return Shortlist(entries[:most], more=len(entries[most:]), total=len(entries))
