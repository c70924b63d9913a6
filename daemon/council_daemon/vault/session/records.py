"""A session's records: a note for each in `turns/`, until they are packed into `record.md`. Only their JSON counts.

A note's JSON block is one record. That of `record.md` has a list of `records`, and the `notes` that were packed with
them. A record has these keys:

- `format`: the vault format that wrote it. A record of a later format pauses its session.
- `step`, `kind`, `at`: its name (see `step_names`), the shape of its `data` (see `KINDS`), and when it was made.
- `previous`: the step recorded before it. A break in this chain pauses the session, so nothing lost is bought again.
- `bill`, `notices`: the model, tokens and dollars of a call, and anything that the reader should know.
- `borrowed`: the words that its model took from its memory of other sessions, by session.
"""

import datetime as dt
import json
import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from council_daemon import files, placeholders
from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.obsidian import markdown, notes
from council_daemon.protocol.records.material import KINDS
from council_daemon.protocol.records.rulings import Bill, Record
from council_daemon.reports.record import BareRecord, kind_of, report
from council_daemon.reports.render import lay_out
from council_daemon.vault.session.session_folders import RECORD, TURNS, has_records, packed_steps
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.upgrade import up_to_date

log = logging.getLogger(__name__)

FORMAT = 3
MAX_RECORD_BYTES = 64 * 2**20

_UNREADABLE = later("Its record.md is empty, cut short or cannot be read.")
_RESTORE = later("Restore it from your sync's version history or the trash, and the session goes on.")


class Damaged(Fault):
    """A record is missing or unreadable. It was paid for, so the session waits for it rather than buy it again."""


class _Newer(Damaged):
    """A later release wrote the record, in a format that this one cannot read."""


class RecordFolder:
    """One session's records, read again only where a file has changed."""

    def __init__(self, session_folder: Path) -> None:
        self.session_folder = session_folder
        self.records: Mapping[str, Record] = {}
        self.damage: Damaged | None = None
        self.packed: Mapping[str, Record] = {}
        """Those in `record.md`. Where `turns/` has the same step, as a crash or a late sync leaves it, these count."""
        self.packed_notes: list[dict[str, str]] = []
        """The `name` and `text` of each note that was packed with them."""
        self._stamps: dict[str, int] = {}
        self._note_stamp = 0

    @property
    def folder(self) -> Path:
        return self.session_folder / TURNS

    @property
    def _note(self) -> Path:
        return self.session_folder / RECORD

    def move_to(self, session_folder: Path) -> None:
        """Go on in the folder's new place. The records that were known are expected there, so none is bought again.

        Sync moves only the files that the other device knew of. Those that were written since are brought along,
        unless a session is still in the old place, or has been sorted into it.
        """
        old, self.session_folder = self.session_folder, session_folder
        self._stamps, self._note_stamp = {}, 0
        is_link = old.resolve() != old  # It may lead anywhere.
        if not (is_link or any(has_records(folder) for folder, _folders, _names in os.walk(old))):
            files.move_missing(old, session_folder)

    def refresh(self) -> None:
        if self.folder.is_symlink():
            raise Damaged(_("Its turns folder is a symbolic link."), _("Put the real folder in its place."))
        found, damage, stamps = dict(self.records), dict[str, Damaged](), {}
        for step, stamp in _notes_below(self.folder):
            stamps[step] = stamp
            if self._stamps.get(step) == stamp:
                continue
            try:
                record = _read(self.folder / f"{step}.md")
            except (Fault, FileNotFoundError) as fault:
                remedy = fault.remedy if isinstance(fault, _Newer) else _remedy(step)
                damage[step] = Damaged(_("The record turns/%(step)s.md is empty or cannot be read.", step=step), remedy)
                stamps[step] = -1  # It is read again each time.
            else:
                if record and record.step == step:  # Anything else is a copy, or a note of the user's.
                    found.setdefault(step, record)
        # Read last: it is written before any note goes, so whatever has just gone from `turns/` is in it.
        unreadable = self._read_packed(is_needed="request" not in stamps)
        found |= self.packed
        expected = {*found, *(record.previous for record in found.values())} - {""}
        for step in sorted(expected - (stamps.keys() & found.keys())):
            damage.setdefault(step, Damaged(_("The record turns/%(step)s.md is missing.", step=step), _remedy(step)))
        self.records, self._stamps = _in_order(found), stamps
        self.damage = unreadable or next((fault for step, fault in damage.items() if step not in self.packed), None)

    def _read_packed(self, *, is_needed: bool) -> Damaged | None:
        """Until the session ends, `record.md` is only prose, and is not needed."""
        stamp = files.stamp(self._note)
        if stamp and stamp == self._note_stamp:
            return None
        was_packed, self.packed, self._note_stamp = bool(self.packed), {}, 0
        try:
            text = notes.read_text(self._note, MAX_RECORD_BYTES)
            if count := packed_steps(text.encode()):
                block = json.loads(markdown.json_block(text) or "")
                packed = {record.step: record for record in map(_record, block["records"])}
                if len(packed) != count:
                    return Damaged(_UNREADABLE, _RESTORE)
                self.packed, self.packed_notes, self._note_stamp = packed, block["notes"], stamp
            elif was_packed or (is_needed and not text.strip()):
                return Damaged(_UNREADABLE, _RESTORE)
        except FileNotFoundError:
            return Damaged(_("Its %(record)s is missing.", record=RECORD), _RESTORE) if was_packed else None
        except _Newer as fault:
            return Damaged(_("Its %(record)s cannot be read.", record=RECORD), fault.remedy)
        except (Fault, ValueError, KeyError, TypeError):
            return Damaged(_UNREADABLE, _RESTORE)
        return None

    @property
    def loose(self) -> list[Path]:
        """The notes in `turns/` that were records when they were last read."""
        return [self.folder / f"{step}.md" for step in self.records if step in self._stamps]

    @property
    def unbroken(self) -> Mapping[str, Record]:
        """The records before any that is missing, since the later ones make no sense without it, and the ways out."""
        if not self.damage:
            return up_to_date(self.records)
        kept: dict[str, Record] = {}
        for step, record in self.records.items():
            if not record.previous or record.previous in kept or step in ("cancel", "ask-again"):
                kept[step] = record
        return up_to_date(kept)

    @property
    def is_leaving(self) -> bool:
        """Whether its first or its last record has gone since they were read, as when sync moves it file by file."""
        ends = ("request", self.last) if self.records and not self.damage else ()
        return not all(os.path.lexists(self._note if s in self.packed else self.folder / f"{s}.md") for s in ends)

    def is_current(self, path: Path) -> bool:
        """Whether this file is just as it was when last read or written."""
        if path == self._note:
            return files.stamp(path) == self._note_stamp
        return self._stamps.get(path.relative_to(self.folder).as_posix().removesuffix(".md")) == files.stamp(path)

    @property
    def last(self) -> str:
        return next(reversed(list(self.records)), "")

    def check_room(self, step: str) -> None:
        """Raise if the step could not be recorded, before it is paid for."""
        path = self.folder / f"{step}.md"
        files.check_room(path, within=self.session_folder)
        if os.path.lexists(path):
            raise _in_the_way(step)

    def write(self, record: Record, stored: StoredSession) -> None:
        note = _note(record, stored, as_json(record))
        path = self.folder / f"{record.step}.md"
        if files.create(path, note, within=self.session_folder):
            self._stamps[record.step] = files.stamp(path)
            self.records = {**self.records, record.step: record}
            return
        self.refresh()  # Sync brought the same step from another machine. Theirs stands.
        if record.step not in self.records:
            raise self.damage or _in_the_way(record.step)


def as_json(record: Record) -> str:
    block = {
        "format": FORMAT,
        "step": record.step,
        "kind": kind_of(record),
        "at": record.at.isoformat(),
        "previous": record.previous,
        "bill": record.bill and record.bill.model_dump(),
        "notices": record.notices,
        "borrowed": record.borrowed,
        "data": record.data.model_dump(mode="json"),
    }
    return json.dumps(block, ensure_ascii=False)


def _note(record: Record, stored: StoredSession, block: str) -> str:
    """A record's note. If its prose raises, it is the JSON alone: the record may hold a reply that was paid for."""
    try:
        return stored.render(report(stored.session, stored.links, record, block))
    except Exception as error:
        log.warning("%s: %s is kept as JSON alone, after a %s.", stored.id, record.step, type(error).__name__)
        return lay_out(BareRecord(block))


def _remedy(step: str) -> str:
    otherwise = _("Or ask in a new note, in other words.") if step == "request" else _("Or tick Ask again.")
    return f"{_(_RESTORE)} {otherwise}"


def _in_the_way(step: str) -> Damaged:
    return Damaged(
        _("turns/%(step)s.md is not this session's record.", step=step),
        _("Restore the record, or move the file elsewhere."),
    )


def _read(path: Path) -> Record | None:
    text = notes.read_text(path, MAX_RECORD_BYTES)
    block = markdown.json_block(text)
    if block is None and text.strip() and not text.lstrip().startswith("-"):
        return None
    try:
        return _record(json.loads(block or ""))
    except (ValueError, KeyError, TypeError):
        raise Damaged(_("Its JSON block is not a record."), _RESTORE) from None


def _record(stored: dict[str, Any]) -> Record:
    if stored["format"] > FORMAT:
        raise _Newer(_("A newer version wrote it."), _("A newer version wrote it: upgrade council-daemon."))
    return Record(
        step=stored["step"],
        data=KINDS[stored["kind"]].model_validate(stored["data"]),
        at=dt.datetime.fromisoformat(stored["at"]),
        previous=stored["previous"],
        bill=stored["bill"] and Bill.model_validate(stored["bill"]),
        notices=tuple(stored["notices"]),
        borrowed=stored.get("borrowed", {}),
    )


def _notes_below(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, int]]:
    """Each note's step, and its stamp."""
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                name = placeholders.real_name(entry.name)
                if name.startswith(".") or notes.is_conflict_copy(Path(name)):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    yield from _notes_below(entry.path, f"{prefix}{entry.name}/")
                elif name.endswith(".md") and entry.is_file(follow_symlinks=False):
                    yield prefix + name.removesuffix(".md"), files.stamp(entry.path)
    except (FileNotFoundError, NotADirectoryError):
        return


def _in_order(records: dict[str, Record]) -> dict[str, Record]:
    """Sort records by their chain of `previous` steps, since file times do not survive a move or a sync."""
    following: dict[str, list[str]] = {}
    for step in sorted(records, reverse=True):
        previous = records[step].previous
        following.setdefault(previous if previous in records else "", []).append(step)
    ordered, stack = {}, following.get("", [])
    while stack:
        step = stack.pop()
        ordered[step] = records[step]
        stack += following.get(step, [])
    return ordered
