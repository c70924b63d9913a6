"""Which request notes start a session, and what `Daemon.md` says about those that do not."""

import asyncio
import datetime as dt
import logging
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from council_daemon import placeholders
from council_daemon.engine.intake import same_question, start
from council_daemon.engine.may_write import POLL_SECONDS, VaultState
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Served
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, Postponed, Waiting, as_fault
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.receipts import Ruling, question_hash
from council_daemon.vault.daemon_note import Entry
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.intake.requests import RequestNote, read_request
from council_daemon.vault.intake.scan import claims_request

log = logging.getLogger(__name__)

_RENAME_SECONDS = 60  # Sync may deliver the two halves of a rename this far apart.
_NOTICE = dt.timedelta(days=7)
"""How long `Daemon.md` names a request that has had its session."""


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
        self.refusals: dict[str, Entry] = {}
        self._settling: dict[str, tuple[RequestNote, float]] = {}
        self._starting: dict[str, asyncio.Task[None]] = {}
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

    def known_below(self, folder: Path) -> list[Path]:
        """The notes worth checking even if a scan does not find them: they may have gone."""
        vault, receipts = self._served.vault, self._served.receipts
        known = {*self.drafts, *self.refusals, *self._settling, *receipts.boxed}
        known |= {row.path for row in receipts.rows if not row.gone}
        prefix = "" if folder == vault.root else f"{vault.relative(folder)}/"
        return [vault.root / path for path in known if path.startswith(prefix)]

    def suspect_renames(self) -> None:
        """For a while, a new request may be an old one that was renamed and edited, so it waits at its interview."""
        self._suspect_until = time.monotonic() + _RENAME_SECONDS

    def look(self, paths: Iterable[Path]) -> None:
        vault, receipts = self._served.vault, self._served.receipts
        quiet = (vault.root / path for path, (_, ready) in self._settling.items() if ready <= time.monotonic())
        claiming, vanished, changed = [], [], set(paths)
        for path in {*changed, *quiet, *(self._awaiting_downloads() if changed else ())}:
            name = vault.relative(path)
            self._forget(name)
            try:
                placeholders.require(path)
                if claims_request(path):
                    claiming.append(path)
                    continue
            except Waiting as waiting:
                self._name_unreadable(path, waiting.fault)
                continue
            except OSError as error:
                remedy = "Let the daemon's user read it and its folder."
                self._name_unreadable(path, Fault(f"It cannot be read: {error.strerror}.", remedy))
                continue
            self._settling.pop(name, None)
            if not os.path.lexists(path) and receipts.vanish(name):
                vanished.append(name)

        self._just_left = {*vanished, *(self._just_left if time.monotonic() < self._suspect_until else ())}
        renamed = (receipt.path for id in receipts.moved if (receipt := receipts.of(id)))
        claiming = sorted({*claiming, *(vault.root / name for name in renamed)})  # It may have passed for a copy.
        templates = self._served.scan.template_folders() if claiming else []
        new = {}
        for path in claiming:
            if not self._served.scan.is_off_limits(path, templates) and (note := self._judge(path)):
                new[vault.relative(path)] = note
        if any(map(receipts.at, vanished)):  # A plain rename has moved its receipt by now.
            self.suspect_renames()
        for name, note in new.items():
            if name not in self._starting:
                confirmed = bool(note.send) and time.monotonic() >= self._suspect_until
                self._starting[name] = asyncio.create_task(self._start(name, note, confirmed=confirmed))
        while receipts.moved:
            self._schedule.look_at(receipts.moved.pop())
        self._on_change()

    async def close(self) -> None:
        """Abandon the requests that were about to start. The next run finds them again."""
        tasks = list(self._starting.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _awaiting_downloads(self) -> list[Path]:
        """Any note that changes may be the one that these were waiting for."""
        waiting = (name for name, entry in self.refusals.items() if isinstance(entry.fault, Postponed))
        return [self._served.vault.root / name for name in waiting]

    def _name_unreadable(self, path: Path, fault: Fault) -> None:
        name = self._served.vault.relative(path)
        self._settling.pop(name, None)
        if not self._served.scan.is_off_limits(path, self._served.scan.template_folders()):
            self.refusals[name] = Entry(name, fault)

    def _judge(self, path: Path) -> RequestNote | None:
        """The note, if it is ready to start a session."""
        served = self._served
        name = served.vault.relative(path)
        self._forget(name)
        settling = self._settling.pop(name, None)
        try:
            with as_fault():
                if notes.is_conflict_copy(path):
                    raise Fault("It is a sync conflict copy.", "Move any newer text into the original, and delete it.")
                placeholders.require(served.vault.receipts_note)
                note, status = read_request(path), path.stat()
        except Fault as fault:
            if not os.path.lexists(path):  # It went while it was being read.
                return None
            self.refusals[name] = Entry(name, fault)
            return None
        if note is None:
            return None

        was_a_draft = name in served.receipts.boxed and not (settling and settling[0].send)
        ruling = self._ruling(name, note)
        lost = served.history.lost_session(question_hash(note.question), served.receipts) if ruling != "known" else None
        if lost and note.send is False:
            served.history.release(lost)
        receipt = served.receipts.at(name)
        if receipt and served.summaries.is_open(receipt.session):
            self._schedule.look_at(receipt.session)
        if ruling == "draft" and note.odd_mark:
            no_tick = Fault(f'Its Send box is marked "{note.odd_mark}", which is no tick.', "Make it an x.")
            self.refusals[name] = Entry(name, no_tick)
        elif ruling == "draft" or not (note.question or note.send):
            self.drafts.add(name)
        elif ruling == "changed" and receipt:
            how = (
                "add a Send box and tick it"
                if note.send is None
                else "untick Send, wait a few seconds, and tick it again"
            )
            if time.time() - status.st_mtime < _NOTICE.total_seconds():
                changed = Fault("Its question has changed.", f"To send it as a new question, {how}.")
                self.refusals[name] = Entry(name, changed, served.vault.session_path(receipt.session))
        elif ruling == "known" and receipt:
            if receipt.repeated > (served.today - _NOTICE).isoformat():
                repeat = Fault(
                    "This question has had its session.", "To ask something else, reword it and send it afresh."
                )
                self.refusals[name] = Entry(name, repeat, served.vault.session_path(receipt.session))
        elif lost:
            self.refusals[name] = Entry(name, _session_lost(lost))
        elif note.send and was_a_draft:
            return note
        else:
            quiet = 0 if note.send else self._quiet_seconds
            ready = settling[1] if settling and settling[0] == note else time.monotonic() + quiet
            just_now = max(self._began, time.time() - served.settings.settle_seconds)
            if status.st_ctime > just_now:  # A scan may beat the event.
                self._state.note_changes([path])
            if not self._state.is_still:  # If sync brought it, its session and its receipt may be on their way.
                ready, self._state.unsettled = max(ready, self._state.still_at), True
            if ready <= time.monotonic():
                return note
            self._settling[name] = note, ready
        return None

    def _ruling(self, name: str, note: RequestNote) -> Ruling:
        served = self._served
        return served.receipts.judge(
            name, same_question.hash_of(served, name, note, self._just_left), note.send, served.today
        )

    async def _start(self, name: str, note: RequestNote, *, confirmed: bool) -> None:
        served, overtaken = self._served, False
        try:
            async with self._one_at_a_time:
                with as_fault():
                    prepared = await self._workers.run(start.from_note, served, name, note, confirmed=confirmed)
                    while not self._state.may_write():
                        await asyncio.sleep(POLL_SECONDS)
                    overtaken = not self._is_still_new(name, note)
                    if not overtaken:
                        self._schedule.look_at(start.open_session(served, prepared))
        except Fault as fault:
            overtaken = not self._is_still_new(name, note)
            self.refusals[name] = Entry(name, fault)
            if self._logged.get(name) != fault.cause:
                log.warning("A request did not start. %s says why.", served.vault.relative(served.vault.daemon_note))
            self._logged[name] = fault.cause
        del self._starting[name]
        self.look([served.vault.root / name] if overtaken else [])

    def _is_still_new(self, name: str, note: RequestNote) -> bool:
        """While its links were read, the note may have been edited or moved, or a twin of it may have started."""
        served = self._served
        try:
            unchanged = read_request(served.vault.root / name) == note
            self._take_in_receipts()
        except (OSError, Fault, Waiting):
            return False
        return unchanged and self._ruling(name, note) == "new"

    def _take_in_receipts(self) -> None:
        """Sync may have brought a `Requests.md` that knows of sessions which this machine never saw."""
        stored = read_receipts(self._served.vault)
        for row in stored.rows if stored else ():
            if row.started:
                self._served.receipts.restore(row)

    def _forget(self, name: str) -> None:
        self.drafts.discard(name)
        self.refusals.pop(name, None)


def _session_lost(session: str) -> Fault:
    return Fault(
        f"It has had a session, {session}, of which the vault has no trace. The vault may have gone backwards.",
        "Bring the session back. Or, to ask afresh, leave a Send box unticked for a few seconds, and then tick it.",
    )
