"""A gate's note: offered once, and then read against the text that was offered."""

import re
from contextlib import suppress
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault, Waiting
from council_daemon.language import _
from council_daemon.obsidian import inert, notes
from council_daemon.obsidian.markdown import outline
from council_daemon.obsidian.markdown.links import WIKILINK
from council_daemon.obsidian.notes import Unreadable
from council_daemon.protocol.gates.gate import Answered, Gate, Item, Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.reports.gate import report
from council_daemon.vault.send_box import is_send, odd_marks, send_boxes
from council_daemon.vault.session.answers import read_answers
from council_daemon.vault.session.stored import StoredSession


def offer(stored: StoredSession, gate: Gate) -> Offered:
    gate = gate.model_copy(update={"items": tuple(map(_without_false_send, gate.items))})
    note = stored.render(report(stored.session, gate))
    return Offered(number=len(stored.session.offers) + 1, gate=gate, note=note)


def path(stored: StoredSession, offered: Offered) -> Path:
    return stored.path(offered.note_name)


def read(stored: StoredSession, offered: Offered) -> Answered | None:
    """The answers, once Send is ticked. A note that is missing is written (again)."""
    note = path(stored, offered)
    if files.create(note, offered.note, within=stored.folder):
        return None
    try:
        return read_answers(offered, notes.read_text(note))
    except FileNotFoundError:
        return None
    except Unreadable as fault:
        raise notes.cannot_read(note.name, fault) from None


def troubles(stored: StoredSession, offered: Offered) -> list[Fault]:
    """Why an open gate might wait for ever, though the user has answered it."""
    note = path(stored, offered)
    try:
        sends = send_boxes(outline(notes.read_text(note)))
    except (Unreadable, Waiting, FileNotFoundError):  # `read` deals with these.
        return _strays(stored, offered)
    remedy = _('End it with the line "- [x] Send to the council", or delete the note to get it afresh.')
    found = [] if sends else [Fault(_("%(name)s has no Send box.", name=note.name), remedy)]
    if odd := odd_marks(sends):
        found.append(
            Fault(
                _('The Send box in %(name)s is marked "%(odd)s", which is no tick.', name=note.name, odd=odd),
                _("Make it an x."),
            )
        )
    return found + _strays(stored, offered)


def sent_too_late(stored: StoredSession) -> list[int]:
    """The numbers of the closed gates whose notes now say something that the council never read."""
    session, late = stored.session, []
    for step, offered in session.offers.items():
        heard = session.get(step_names.answer(step), Answered)
        overtaken = session.close and step_names.parse(step_names.gate_of(step)).family == "checkpoint"
        if offered.gate.kind == "review" or not (heard or overtaken):
            continue
        with suppress(Unreadable, Waiting, FileNotFoundError):
            said = read_answers(offered, notes.read_text(path(stored, offered)))
            if said and not (heard and _gist(said) <= _gist(heard)):
                late.append(offered.number)
    return late


def says_nothing_new(session: Session, offer: str, text: str) -> bool:
    """Whether a gate's note is as it was offered, or says no more than the answer on record."""
    offered, heard = session.offers[offer], session.get(step_names.answer(offer), Answered)
    with suppress(Unreadable):
        said = read_answers(offered, text)
        return text == offered.note or bool(said and heard and _gist(said) <= _gist(heard))
    return False


def _gist(answered: Answered) -> set[tuple[str, str]]:
    texts = {"": answered.remarks} | {key: answer.text for key, answer in answered.answers.items()}
    return {(key, word) for key, text in texts.items() for word in WIKILINK.sub("", text).split()}


def _strays(stored: StoredSession, offered: Offered) -> list[Fault]:
    """Conflict copies and renamed copies of an open gate that were sent. They may hold the only answer."""
    found = []
    for note in sorted(stored.folder.glob("*.md")):
        own = re.fullmatch(
            r"questions-\d+|first-opinion|status|steer|brief|record|steps(-\d+)?|worksheet|talk|replies|standing|votes|outcome|review|\w+-answers",
            note.stem,
        )
        earlier = re.match(rf"questions-(?!{offered.number}\b)\d+", note.stem)
        try:
            if not own and not earlier and read_answers(offered, notes.read_text(note)):
                remedy = _("Copy them into %(name)s, and tick Send there.", name=path(stored, offered).name)
                found.append(
                    Fault(_("%(name)s holds answers, but it is a copy, which is not read.", name=note.name), remedy)
                )
        except (Unreadable, Waiting, FileNotFoundError):
            continue
    return found


def _without_false_send(item: Item) -> Item:
    """Drop any choice that reads like the Send box. One that came ticked would send the gate by itself."""
    choices = tuple(choice for choice in item.choices if not is_send(inert.line(choice)))
    return item.model_copy(update={"choices": choices})
