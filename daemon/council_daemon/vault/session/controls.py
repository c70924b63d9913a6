"""The user's controls: the boxes in `steer.md`, and the review date and tripwires in `outcome.md`."""

import datetime as dt
import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from council_daemon.faults import Fault
from council_daemon.language import _, spoken, typed
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown import Box, Outline, comparable
from council_daemon.obsidian.markdown.wording import after, as_known
from council_daemon.protocol.gates.dates import read_date
from council_daemon.protocol.records.session import Controls, Session

_WORDS = {"Pause": "pause", "Cancel": "cancel", "Call the vote": "call_vote", "Ask again": "ask_again"}
_SWITCHES = {spelling: name for word, name in _WORDS.items() for spelling in typed.spellings(word)}
_SWITCHES |= dict.fromkeys(typed.spellings("Promote")[1:], "promote")
_FINAL = ("cancel", "ask_again")


def read_steer(path: Path, before: Controls, *, ended: bool, heard: Sequence[str] = ()) -> Controls:
    """With the note gone, all stays as it was `before`: a sync glitch must not lift a Pause.

    A fact that still says what one of those `heard` said is given in the same letters, so that it is not news.
    """
    try:
        text = notes.read_text(path)
        notes.refuse_conflict_markers(text)
    except FileNotFoundError:
        return before
    except Fault as fault:
        raise notes.cannot_read(path.name, fault) from None
    note = markdown.outline(text)
    facts = _under(note, *typed.spellings("Facts"))
    others = [(box, _switch(box)) for box in note.boxes if box not in facts]
    switches = {name: any(box.ticked for box, same in others if same == name) for _, name in others if name}
    if not switches and not ended:
        raise Fault(
            _("steer.md has lost its boxes."), _("Wait for sync to finish, or delete the note to get it afresh.")
        )
    if not switches:
        return before
    lines = _as_heard((box.text for box in facts if box.ticked and box.text), heard)
    unticked = any(box.text for box in facts if not box.ticked)
    odd = (box for box, name in others if box.label and box.mark.strip() and not (name and box.ticked))
    unclear_ticks = tuple(f"[{box.mark}] {box.label[:80]}" for box in odd)
    read = replace(before, facts=lines, unticked_facts=unticked, unclear_ticks=unclear_ticks)
    return replace(read, **switches)  # type: ignore[arg-type]


def is_spent(session: Session) -> bool:
    """Whether `steer.md` holds nothing that is still in force, or that the council has not read."""
    controls = session.controls
    return not (controls.pause or controls.unticked_facts or controls.unclear_ticks or session.new_facts)


def unclear(controls: Controls) -> list[Fault]:
    remedy = _("Untick it, and put an x in one of the note's own boxes. What the council should know goes under Facts.")
    return [
        Fault(_('In steer.md, "%(tick)s" was not understood.', tick=tick), remedy) for tick in controls.unclear_ticks
    ]


def read_outcome(
    path: Path, before: Controls, planned: dt.date | None, heard: Sequence[str] = ()
) -> tuple[Controls, Fault | None]:
    """Read the review date and tripwires. A bad date is reported and ignored. With no note, the plan stands."""
    try:
        note = notes.read(path)
    except FileNotFoundError:
        return replace(before, review_on=planned), None
    except Fault as fault:
        return before, notes.cannot_read(path.name, fault)
    if not note.properties:
        return replace(before, review_on=before.review_on or planned), None
    boxes = _under(markdown.outline(note.body), "minority view & revisit conditions")
    ticked = (unescaped(box.paragraph).replace("\n", " ") for box in boxes if box.ticked)
    tripped = replace(before, review_on=None, tripwires=_as_heard(ticked, heard))
    try:
        return replace(tripped, review_on=read_date(date, spoken()) if (date := note.text("review_on")) else None), None
    except Fault as fault:
        return tripped, Fault(_("The review date in outcome.md is unclear: %(cause)s", cause=fault.cause), fault.remedy)


def _switch(box: Box) -> str | None:
    """The switch that a box names, if any. A reason may follow it, but "Cancel the gym" cancels nothing."""
    for words, name in _SWITCHES.items():
        rest = after(words, box.paragraph)
        if rest is not None and (name not in _FINAL or rest.strip(" \u00a0")[:1] in ("", ":", "：", "\n")):
            return name
    return None


def _as_heard(texts: Iterable[str], heard: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(as_known(text, heard) for text in texts))


def _under(note: Outline, *titles: str) -> list[Box]:
    titles = tuple(map(comparable, titles))
    heading = next((heading for heading in note.headings if comparable(heading.text).rstrip(":") in titles), None)
    return [box for box in note.boxes if heading.line < box.line < note.end_of(heading)] if heading else []


def unescaped(label: str) -> str:
    return html.unescape(re.sub(r"\\(\W|_)", r"\1", label))
