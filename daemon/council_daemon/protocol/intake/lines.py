"""What is remembered of the lines that are tagged `#ask-council`.

A line has no name of its own. It is known by its words, wherever it moves, and through an edit by the line that it
replaces. Only hashes are kept.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from council_daemon.faults import Fault
from council_daemon.language import later

NOTICE = dt.timedelta(days=7)
"""How long `Daemon.md` names a request that needs nothing more."""
_FEW_WORDS = 3

State = Literal["draft", "ticked", "new", "known", "old", "closed", "template", "edited", "repeated", "many"]
"""The daemon saw a `ticked` line get its tick, and a `new` one came with it. Only these two are sent."""

_TO_SEND = later("To send it, untick it, wait a few seconds, and tick it again.")
NOT_SENT: dict[State, tuple[str, str]] = {
    "old": (later("A line in it was ticked before this daemon knew the vault."), _TO_SEND),
    "closed": (
        later("A line in it was ticked while the council could not read the note."),
        later(
            "Look for council: never, an excluded folder, a sync conflict or broken properties. "
            "To send it, untick it, wait a few seconds, and tick it again."
        ),
    ),
    "template": (later("A line in it has {{ or <%, like a template."), _TO_SEND),
    "edited": (
        later("A line in it looks like an edit or a copy of one that was ticked before."),
        later("To send it as a new question, untick it, wait a few seconds, and tick it again."),
    ),
    "repeated": (
        later("A line in it has had its answer."),
        later(
            "To go further, write Reconsider: in that answer's talk. "
            "Or reword the line, untick it, wait a few seconds, and tick it again."
        ),
    ),
    "many": (later("A line in it was one of more than 3 that were ticked at once."), _TO_SEND),
}


@dataclass(frozen=True)
class Line:
    key: str
    """A hash of its own words, without tags, dates or layout."""
    hash: str
    """A hash of its whole question, with what is indented under it, but without dates, tags or ticks."""
    words: str
    """A short hash of each word outside its links, by which it is known after an edit."""
    state: State
    links: str = ""
    """A short hash of each link."""
    day: str = ""
    """When it was refused."""
    was_held: bool = False
    """It was one of many, so its next tick is the consent that it waited for."""

    @property
    def is_due(self) -> bool:
        return self.state in ("ticked", "new")

    @property
    def is_spent(self) -> bool:
        """Whether its tick has been dealt with."""
        return not (self.is_due or self.state == "draft")

    def likeness(self, other: "Line") -> float:
        """The share of their words that both lines have."""
        mine, theirs = set(self.words.split()), set(other.words.split())
        return len(mine & theirs) / len(mine | theirs) if mine | theirs else 1

    def only_adds_to(self, other: "Line") -> bool:
        """Whether it has all the words of another. A very short question is part of too many others."""
        mine, theirs = set(self.words.split()), set(other.words.split())
        return mine == theirs or (mine > theirs and len(theirs) > _FEW_WORDS)

    def swaps_a_link_of(self, other: "Line") -> bool:
        mine, theirs = set(self.links.split()), set(other.links.split())
        return bool(mine - theirs and theirs - mine)


@dataclass(frozen=True)
class NoteLines:
    """The tagged lines of one note. As they are first read, each is a `draft`, a `template` or `new`."""

    digest: str = ""
    """Changes when the text of a tagged line does."""
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Lines:
    by_note: Mapping[str, NoteLines] = field(default_factory=dict)
    spent: Mapping[str, str] = field(default_factory=dict)
    """The key of every line whose tick has been dealt with, and the key that it had before any edit."""
    gone: tuple[tuple[float, Line], ...] = ()
    """The spent lines that have lately left their notes, each after the timestamp of that."""
    came: Mapping[str, float] = field(default_factory=dict)
    """The timestamps of the latest ticks, by key. Too many of these make an import."""

    @property
    def in_any_note(self) -> list[Line]:
        return [line for each in self.by_note.values() for line in each.lines]

    def of(self, note: str) -> tuple[Line, ...]:
        return self.by_note.get(note, NoteLines()).lines

    def first_key(self, key: str) -> str:
        return self.spent.get(key, key)

    def gone_from(self, note: str, now: NoteLines) -> list[Line]:
        keys = {line.key for line in now.lines}
        return [line for line in self.of(note) if line.is_spent and line.key not in keys]

    def refusal(self, note: str, today: dt.date) -> Fault | None:
        """What `Daemon.md` says of a note. A line that waits for consent is named for as long as it waits."""
        lately = (today - NOTICE).isoformat()
        told = (line for line in self.of(note) if line.state == "many" or line.day > lately)
        return next((Fault(*NOT_SENT[line.state]) for line in told if line.state in NOT_SENT), None)
