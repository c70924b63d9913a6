"""Reading a request note: its question, its Send box, and its options as people type them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from council_daemon.faults import Fault
from council_daemon.language import _, typed
from council_daemon.language.choosing import language_of, named
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown import without_links
from council_daemon.obsidian.markdown.links import folded
from council_daemon.obsidian.markdown.task_plugins import inline_values, without_fields
from council_daemon.obsidian.markdown.unseen import without_encoded_data
from council_daemon.obsidian.notes import Note
from council_daemon.protocol.opening.criteria import read_criteria
from council_daemon.protocol.opening.lists import items_of, options_of
from council_daemon.protocol.records.replies import SOMETHING_ELSE
from council_daemon.settings.values import YES_NO
from council_daemon.vault.intake.longer_notes import question_in
from council_daemon.vault.intake.titles import title_of
from council_daemon.vault.send_box import SPELLINGS, odd_marks, send_boxes

TYPE = "council-request"
MAX_OPTIONS = 12
ASKED_BY, AGENT = "asked_by", "agent"
"""The property that lets an agent read a request's session, and its value."""

_CHOICES: dict[str, Mapping[str, Any]] = {
    "depth": {name: name for name in ("instant", "quick", "standard", "deep")},
    "shape": {name: name for name in ("choice", "estimate", "review")},
    "interrupt": {name: name for name in ("needed", "always", "never")},
    "web": YES_NO,
    "private": YES_NO,
}
_OPTIONS = (*_CHOICES, "provider", "cast", "options", "criteria", "budget", "follows", "hunch", "language")
_DOLLARS = re.compile(r"(?:us)?\$?\s*(\d{1,6}(?:[.,]\d{1,2})?|\.\d\d?)\s*(?:\$|usd|dollars?)?", re.IGNORECASE)


@dataclass(frozen=True)
class RequestNote:
    question: str
    """Empty if nothing has been asked yet."""
    send: bool | None
    """None if the note has no box."""
    note: Note
    odd_mark: str = ""
    """What stands in its Send box, if that is neither a tick nor a blank."""
    line: str = ""
    """If the request is only a tagged line of its note, that line's key."""
    is_unfinished: bool = False
    """Such a line has its tag first and no end yet, so its typist may only be thinking."""

    @property
    def title(self) -> str:
        return title_of(self.question)

    def options(self) -> dict[str, Any]:
        """The optional properties that were given, under the names of `Request`'s fields."""
        self._refuse_near_misses()
        found: dict[str, Any] = {name: self.note.text(name) for name in _OPTIONS if self.note.text(name)}
        for name, choices in _CHOICES.items():
            if name in found:
                if found[name].lower() not in choices:
                    words = _("true or false") if choices is YES_NO else ", ".join(choices)
                    raise Fault(
                        _('Its %(name)s is "%(found)s".', name=name, found=found[name][:40]),
                        _("Make it one of: %(words)s.", words=words),
                    )
                found[name] = choices[found[name].lower()]
        if "provider" in found:  # Whether there is such a one depends on the settings.
            found["provider"] = found["provider"].lower()
        if "language" in found:
            try:
                found["language"] = named(found["language"])
            except ValueError:
                cause = _('Its language is "%(value)s".', value=found["language"][:40])
                raise Fault(cause, _("Give a language's code, such as de, ja or pt-BR.")) from None
        if "budget" in found:
            amount = _DOLLARS.fullmatch(found["budget"])
            if not amount or not (dollars := float(amount[1].replace(",", "."))):
                raise Fault(
                    _('Its budget is "%(found)s".', found=found["budget"][:40]),
                    _("Give dollars above zero, like 5 or $2.50."),
                )
            found["budget"] = dollars
        if "cast" in found:
            found["cast"] = tuple(name for names in self.note.values("cast") for name in items_of(names))
        if "criteria" in found:
            found["criteria"] = read_criteria(map(without_links, self.note.values("criteria")))
        if "options" in found:
            found["options"] = self._choices()
        if self.note.text(ASKED_BY) == AGENT:
            found["by_agent"] = True
        return found

    def _choices(self) -> tuple[str, ...]:
        given = self.note.values("options")
        if len(given) == 1:
            given = options_of(given[0], language_of(self.question))
        tidy = (" ".join(without_links(option).split()) for option in given)
        distinct = {folded(option): option for option in tidy if option.casefold() not in ("", SOMETHING_ELSE)}
        if not 2 <= len(distinct) <= MAX_OPTIONS:
            remedy = _(
                "List 2 to %(options)s choices, or remove the property and the Moderator will propose them.",
                options=MAX_OPTIONS,
            )
            raise Fault(_("It has only one option.") if len(distinct) < 2 else _("It has too many options."), remedy)
        return tuple(distinct.values())

    def _refuse_near_misses(self) -> None:
        """Refuse a property that looks misspelt. Ignoring a misspelt `private` would send what was meant to stay."""
        if self.note.text("council"):
            raise Fault(
                _("It has a council property, which keeps a note from the council."), _("Remove it to ask this.")
            )
        for name in self.note.properties.keys() - {*_OPTIONS}:
            if self.note.text(name) and (near := near_miss(name, _OPTIONS)):
                raise Fault(
                    _('It has a property "%(name)s".', name=name),
                    _("Did you mean %(near)s? Correct it, or rename it.", near=near),
                )
        for name, heeded in (("provider", {self.note.text("provider").lower()}), ("hunch", set())):
            if inline_values(self.question, name) - heeded:
                raise Fault(
                    _('It has "%(name)s::" in its text, where that keeps nothing back.', name=name),
                    _("Make it a property of the note, or remove it."),
                )


def near_miss(typed: str, words: Iterable[str], cutoff: float = 0.85) -> str | None:
    """The word that was typed, or nearly."""
    return next(iter(difflib.get_close_matches(typed, words, 1, cutoff)), None)


def read_request(path: Path) -> RequestNote | None:
    """Read a request note, or None if the note is not a request."""
    return parse_request(notes.read_text(path), path.stem)


def parse_request(text: str, name: str = "") -> RequestNote | None:
    """Parse a request, or None if the text is not one. The note's `name` stands in for a missing question."""
    notes.refuse_conflict_markers(text)
    note = notes.parse(text)
    body = markdown.outline(note.body)
    sends = send_boxes(body)
    if TYPE not in (value.lower() for value in note.values("type")):
        if any(box.ticked for box in sends) and note.type != "council-questions":
            remedy = _(
                "Give it the property type: %(type)s. Properties count only at the very top of a note.", type=TYPE
            )
            raise Fault(_("Its Send box is ticked, but it is not marked as a request."), remedy)
        return None
    end = sends[0].line if sends else len(body.lines)
    above = markdown.without_comments("\n".join(body.lines[:end])).strip()
    _refuse_unclear_send(body, sends)
    question = without_encoded_data(question_in(note, name, above)) or note.text("question") or note.text("problem")
    if not question and any(line.rstrip().endswith(("?", "？", "؟")) for line in body.shown[end:]):
        raise Fault(_("Its question is beside or below the Send box."), _("Move it above the box."))
    if not question and not name.lower().startswith("untitled") and (sends or len(typed.split(name)) > 2):
        question = name
    if not sends and re.search(r"\{\{|<%", question):  # A template that is kept outside the template folder.
        question = ""
    return RequestNote(question, sends[0].ticked if sends else None, note, odd_marks(sends))


def _refuse_unclear_send(body: markdown.Outline, sends: list[markdown.Box]) -> None:
    """Refuse a doubled or malformed Send box. A malformed one would count as none, and so need no tick."""
    if len(sends) > 1:
        raise Fault(_("It has two Send boxes, as a sync merge leaves it."), _("Delete one, with any doubled text."))
    if sends:
        return
    remedy = _('Write it as "- [ ] Send to the council", outside any code block or comment.')
    if any("]" in line and send in markdown.comparable(line) for line in body.lines for send in SPELLINGS):
        raise Fault(_("Its Send box is not a checkbox."), remedy)
    labels = {markdown.comparable(without_fields(box.label)[:40]) for box in body.boxes}
    if labels & {"send", "send it"} or any(
        difflib.get_close_matches(send, labels, 1, cutoff=0.75) for send in SPELLINGS
    ):
        raise Fault(_("Its Send box has other words."), remedy)
