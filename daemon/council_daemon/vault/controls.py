"""The user's controls: the boxes in `steer.md`, and the review date and tripwires in `outcome.md`."""

import datetime as dt
import re
from dataclasses import replace
from pathlib import Path

from council_daemon.faults import Fault
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown import Box, Outline, comparable
from council_daemon.protocol.dates import read_date
from council_daemon.protocol.session import Controls

_SWITCHES = {
    "pause": "pause",
    "cancel": "cancel",
    "call the vote": "call_vote",
    "promote to a decision": "promote",
    "ask again": "ask_again",
}


def read_steer(path: Path, before: Controls, *, ended: bool) -> Controls:
    """With the note gone, all stays as it was `before`: a sync glitch must not lift a Pause."""
    try:
        text = notes.read_text(path)
        notes.refuse_conflict_markers(text)
    except FileNotFoundError:
        return before
    except Fault as fault:
        raise Fault(f"steer.md cannot be read. {fault.cause}", fault.remedy) from None
    note = markdown.outline(text)
    facts = _under(note, "facts")
    switches = {name: box.ticked for box in note.boxes if box not in facts and (name := _switch(box))}
    if not switches and not ended:
        raise Fault("steer.md has lost its boxes.", "Wait for sync to finish, or delete the note to get it afresh.")
    if not switches:
        return before
    lines = tuple(dict.fromkeys(_whole_item(note, box) for box in facts if box.ticked and box.label))
    unticked = any(_whole_item(note, box) for box in facts if not box.ticked)
    return replace(before, facts=lines, unticked_facts=unticked, **switches)  # type: ignore[arg-type]


def read_outcome(path: Path, before: Controls, planned: dt.date) -> tuple[Controls, Fault | None]:
    """A date that cannot be read is no date, and is reported. Without the note, the planned date stands."""
    try:
        note = notes.read(path)
    except FileNotFoundError:
        return replace(before, review_on=planned), None
    except Fault as fault:
        return before, Fault(f"outcome.md cannot be read. {fault.cause}", fault.remedy)
    if not note.properties:
        return replace(before, review_on=before.review_on or planned), None
    boxes = _under(markdown.outline(note.body), "minority view & revisit conditions")
    tripped = replace(before, review_on=None, tripwires=tuple(_unescaped(box.label) for box in boxes if box.ticked))
    try:
        return replace(tripped, review_on=read_date(date) if (date := note.text("review_on")) else None), None
    except Fault as fault:
        return tripped, Fault(f"The review date in outcome.md is unclear: {fault.cause}", fault.remedy)


def _switch(box: Box) -> str | None:
    return _SWITCHES.get(comparable(box.label).partition(":")[0].strip())


def _under(note: Outline, title: str) -> list[Box]:
    heading = next((heading for heading in note.headings if comparable(heading.text) == title), None)
    return [box for box in note.boxes if heading.line < box.line < note.end_of(heading)] if heading else []


def _whole_item(note: Outline, box: Box) -> str:
    """A fact may run on over several lines."""
    starts = {other.line for other in (*note.boxes, *note.headings)}  # type: ignore[attr-defined]
    lines = [box.label]
    for number in range(box.line + 1, len(note.lines)):
        if number in starts or not note.lines[number].strip():
            break
        lines.append(note.lines[number].strip())
    return "\n".join(lines)


def _unescaped(label: str) -> str:
    return re.sub(r"\\(\W|_)", r"\1", label)
