"""Reading what the user has written to a session: the boxes in `talk.md`, and the files that `say` leaves."""

import datetime as dt
import re
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown import Box, Outline
from council_daemon.obsidian.markdown.comments import as_shown
from council_daemon.obsidian.markdown.links import WIKILINK
from council_daemon.obsidian.markdown.wording import as_known
from council_daemon.protocol.talk.messages import Inbox, Line, Said
from council_daemon.protocol.talk.new_messages import known_words
from council_daemon.reports.talk import SaidNote
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.session.sums import read_worksheet, ticked_offer

SAID = "said"
"""The folder, in a session's, of the messages that came from `say`."""

_HEADING_OR_EMBED = re.compile(rf"#+ .*|(?=!.*replies){WIKILINK.pattern}|[-*_ ]+")


def read_inbox(stored: StoredSession) -> Inbox:
    """A line that still says what it once said is given in the same letters, whatever a formatter did to it."""
    known, troubles = list(known_words(stored.session)), list[Fault]()
    try:
        note = markdown.outline(notes.read_body(stored.path("talk")))
    except Fault as fault:
        note = markdown.outline("")
        troubles.append(fault)
    lines = []
    for box, text in _messages(note):
        lines.append(Line(as_known(text, known), box.ticked))
        known += [lines[-1].text] if box.ticked else []
        if box.mark.strip() and not box.ticked:
            troubles.append(
                Fault(_('A box in talk.md is marked "%(mark)s", which is no tick.', mark=box.mark), _("Make it an x."))
            )
    said = tuple({each.id: each for each in (*_said(stored.folder / SAID, troubles), *ticked_offer(stored))}.values())
    return Inbox(
        tuple(lines), said, _has_loose_text(note), (*troubles, *_unread_copies(stored, known)), read_worksheet(stored)
    )


def write_said(stored: StoredSession, text: str) -> Path:
    """A new file, so that no note has two writers. The names sort in the order of writing."""
    id = f"{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"
    path = stored.folder / SAID / f"{id}.md"
    files.create(path, stored.render(SaidNote.of(id, text)), within=stored.folder)
    return path


def _messages(note: Outline) -> list[tuple[Box, str]]:
    """Each outermost box with its text. A box that is indented under another is part of that message."""
    found: list[tuple[Box, str]] = []
    for box in note.boxes:
        if found and _is_under(note, box, found[-1][0]):
            found[-1] = found[-1][0], f"{found[-1][1]}\n- [{box.mark}] {box.text}" if box.text else found[-1][1]
        else:
            found.append((box, box.text))
    return found


def _is_under(note: Outline, box: Box, outer: Box) -> bool:
    between = (line for line in note.shown[outer.lines.stop : box.line + 1] if line.strip())
    return all(_indent(line) > _indent(note.shown[outer.line]) + 1 for line in between)


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip(" >"))


def _has_loose_text(note: Outline) -> bool:
    in_boxes = {number for box in note.boxes for number in box.lines}
    others = (line for number, line in enumerate(note.shown) if number not in in_boxes and not _indent(line))
    return any(line.strip() and not _HEADING_OR_EMBED.fullmatch(line.strip()) for line in others)


def _said(folder: Path, troubles: list[Fault]) -> Iterator[Said]:
    """A file is known by the id in it, so that a copy is the same message."""
    for path in sorted(folder.glob("[!.]*.md")):
        try:
            if not path.is_symlink() and (text := as_shown((note := notes.read(path)).body).strip()):
                yield Said(note.text("message") or path.stem, text)
        except FileNotFoundError:
            continue
        except Fault as fault:
            troubles.append(notes.cannot_read(f"{SAID}/{path.name}", fault))


def _unread_copies(stored: StoredSession, known: Sequence[str]) -> Iterator[Fault]:
    """A conflict copy of `talk.md` may hold the only copy of a message."""
    for path in sorted(stored.folder.glob("talk?*.md")):
        try:
            ticked = [text for box, text in _messages(markdown.outline(notes.read_body(path))) if box.ticked and text]
        except Fault:
            continue
        if any(as_known(text, known) not in known for text in ticked):
            yield Fault(
                _("%(name)s holds a message, but it is a copy, which is not read.", name=path.name),
                _("Move it into talk.md."),
            )
