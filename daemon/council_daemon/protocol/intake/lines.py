"""What to do about the lines that are tagged `#ask-council`. None is sent by accident, and none twice.

A line has no name of its own. It is known by its words, wherever it moves, and through an edit by the line that it
replaces. Only hashes are kept.
"""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal

from council_daemon.faults import Fault
from council_daemon.language import later

NOTICE = dt.timedelta(days=7)
"""How long `Daemon.md` names a request that needs nothing more."""
MOST_AT_ONCE = 3
"""More lines than this are an import, or a tool's work."""
AT_ONCE = dt.timedelta(seconds=20)
MOVE = dt.timedelta(minutes=10)
"""How long a line that was cut from a note may take to turn up, edited, in another."""

State = Literal["draft", "ticked", "new", "known", "old", "closed", "template", "edited", "repeated", "many"]
"""The daemon saw a `ticked` line get its tick, and a `new` one came with it. Only these two are sent."""

_TO_SEND = later("To send it, untick it, wait a few seconds, and tick it again.")
_NOT_SENT: dict[State, tuple[str, str]] = {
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

    def may_replace(self, gone: "Line") -> bool:
        """Whether it shares half its words with a line that has just gone, or one has all the words of the other."""
        mine, theirs = set(self.words.split()), set(gone.words.split())
        return 2 * len(mine & theirs) >= len(mine | theirs) or 0 < len(mine & theirs) in (len(mine), len(theirs))

    def may_copy(self, other: "Line") -> bool:
        """Whether it differs by a word or so from one that is still there. Other links alone make another question."""
        mine, theirs = set(self.words.split()), set(other.words.split())
        return mine != theirs and 4 * len(mine & theirs) >= 3 * len(mine | theirs)


@dataclass(frozen=True)
class NoteLines:
    """The tagged lines of one note. As they are first read, each is a `draft`, a `template` or `new`."""

    digest: str = ""
    """Changes when the text of a tagged line does."""
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Reading:
    now: NoteLines
    bar: State | None = None
    """What becomes of a tick in this note, if it cannot be a request."""
    is_old: bool = False
    """The note has not been saved since the daemon first saw the vault."""


@dataclass(frozen=True)
class Lines:
    by_note: Mapping[str, NoteLines] = field(default_factory=dict)
    spent: Mapping[str, str] = field(default_factory=dict)
    """The key of every line whose tick has been dealt with, and the key that it had before any edit."""
    gone: Sequence[tuple[dt.datetime, Line]] = ()
    """The spent lines that have lately left their notes, and when."""
    came: Mapping[str, dt.datetime] = field(default_factory=dict)
    """By key, when each of the latest ticks came. These are counted towards `MOST_AT_ONCE`."""

    def __iter__(self) -> Iterator[Line]:
        return (line for each in self.by_note.values() for line in each.lines)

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
        return next((Fault(*_NOT_SENT[line.state]) for line in told if line.state in _NOT_SENT), None)


def decide_lines(known: Lines, read: Mapping[str, Reading], was_sent: Callable[[str], bool], now: dt.datetime) -> Lines:
    """The lines, once these notes have been `read`."""
    gone = [(at, line) for at, line in known.gone if at > now - MOVE]
    gone += [(now, line) for note, reading in read.items() for line in known.gone_from(note, reading.now)]
    known, today = replace(known, gone=gone), now.date().isoformat()
    by_note, spent = dict(known.by_note), dict(known.spent)
    for note, reading in read.items():
        lines = []
        for line in reading.now.lines:
            line, earlier = _decide(line, reading, known, note, was_sent)
            lines.append(replace(line, day=line.day or today) if line.state in _NOT_SENT else line)
            if line.is_spent:
                spent.setdefault(line.key, known.first_key(earlier))
        by_note[note] = replace(reading.now, lines=tuple(lines))

    decided = Lines({note: each for note, each in by_note.items() if each.lines}, spent, gone)
    decided = replace(decided, came=_latest_ticks(known, decided, now))
    return _held(decided) if len(decided.came) > MOST_AT_ONCE else decided


def _decide(line: Line, reading: Reading, known: Lines, note: str, was_sent: Callable[[str], bool]) -> tuple[Line, str]:
    """The line in its new state, and the key of the one that it is an edit of, or else its own."""
    before = [old for old in known.of(note) if old.key == line.key]
    if line.state == "draft":
        return replace(line, was_held=any(old.was_held for old in before)), line.key
    same = [old for old in before if old.hash == line.hash]
    if spent := next((old for old in same if old.is_spent), None):
        return spent, line.key
    if was_sent(line.hash):
        was_ticked_again = bool(same) and all(old.state == "draft" for old in same)
        return replace(line, state="repeated" if was_ticked_again else "known"), line.key
    if reading.bar:
        return replace(line, state=reading.bar), line.key
    if draft := next((old for old in same if old.state != "new"), None):
        return replace(draft, state="ticked"), line.key

    gone = [old for _at, old in known.gone]
    if itself := next((old for old in (*before, *gone) if old.key == line.key and old.is_spent), None):
        return replace(itself, hash=line.hash), line.key  # It has moved, or what is under it has changed.
    if line.key in known.spent:
        return replace(line, state="edited"), line.key
    if reading.is_old:
        return replace(line, state="old"), line.key
    if any(old.is_due for old in before):
        return line, line.key
    replaced = known.gone_from(note, reading.now)
    if relinked := next((old for old in replaced if old.words == line.words), None):
        return replace(relinked, key=line.key, hash=line.hash), relinked.key  # As Obsidian does at a rename.
    copied = (old for old in known if old.is_spent and line.may_copy(old))
    if edited := next(chain(filter(line.may_replace, gone), replaced, copied), None):
        return replace(line, state="edited"), edited.key
    return line, line.key


def _latest_ticks(known: Lines, decided: Lines, now: dt.datetime) -> dict[str, dt.datetime]:
    """A line that came with its tick counts for a while, since an import may trickle in. Others count until sent."""
    was_due = {line.key for line in known if line.is_due}
    due = {line.key for line in decided if line.is_due and not line.was_held}
    sent_by_hand = {line.key for line in known if line.state == "ticked"} - due
    counted = {line.key for line in decided if line.state != "draft"} - sent_by_hand
    came = {key: at for key, at in known.came.items() if key in counted and at > now - AT_ONCE}
    return came | dict.fromkeys(sorted(due - was_due), now)


def _held(lines: Lines) -> Lines:
    """Those of the latest ticks that have not been sent wait for consent."""
    keys = {line.key for line in lines if line.is_due and line.key in lines.came}

    def held(line: Line) -> Line:
        return replace(line, state="many", was_held=True) if line.is_due and line.key in keys else line

    by_note = {note: replace(each, lines=tuple(map(held, each.lines))) for note, each in lines.by_note.items()}
    return replace(lines, by_note=by_note, spent={key: key for key in sorted(keys)} | dict(lines.spent))
