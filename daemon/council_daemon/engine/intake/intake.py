"""Which requests start a session, and what `Daemon.md` says about those that do not."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from council_daemon import placeholders
from council_daemon.engine.intake import request_edits, same_question, start
from council_daemon.engine.intake.lines import TaggedLines
from council_daemon.engine.may_write import POLL_SECONDS, VaultState
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Served
from council_daemon.engine.watch.obstacles import CARRIED_SECONDS
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, Postponed, Waiting, as_fault
from council_daemon.language import _, later
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.decision import Draft, Refuse, Seen, Start, decide
from council_daemon.protocol.intake.lines import NOTICE
from council_daemon.protocol.intake.receipts import question_hash
from council_daemon.reports.daemon import Entry
from council_daemon.vault.intake.requests import RequestNote, read_request
from council_daemon.vault.intake.scan import asks_by

log = logging.getLogger(__name__)

_RENAME_SECONDS = 60  # Sync may deliver the two halves of a rename this far apart.
_RECEIPT_PATIENCE = 60
"""In units of `settle_seconds`."""
_MAY_HAVE_A_RECEIPT = Postponed(
    later("It was sent while this daemon was not running, and sync has only just brought it."),
    later("It starts in a minute or two, unless sync brings a session that it has had."),
)


class Intake:
    def __init__(
        self,
        served: Served,
        state: VaultState,
        schedule: Schedule,
        workers: Workers,
        on_change: Callable[[], None],
        *,
        once: bool,
    ) -> None:
        self._served, self._state, self._schedule = served, state, schedule
        self._workers, self._on_change = workers, on_change
        self._quiet_seconds = 0 if once else served.settings.quiet_seconds
        self.drafts: set[str] = set()
        self._refusals: dict[str, Entry] = {}
        self._settling: dict[str, tuple[RequestNote, float]] = {}
        self._starting: dict[tuple[str, str], asyncio.Task[None]] = {}
        """By note, and by the key of a line in it."""
        self._lines = TaggedLines(served)
        self._one_at_a_time = asyncio.Lock()
        self._logged: dict[str, str] = {}
        self._began = time.time()
        self._suspect_until = 0.0
        self._just_left: set[str] = set()
        """Where requests have vanished from, while a rename is suspected."""

    @property
    def busy(self) -> bool:
        """Whether a request is about to start its session."""
        return bool(self._starting or self._settling)

    @property
    def next_look(self) -> float | None:
        """The `time.monotonic` at which a note without a box, or the vault, will have been quiet for long enough."""
        return min((ready for _, ready in self._settling.values()), default=None)

    @property
    def refusals(self) -> list[Entry]:
        """The notes that hold a request which did not start, in order."""
        lines, today = self._served.receipts.lines, self._served.today
        of_lines = {name: Entry(name, fault) for name in lines.by_note if (fault := lines.refusal(name, today))}
        return [entry for _, entry in sorted((of_lines | self._refusals).items()) if not self._was_asked_again(entry)]

    def _was_asked_again(self, entry: Entry) -> bool:
        receipt = self._served.receipts.at(entry.path) if entry.session else None
        return receipt is not None and self._served.vault.session_path(receipt.session) != entry.session

    def worth_checking(self, found: list[Path], folders: list[Path]) -> list[Path]:
        """Of what a scan of these folders `found`, and of the notes known to be in them, which may have gone."""
        vault, receipts = self._served.vault, self._served.receipts
        known = {*self.drafts, *self._refusals, *self._settling, *receipts.boxed, *receipts.lines.by_note}
        known |= {row.path for row in receipts.rows if not (row.gone or row.line)}
        prefixes = tuple("" if folder == vault.root else f"{vault.relative(folder)}/" for folder in folders)
        paths = {*found, *(vault.root / path for path in known if path.startswith(prefixes))}
        return [path for path in paths if not self._lines.is_dealt_with(path)]

    def suspect_renames(self) -> None:
        """For a while, a new request may be an old one that was renamed and edited, so it waits at its interview."""
        self._suspect_until = time.monotonic() + _RENAME_SECONDS

    def look(self, paths: Iterable[Path]) -> None:
        vault, receipts = self._served.vault, self._served.receipts
        quiet = (vault.root / path for path, (_, ready) in self._settling.items() if ready <= time.monotonic())
        asking: dict[str, list[Path]] = {"note": [], "lines": [], "": []}
        changed = set(paths)
        for path in {*changed, *quiet, *(self._postponed() if changed else ())}:
            self._forget(vault.relative(path))
            try:
                placeholders.require(path)
                asking[asks_by(path)].append(path)
            except Waiting as waiting:
                self._name_unreadable(path, waiting.fault)
            except OSError as error:
                remedy = _("Let the daemon's user read it and its folder.")
                self._name_unreadable(
                    path, Fault(_("It cannot be read: %(strerror)s.", strerror=error.strerror), remedy)
                )
        for path in (*asking["lines"], *asking[""]):
            self._settling.pop(vault.relative(path), None)
        self._look_at_notes(asking["note"], [path for path in asking[""] if not os.path.lexists(path)])
        self._look_at_lines(asking["lines"], [*asking["note"], *asking[""]])
        while receipts.moved:
            self._schedule.look_at(receipts.moved.pop())
        self._on_change()

    def _look_at_notes(self, claiming: list[Path], missing: list[Path]) -> None:
        vault, receipts, scan = self._served.vault, self._served.receipts, self._served.scan
        vanished = [name for name in map(vault.relative, missing) if receipts.vanish(name)]
        self._just_left = {*vanished, *(self._just_left if time.monotonic() < self._suspect_until else ())}
        renamed = (receipt.path for id in receipts.moved if (receipt := receipts.of(id)))
        claiming = sorted({*claiming, *(vault.root / name for name in renamed)})  # It may have passed for a copy.
        templates = scan.template_folders() if claiming else []
        new = {path: self._act_on(path) for path in claiming if not scan.is_off_limits(path, templates)}
        if any(map(receipts.at, vanished)):  # A plain rename has moved its receipt by now.
            self.suspect_renames()
        for path, note in new.items():
            if note:
                self._begin(path, note, confirmed=bool(note.send) and time.monotonic() >= self._suspect_until)

    def _look_at_lines(self, tagged: list[Path], untagged: list[Path]) -> None:
        served = self._served
        due, faults = self._lines.look(tagged, map(served.vault.relative, untagged))
        self._refusals |= {name: Entry(name, fault) for name, fault in faults.items()}
        names = set(map(served.vault.relative, tagged))
        for row in served.receipts.rows if names else ():
            if row.line and row.path in names and served.summaries.is_open(row.session):
                self._schedule.look_at(row.session)  # Its note may now ask for more privacy.
        for line in due:
            typed_at = time.monotonic() - max(0, time.time() - line.status.st_ctime)
            quiet = max(served.settings.settle_seconds, self._quiet_seconds if line.request.is_unfinished else 0)
            settled = max(typed_at + quiet, self._state.still_at)
            if self._is_ready(line.path, line.request, line.status, 0 if line.at_once else settled):
                self._begin(line.path, line.request, confirmed=True)

    async def close(self) -> None:
        """Abandon the requests that were about to start. The next run finds them again."""
        tasks = list(self._starting.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _postponed(self) -> list[Path]:
        """Any note that changes may be the one that these were waiting for."""
        waiting = (name for name, entry in self._refusals.items() if isinstance(entry.fault, Postponed))
        return [self._served.vault.root / name for name in waiting]

    def _name_unreadable(self, path: Path, fault: Fault) -> None:
        name = self._served.vault.relative(path)
        self._settling.pop(name, None)
        if not self._served.scan.is_off_limits(path, self._served.scan.template_folders()):
            self._refusals[name] = Entry(name, fault)

    def _act_on(self, path: Path) -> RequestNote | None:
        """Read a request note, and do what is decided. Return it if it is to start its session now."""
        served = self._served
        name = served.vault.relative(path)
        self._forget(name)
        settling = self._settling.pop(name, None)
        try:
            with as_fault():
                if notes.is_conflict_copy(path):
                    raise Fault(
                        _("It is a sync conflict copy."), _("Move any newer text into the original, and delete it.")
                    )
                placeholders.require(served.vault.receipts_note)
                served.take_in_receipts()
                note, status = read_request(path), path.stat()
        except Fault as fault:
            if os.path.lexists(path):  # Or it went while it was being read.
                self._refusals[name] = Entry(name, fault)
            return None
        if note is None:
            return None

        seen = self._observe(name, note, status, was_a_draft=not (settling and settling[0].send))
        if (receipt := served.receipts.at(name)) and served.summaries.is_open(receipt.session):
            self._schedule.look_at(receipt.session)
        match decide(seen, served.receipts, served.today):
            case Draft():
                self.drafts.add(name)
            case Refuse(fault=refusal, session=session):
                self._refusals[name] = Entry(name, refusal, session and served.vault.session_path(session))
            case Start(at_once=at_once):
                ready = 0 if at_once else self._settled_at(path, note, status, settling)
                return note if self._is_ready(path, note, status, ready) else None
            case None if receipt and seen.saved_lately:
                if too_late := request_edits.late_language(served, note, receipt.session):
                    self._refusals[name] = Entry(name, too_late, served.vault.session_path(receipt.session))
        return None

    def _observe(self, name: str, note: RequestNote, status: os.stat_result, *, was_a_draft: bool) -> Seen:
        """Tell the receipts and the history of a note, and gather what the decision needs."""
        receipts, history = self._served.receipts, self._served.history
        hash = same_question.hash_of(self._served, name, note, self._just_left)
        seen = Seen(
            name,
            hash,
            has_question=bool(note.question),
            send=note.send,
            odd_mark=note.odd_mark,
            was_a_draft=was_a_draft and name in receipts.boxed,
            saved_lately=time.time() - status.st_mtime < NOTICE.total_seconds(),
            receipt_may_be_late=history.may_have_missed(status.st_mtime, receipts),
            lost_session="" if receipts.asking(hash) else history.lost_session(question_hash(note.question), receipts),
        )
        receipts.observe(name, hash, note.send, self._served.today)
        if seen.lost_session and note.send is False:
            history.release(seen.lost_session)
        return seen

    def _settled_at(
        self, path: Path, note: RequestNote, status: os.stat_result, before: tuple[RequestNote, float] | None
    ) -> float:
        """The `time.monotonic` at which the typist has stopped, and so has any sync that brought the note."""
        state, quiet = self._state, 0 if note.send else self._quiet_seconds
        ready = before[1] if before and before[0] == note else time.monotonic() + quiet
        if status.st_ctime > max(self._began, time.time() - self._served.settings.settle_seconds):
            state.note_changes([path])  # A scan may beat the event.
        if not state.is_still:
            ready, state.unsettled = max(ready, state.still_at), True
        return ready

    def _is_ready(self, path: Path, note: RequestNote, status: os.stat_result, ready: float) -> bool:
        """If not, it is looked at again when it is.

        While this daemon was not running, another may have served what sync has only just brought.
        """
        name, saved, arrived = self._served.vault.relative(path), status.st_mtime, status.st_ctime
        was_carried = saved < self._began and (arrived - saved > CARRIED_SECONDS or arrived > self._began)
        wait = arrived + _RECEIPT_PATIENCE * self._served.settings.settle_seconds - time.time()
        if was_carried and wait > 0:
            self._refusals[name], ready = Entry(name, _MAY_HAVE_A_RECEIPT), max(ready, time.monotonic() + wait)
        if ready <= time.monotonic():
            return True
        self._settling[name] = note, ready
        return False

    def _begin(self, path: Path, note: RequestNote, *, confirmed: bool) -> None:
        name = self._served.vault.relative(path)
        if (name, note.line) not in self._starting:
            self._starting[name, note.line] = asyncio.create_task(self._start(name, note, confirmed=confirmed))

    async def _start(self, name: str, note: RequestNote, *, confirmed: bool) -> None:
        served, look_again = self._served, True
        try:
            async with self._one_at_a_time:
                with as_fault():
                    prepared = await self._workers.run(start.from_note, served, name, note, confirmed=confirmed)
                    while not self._state.may_write():
                        await asyncio.sleep(POLL_SECONDS)
                    if self._is_still_new(name, note):
                        self._schedule.look_at(start.open_session(served, prepared))
                        look_again = bool(note.line)  # So that the line is noted as sent.
        except Fault as fault:
            look_again = not self._is_still_new(name, note)
            self._refusals[name] = Entry(name, fault)
            if self._logged.get(name) != fault.cause:
                log.warning("A request did not start. %s says why.", served.vault.relative(served.vault.daemon_note))
            self._logged[name] = fault.cause
        del self._starting[name, note.line]
        self.look([served.vault.root / name] if look_again else [])

    def _is_still_new(self, name: str, note: RequestNote) -> bool:
        """While its links were read, the note may have been edited or moved, or a twin of it may have started."""
        served, path = self._served, self._served.vault.root / name
        if note.line:
            return any(line.request == note for line in self._lines.look([path], ())[0])
        try:
            served.take_in_receipts()
            seen = self._observe(name, note, path.stat(), was_a_draft=False) if read_request(path) == note else None
        except (OSError, Fault, Waiting):
            return False
        return seen is not None and isinstance(decide(seen, served.receipts, served.today), Start)

    def _forget(self, name: str) -> None:
        self.drafts.discard(name)
        self._refusals.pop(name, None)
