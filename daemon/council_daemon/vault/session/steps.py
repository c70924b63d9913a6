"""Reading the user's steps: `steps.md`, and a `steps-N.md` for each reply in the talk that offered more."""

import re
from dataclasses import replace
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.language.slugs import slug_of
from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown.links import without_links
from council_daemon.obsidian.markdown.structure import Box, outline
from council_daemon.obsidian.markdown.task_plugins import due_date, without_fields
from council_daemon.obsidian.markdown.wording import after
from council_daemon.protocol.records.session import Controls
from council_daemon.protocol.steps import steps
from council_daemon.protocol.steps.todos import Decision, Progress, Todo
from council_daemon.reports.steps import Day, calendar
from council_daemon.vault.session.controls import unescaped
from council_daemon.vault.session.stored import StoredSession

_ID = re.compile(r"(?<=\s)\^(step(?:-\d+)+|share|decided)")
"""Anywhere in the line, since people type on after it."""
_OFFERED = re.compile(r"steps-(\d+)")
_DROPPED = "-"


def read(stored: StoredSession, before: Controls) -> tuple[Controls, Fault | None]:
    """A note that cannot be read is reported, and all stays as it was."""
    try:
        boxes = [box for path in _notes(stored) for box in _boxes(path)]
    except Fault as fault:
        return before, fault
    if not boxes:
        return before, None
    ticked = {id: box for id, box in boxes if box.ticked}
    todos = {
        id: Todo(id=id, action=_words(box.paragraph), by=due_date(box.paragraph), done=id in ticked)
        for id, box in boxes
        if id not in ("share", "decided") and box.mark != _DROPPED
    }
    decision = None
    if box := ticked.get("decided"):
        earlier = steps.decision(stored.session)  # Rewording the choice does not move the day.
        decision = Decision(date=earlier.date if earlier else before.today, choice=_choice(box))
    progress = Progress(steps=tuple(todo for todo in todos.values() if todo.action), decision=decision)
    return replace(before, progress=progress, share="share" in ticked), None


def write_calendar(path: Path, days: list[Day]) -> None:
    before = path.read_bytes() if path.is_file() else b""
    files.replace(path, calendar(days, before), within=path.parent)


def _notes(stored: StoredSession) -> list[Path]:
    offered = (found for path in stored.folder.glob("steps-*.md") if (found := _OFFERED.fullmatch(path.stem)))
    return [stored.path("steps"), *(stored.path(each[0]) for each in sorted(offered, key=lambda each: int(each[1])))]


def _boxes(path: Path) -> list[tuple[str, Box]]:
    """Each box with its id. One that the user added, or whose id a plugin dropped, is known by its words."""
    note, found = outline(notes.read_body(path)), []
    for box in note.boxes:
        if id := _ID.search(" ".join(note.shown[line] for line in box.lines)):
            found.append((id[1], box))
        elif _after_decided(box.paragraph) is not None:
            found.append(("decided", box))
        elif _words(box.paragraph) in ("Share", _("Share: make a page to send to someone")):
            found.append(("share", box))
        else:
            found.append((slug_of(_words(box.paragraph), 120), box))
    return found


def _choice(box: Box) -> str:
    """What stands beside `I have decided`, or under it."""
    rest = _after_decided(box.text)
    return _words(box.text if rest is None else rest).lstrip(":：-–—,. ")


def _after_decided(text: str) -> str | None:
    rests = (after(words, text) for words in (_("I have decided"), "I have decided"))
    return next((rest for rest in rests if rest is not None), None)


def _words(text: str) -> str:
    return " ".join(unescaped(without_links(without_fields(_ID.sub("", f" {text}")))).split())
