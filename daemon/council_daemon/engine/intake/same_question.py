"""Knowing a question again after Obsidian has rewritten its links, or a formatter its layout."""

import re
from collections.abc import Container
from pathlib import PurePosixPath

from council_daemon.engine.served import Served
from council_daemon.obsidian import targets
from council_daemon.obsidian.markdown.links import note_name
from council_daemon.protocol.intake.receipts import Receipt, question_hash
from council_daemon.vault.intake.questions import links_of, words_of
from council_daemon.vault.intake.requests import RequestNote


def hash_of(served: Served, path: str, note: RequestNote, just_left: Container[str]) -> str:
    """The hash that the receipts know a note's question by, or its own if it is new to them.

    `just_left` holds the paths from which a request has lately vanished.
    """
    receipts = served.receipts
    hash = receipts.first_hash(question_hash(note.question))
    if receipts.asking(hash):
        return hash
    here = receipts.at(path)
    without_title = re.sub(rf"\A# {re.escape(PurePosixPath(path).stem)}\n", "", note.question)  # Linter adds one.
    for row in receipts.worded_as({words_of(note.question), words_of(without_title)}):
        same_note = row.path in just_left or (here is not None and here.hash == row.hash and not here.unticked)
        if _has_same_links(served, path, note, row, same_note=same_note):
            receipts.learn(row.hash, alias=hash)
            return row.hash
    return hash


def _has_same_links(served: Served, path: str, note: RequestNote, row: Receipt, *, same_note: bool) -> bool:
    """A link was rewritten if its old form leads nowhere now, or to the same file. Otherwise the user changed it.

    In any note but the one that was sent, it must have kept its name too: there, a new name is a new question.
    """
    sent = served.summaries.of(row.session)
    if sent is None:
        return same_note
    changed = [(old, new) for old, new in zip(sent.links, links_of(note.question), strict=False) if old != new]
    if any(
        old.part != new.part or not (same_note or note_name(old.target) == note_name(new.target))
        for old, new in changed
    ):
        return False
    if {note_name(old.target) for old, _ in changed} & set(map(note_name, sent.dead_links)):  # The user has mended it.
        return False
    leads_to = targets.resolve(served.vault.root, [link for pair in changed for link in pair], path)
    return all(
        leads_to.get(old) in (None, leads_to.get(new))
        or (same_note and old.target == PurePosixPath(new.target).name)  # A namesake has made the bare name unclear.
        for old, new in changed
    )
