"""The record that every step leaves, and the rulings that code (rather than a model) puts in one."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from council_daemon.protocol.records.depth import Depth
from council_daemon.protocol.records.material import Criterion, Data, DepthName, Interrupt, Persona, Source, stored_as


class Estimate(Data):
    usd: float
    minutes: float
    assumed_usd: float = 0
    """Before it was corrected from past sessions."""


@stored_as("estimates")
class Estimates(Data):
    depths: dict[DepthName, Estimate]


@stored_as("plan")
class Agenda(Data):
    """What the interview settled."""

    depth: DepthName
    rules: Depth
    interrupt: Interrupt
    residents: tuple[str, ...]
    experts: tuple[int, int]
    threads: tuple[str, ...]
    declined: tuple[str, ...]
    pages: tuple[str, ...] = ()
    """The web addresses that the user ticked or typed as threads. Each is a topic as it stands."""
    options: tuple[str, ...] = ()
    """Those that the user left, if they changed the list that was proposed."""
    struck_options: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    criteria: tuple[Criterion, ...] = ()


@stored_as("seats")
class Seats(Data):
    personas: tuple[Persona, ...]


@stored_as("facts")
class Facts(Data):
    lines: tuple[str, ...]
    sources: tuple[Source, ...] = ()


class Directive(Data):
    kind: Literal["cross_examination", "steelman"]
    """Also the field of the turn that must answer it."""
    member: str
    text: str = ""


@stored_as("round")
class Round(Data):
    number: int
    seats: tuple[str, ...]
    options: tuple[str, ...]
    facts: int
    """How many facts from the user were known when it began."""
    news: tuple[str, ...] = ()
    """What the user said since the round before."""
    directives: tuple[Directive, ...] = ()
    wildcard: Persona | None = None
    misaimed: tuple[str, ...] = ()
    """Directives that named nobody seated."""

    def directives_for(self, member: str) -> dict[str, Directive]:
        return {directive.kind: directive for directive in self.directives if directive.member == member}


@stored_as("close")
class Close(Data):
    """The debate is over. A turn that arrives for a later round does not count."""

    after: int
    reason: Literal["planned", "agreed", "called", "budget"]


@stored_as("verdict")
class Verdict(Data):
    winner: str
    """Empty if the first opinion was the answer. It then has no review either."""
    date: dt.date
    review_on: dt.date | None


@stored_as("failure")
class Failure(Data):
    cause: str
    remedy: str
    final: bool = False
    reply: str = ""


@stored_as("shortfall")
class Shortfall(Data):
    limit: Literal["session", "month"]
    spent: float
    needed: float
    cap: float
    """The most that the settings allow for the limit that was reached."""
    in_debate: bool
    """Calling the vote then settles it: the ballot has money kept back."""
    message: int | None = None
    """The message of the talk that it left waiting."""


@stored_as("outage")
class Outage(Data):
    """A call found its vendor down, in a session that has others."""

    call: str
    vendor: str
    cause: str
    remedy: str


@stored_as("reminder")
class Reminder(Data):
    """A review came due."""

    date: dt.date
    review_on: dt.date | None
    """What the outcome said at the time, so that a later edit can be told from it."""
    tripwires: tuple[str, ...] = ()


@stored_as("mark")
class Mark(Data):
    """A step whose whole result is that it happened."""

    detail: str = ""


class Bill(Data):
    model: str
    cost_usd: float
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0


@dataclass(frozen=True)
class Record:
    step: str
    data: Data
    at: dt.datetime
    previous: str = ""
    """The step recorded just before. The chain shows when a record has gone missing."""
    bill: Bill | None = None
    notices: tuple[str, ...] = ()
    borrowed: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The words that a model took from its memory, by the session that they came from. They go if that session does."""
