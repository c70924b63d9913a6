"""Keeping `record.md`, and packing into it the notes that a session no longer needs once it has ended.

A note is removed only after `record.md` holds all of it, and the two are read as one. So a crash at any point loses
nothing, and a note that sync brings back is simply removed again.
"""

import json
from contextlib import suppress
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault, Waiting
from council_daemon.obsidian import notes
from council_daemon.obsidian.line_ends import with_plain_line_ends
from council_daemon.protocol.gates.gate import Offered
from council_daemon.reports import packing
from council_daemon.vault import upgrade
from council_daemon.vault.session import controls, gates
from council_daemon.vault.session.records import RecordFolder, as_json
from council_daemon.vault.session.session_folders import RECORD, is_packed
from council_daemon.vault.session.stored import StoredSession


def write_prose(stored: StoredSession) -> None:
    """Bring `record.md` up to date for people. One that is packed is left to `pack`."""
    if not is_packed(stored.folder):
        files.replace(stored.folder / RECORD, stored.render(packing.report(stored.session)), within=stored.folder)


def pack(stored: StoredSession, records: RecordFolder, open_gate: Offered | None) -> None:
    """For a session that has ended, and has nothing under way. If there is nothing to pack, this writes nothing."""
    if upgrade.keeps_its_notes(stored.session.request):
        write_prose(stored)
        return
    records.refresh()
    if records.damage or records.records.keys() != stored.session.records.keys():
        return  # Sync is at work, and the session will be looked at again.
    spent = _spent_notes(stored, open_gate)
    offered = {each.note for each in stored.session.offers.values()}  # These are on record already.
    entries = ({"name": path.name, "text": text} for path, text in spent.items() if text not in offered)
    new_notes = [entry for entry in entries if entry not in records.packed_notes]
    if new_notes or records.records.keys() != records.packed.keys():
        block = _block(records, [*records.packed_notes, *new_notes])
        files.replace(
            stored.folder / RECORD, stored.render(packing.report(stored.session, block)), within=stored.folder
        )
        records.refresh()  # Nothing is removed until it has been read back.
        if records.damage:
            raise records.damage
    for path in records.loose:
        if path.relative_to(records.folder).as_posix().removesuffix(".md") in records.packed:
            files.remove(path)
    files.remove_empty_folders(records.folder)
    for path, text in spent.items():
        if _text(path) == text:  # The user may have saved it meanwhile.
            files.remove(path)


def _block(records: RecordFolder, packed_notes: list[dict[str, str]]) -> str:
    """A line for each record, since editors and git do badly with one very long line."""
    steps = ",\n".join(map(as_json, records.records.values()))
    texts = ",\n".join(json.dumps(note, ensure_ascii=False) for note in packed_notes)
    return f'{{"records": [\n{steps}\n], "notes": [\n{texts}\n]}}'


def _spent_notes(stored: StoredSession, open_gate: Offered | None) -> dict[Path, str]:
    """The notes with boxes that can no longer act. One that says anything which the council has not read stays."""
    session, spent = stored.session, {}
    for step, offered in session.offers.items():
        path = gates.path(stored, offered)
        if offered != open_gate and (text := _text(path)) and gates.says_nothing_new(session, step, _plain(text)):
            spent[path] = text
    steer = stored.path("steer")
    if session.has("done") and (text := _text(steer)) and controls.is_spent(session):
        spent[steer] = text
    return spent


def _plain(text: str) -> str:
    return with_plain_line_ends(text.removeprefix("\ufeff"))


def _text(path: Path) -> str:
    """The note byte for byte, or nothing if it is not one that can be read."""
    with suppress(OSError, Fault, Waiting):
        if not path.is_symlink() and notes.read_text(path):
            return path.read_bytes().decode()
    return ""
