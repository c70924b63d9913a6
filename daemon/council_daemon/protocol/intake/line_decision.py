"""What becomes of a tick on a line that is tagged `#ask-council`. None is sent by accident, and none twice."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from council_daemon.protocol.intake.lines import NOT_SENT, Line, Lines, NoteLines, State

MOST_AT_ONCE = 3
"""More lines than this are an import, or a tool's work."""
AT_ONCE_SECONDS = 20

_MOVE_SECONDS = 600
"""How long a line that was cut from a note may take to turn up, edited, in another."""
_LIKENESS_OF_AN_EDIT = 0.5
_LIKENESS_OF_A_COPY = 0.85
"""It takes more to pass for a line that is still there than for one that has just gone."""


@dataclass(frozen=True)
class Reading:
    now: NoteLines
    bar: State | None = None
    """What becomes of a tick in this note, if it cannot be a request."""
    is_old: bool = False
    """The note has not been saved since the daemon first saw the vault."""


def decide_lines(known: Lines, read: Mapping[str, Reading], was_sent: Callable[[str], bool], now: dt.datetime) -> Lines:
    """The lines, once these notes have been `read`."""
    time, today = now.timestamp(), now.date().isoformat()
    gone = [(at, line) for at, line in known.gone if 0 <= time - at < _MOVE_SECONDS]
    gone += [(time, line) for note, reading in read.items() for line in known.gone_from(note, reading.now)]
    known = replace(known, gone=tuple(gone))
    by_note, spent = dict(known.by_note), dict(known.spent)
    for note, reading in read.items():
        lines = []
        for line in reading.now.lines:
            earlier = line.key
            if found := _by_its_past(line, reading, known.of(note), was_sent):
                line = found
            else:
                line, earlier = _by_its_likeness(line, reading, known, note)
            lines.append(replace(line, day=line.day or today) if line.state in NOT_SENT else line)
            if line.is_spent:
                spent.setdefault(line.key, known.first_key(earlier))
        by_note[note] = replace(reading.now, lines=tuple(lines))

    decided = Lines({note: each for note, each in by_note.items() if each.lines}, spent, known.gone)
    decided = replace(decided, came=_latest_ticks(known, decided, time))
    return _held(decided) if len(decided.came) > MOST_AT_ONCE else decided


def _by_its_past(
    line: Line, reading: Reading, in_note: tuple[Line, ...], was_sent: Callable[[str], bool]
) -> Line | None:
    """The line in its new state, or None if it has come with a tick that nothing accounts for."""
    before = [old for old in in_note if old.key == line.key]
    if line.state == "draft":
        return replace(line, was_held=any(old.was_held for old in before))
    same = [old for old in before if old.hash == line.hash]
    was_a_draft = any(old.state == "draft" for old in same)
    # The ticks are counted, since a recurring task stands there many times.
    if was_a_draft and _ticks(line, reading.now.lines) > _ticks(line, same) and was_sent(line.hash):
        return replace(line, state="repeated")
    if spent := next((old for old in same if old.is_spent), None):
        return spent
    if was_sent(line.hash):
        return replace(line, state="known")
    if reading.bar:
        return replace(line, state=reading.bar)
    if draft := next((old for old in same if old.state in ("draft", "ticked")), None):
        return replace(draft, state="ticked")
    return line if before and all(old.is_due for old in before) else None


def _ticks(line: Line, among: Iterable[Line]) -> int:
    return sum(each.hash == line.hash and each.state != "draft" for each in among)


def _by_its_likeness(line: Line, reading: Reading, known: Lines, note: str) -> tuple[Line, str]:
    """A line that came with its tick, in its new state, and the key of the one that it replaces, or else its own."""
    gone = [old for _at, old in known.gone]
    hashes = {each.hash for each in reading.now.lines}
    changed = [old for old in known.of(note) if old.hash not in hashes]
    moved = [old for old in gone if old.hash == line.hash]
    if itself := next((old for old in (*changed, *moved) if old.key == line.key and old.is_spent), None):
        return replace(itself, hash=line.hash), line.key  # It has moved, or what is under it has changed.
    if line.key in known.spent:
        return replace(line, state="edited"), line.key
    if reading.is_old:
        return replace(line, state="old"), line.key
    replaced = known.gone_from(note, reading.now)
    if relinked := next((old for old in replaced if old.words == line.words), None):  # As Obsidian does at a rename.
        return replace(relinked, key=line.key, hash=line.hash, links=line.links), relinked.key
    alike = [old for old in gone if line.likeness(old) >= _LIKENESS_OF_AN_EDIT and not line.swaps_a_link_of(old)]
    if edited := alike or replaced:
        return replace(line, state="edited"), edited[0].key
    if any(_may_be_a_copy(line, old) for old in known.in_any_note):
        return replace(line, state="edited"), line.key
    return line, line.key


def _may_be_a_copy(line: Line, old: Line) -> bool:
    if not old.is_spent:
        return old.is_due and old.key == line.key  # What stopped the first may not stop its copy.
    return (line.only_adds_to(old) or line.likeness(old) >= _LIKENESS_OF_A_COPY) and not line.swaps_a_link_of(old)


def _latest_ticks(known: Lines, decided: Lines, time: float) -> dict[str, float]:
    """A tick counts until its line is sent. One that came with its line counts longer, since an import may trickle."""
    due = {line.key for line in decided.in_any_note if line.is_due and not line.was_held}
    just_due = due - {line.key for line in known.in_any_note if line.is_due}
    still_ticked = {line.key for line in decided.in_any_note if line.state != "draft"}
    counting = still_ticked - {line.key for line in known.in_any_note if line.state == "ticked" and line.key not in due}
    earlier = {key: at for key, at in known.came.items() if key in counting and 0 <= time - at < AT_ONCE_SECONDS}
    return earlier | dict.fromkeys(sorted(just_due), time)


def _held(lines: Lines) -> Lines:
    """Those of the latest ticks that have not been sent wait for consent."""
    keys = {line.key for line in lines.in_any_note if line.is_due and line.key in lines.came}

    def held(line: Line) -> Line:
        return replace(line, state="many", was_held=True) if line.is_due and line.key in keys else line

    by_note = {note: replace(each, lines=tuple(map(held, each.lines))) for note, each in lines.by_note.items()}
    return replace(lines, by_note=by_note, spent={key: key for key in sorted(keys)} | dict(lines.spent))
