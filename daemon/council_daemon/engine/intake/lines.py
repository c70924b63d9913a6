"""Following the lines that are tagged `#ask-council`, in any note, as they are typed, ticked, edited and moved."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from council_daemon import files
from council_daemon.context import privacy
from council_daemon.engine.served import Served
from council_daemon.faults import Fault, as_fault
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.line_decision import Reading, decide_lines
from council_daemon.protocol.intake.lines import NoteLines, State
from council_daemon.vault.intake.lines import digest_of, requests_in
from council_daemon.vault.intake.requests import RequestNote


@dataclass(frozen=True)
class Due:
    """A line that is to start a session."""

    path: Path
    status: os.stat_result
    request: RequestNote
    at_once: bool


class TaggedLines:
    def __init__(self, served: Served) -> None:
        self._served = served
        self._stamps: dict[Path, int] = {}
        """Of the notes that were read without a fault, from just before they were."""

    def is_dealt_with(self, path: Path) -> bool:
        """Whether the note has not been saved since its lines were read, and none of them is due."""
        if path not in self._stamps or self._stamps[path] != files.stamp(path):
            return False
        return not any(line.is_due for line in self._served.receipts.lines.of(self._served.vault.relative(path)))

    def look(self, tagged: Iterable[Path], untagged: Iterable[str]) -> tuple[list[Due], dict[str, Fault]]:
        """Read these notes, and decide. Return the lines that are due, and why others in those notes are not."""
        served, known = self._served, self._served.receipts.lines
        read = {name: Reading(NoteLines()) for name in untagged if name in known.by_note}
        for name in read:
            self._stamps.pop(served.vault.root / name, None)
        found: dict[str, tuple[os.stat_result, list[RequestNote]]] = {}
        faults: dict[str, Fault] = {}
        for path in tagged:
            name = served.vault.relative(path)
            self._stamps[path] = files.stamp(path)
            try:
                with as_fault():
                    if result := self._read(name, status := path.stat()):
                        read[name], found[name] = result[0], (status, result[1])
            except Fault as fault:
                del self._stamps[path]
                faults |= {name: fault} if os.path.lexists(path) else {}
        if not read:
            return [], faults

        served.take_in_receipts()
        lines = decide_lines(known, read, self._was_sent, served.now())
        served.receipts.keep_lines(lines)
        return [
            Due(served.vault.root / name, status, request, at_once=line.state == "ticked")
            for name, (status, requests) in found.items()
            for line, request in zip(lines.of(name), requests, strict=True)
            if line.is_due
        ], faults

    def _read(self, name: str, status: os.stat_result) -> tuple[Reading, list[RequestNote]] | None:
        """None if there is nothing new to decide."""
        served, path = self._served, self._served.vault.root / name
        text = notes.read_text(path, privacy.MAX_NOTE_FILE_BYTES)
        digest, before = digest_of(text), served.receipts.lines.by_note.get(name)
        if before and before.digest == digest and all(line.is_spent for line in before.lines):
            return None
        if notes.is_conflict_copy(path):
            return None
        bar: State | None = "old" if served.history.may_have_missed(status.st_mtime, served.receipts) else None
        try:
            note = privacy.Access(served.vault, privacy.MOST_GUARDED, served.settings).check(name).note
        except Fault:
            note, bar = notes.Note({}, text), "closed"
        if served.scan.is_off_limits(path, served.scan.template_folders()):
            bar = "known"  # So a note that is made from a template asks nothing either.
        tagged = list(requests_in(note, served.settings.servers)) if note else []
        is_old = min(status.st_mtime, status.st_ctime) <= served.history.unseen.first_look
        reading = Reading(NoteLines(digest, tuple(line for line, _ in tagged)), bar, is_old)
        return reading, [request for _, request in tagged]

    def _was_sent(self, hash: str) -> bool:
        receipts = self._served.receipts
        return hash in receipts.sent_lines or bool(self._served.history.lost_session(hash, receipts))
