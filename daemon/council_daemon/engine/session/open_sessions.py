"""Every session in the vault: opening those that need attention, showing how each stands, shelving the finished."""

import asyncio
import datetime as dt
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from council_daemon import files
from council_daemon.engine.may_write import VaultState
from council_daemon.engine.publish.announcing import Announcer, log_status
from council_daemon.engine.publish.status import status_of
from council_daemon.engine.publish.throttle import Throttle
from council_daemon.engine.served import Served
from council_daemon.engine.session import summaries
from council_daemon.engine.session.calls import Caller
from council_daemon.engine.session.runner import Runner
from council_daemon.faults import Fault, as_fault
from council_daemon.language import _, later, speaking
from council_daemon.reports.daemon import Entry
from council_daemon.reports.review import journal
from council_daemon.reports.status import Status
from council_daemon.vault.session import filing, packing, sessions
from council_daemon.vault.session.session_folders import (
    RECORD,
    has_controls,
    has_records,
    holds_records,
    is_packed,
    original_id,
)
from council_daemon.vault.session.status import KEPT, write_status
from council_daemon.vault.session.talk import SAID

_MOVE_SECONDS = 60  # Sync may deliver the two halves of a move this far apart.
_STATUS_DELAY = 0.05  # A call that has just come due is sent first.
_RECORDS_GONE = Fault(
    later("Its records, in record.md and the folder turns, are gone, so nothing that is ticked in it acts."),
    later("Restore them, and it goes on. If you cleared them away yourself, delete its steer.md and talk.md too."),
)


@dataclass
class _Open:
    runner: Runner
    writer: Throttle
    stamps: summaries.Stamps
    """The user's notes as they were last read, and `status.md` as it was last found or written."""
    announced: object = None
    """How the session stood when the log last spoke of it."""


class OpenSessions:
    def __init__(
        self,
        served: Served,
        state: VaultState,
        caller: Caller,
        announcer: Announcer,
        new_runner: Callable[[str, Callable[[str], None]], Runner],
        on_change: Callable[[], None],
    ) -> None:
        self._served, self._state, self._caller, self._announcer = served, state, caller, announcer
        self._new_runner, self._on_change = new_runner, on_change
        self._open: dict[str, _Open] = {}
        self._awaiting_folder: dict[str, Runner] = {}
        """By original id: open sessions whose folder went a moment ago."""
        self.troubles: dict[str, Entry] = {}
        self._looking_at_all = False
        self.namesakes: list[Entry] = []

    @property
    def busy(self) -> bool:
        return any(each.runner.busy for each in self._open.values())

    @property
    def has_progressed(self) -> bool:
        return any(each.runner.records_written for each in self._open.values())

    def is_echo(self, folder: Path, path: Path) -> bool:
        """Whether an event in a session's folder comes from the daemon's own write."""
        served, id = self._served, folder.name
        each = self._open.get(id)
        if each and each.runner.records.session_folder != folder:
            return False
        if path.name in KEPT:
            if each:
                return each.stamps.status == summaries.stamps(served.vault, id).status
            return served.summaries.is_at_rest(served.vault, id, served.today.isoformat())
        if not holds_records(folder, path):
            return path.relative_to(folder).parts[0] in filing.NEVER_READ
        if path == folder / RECORD and has_records(folder) and not is_packed(folder):
            return True  # So far it is only prose.
        if not os.path.lexists(path) and is_packed(folder):
            return True  # It has been packed.
        if each:
            return os.path.isdir(path) or (path != folder and each.runner.records.is_current(path))  # noqa: PTH112
        try:
            return path.stat().st_ctime <= self._served.left_at.get(id, 0)
        except OSError:
            return False

    async def look_at_all(self) -> None:
        self._looking_at_all = True
        try:
            await self._look_at_each()
        finally:
            self._looking_at_all = False
        self._announce_reviews()

    async def _look_at_each(self) -> None:
        served = self._served
        for id in sorted({*served.vault.session_ids(), *self._open, *served.summaries.by_id, *self.troubles}):
            if id in self._open or not served.summaries.is_at_rest(served.vault, id, served.today.isoformat()):
                self.look_at(id)
                if id in self._open and not self._open[id].runner.due:
                    self._open[id].writer.flush()  # So that finished sessions do not pile up in memory.
                await asyncio.sleep(0)
            else:
                served.receipts.restore(served.summaries.by_id[id].receipt)
        self.namesakes = [
            Entry(
                served.vault.relative(folder / "status.md"),
                _copy_of(served.vault.session_path(folder.name)),
                label=folder.name,
            )
            for folder in served.vault.session_folders.namesakes()
        ]

    def look_at_open(self) -> None:
        for id in list(self._open):
            self.look_at(id)

    def look_at(self, id: str) -> None:
        """Whatever goes wrong with one session, the others go on."""
        if not self._state.may_write(id):  # The loop looks again when that ends.
            self._state.put_off(id)
            return
        before = self._served.summaries.by_id.get(id)
        try:
            with as_fault():
                self._look_at(id)
        except Fault as fault:
            vault = self._served.vault
            self.troubles[id] = Entry(
                vault.relative(vault.session_folders.last_seen(id) / "status.md"), fault, label=id
            )
            self._on_change()
        if not self._looking_at_all and (summary := before or self._served.summaries.by_id.get(id)):
            self._look_at_replaced(summary.receipt.session)

    def _look_at_replaced(self, name: str) -> None:
        """A session that goes takes its banner off the verdicts that it replaced. One that comes back restores it."""
        vault, known = self._served.vault, self._served.summaries
        for id in known.replaced_by(name):
            summary = known.by_id[id]
            gone = self._open[id].runner.session.controls.gone if id in self._open else summary.gone
            if gone != sessions.missing(vault, summary.replaced_by):
                self.look_at(id)

    def _look_at(self, id: str) -> None:
        vault = self._served.vault
        folder = vault.session_folders.of(id)
        if id in self._open and not self._open[id].runner.session.has("request"):
            self._drop(id)  # What has arrived since may be a moved session, which has its own runner, or a copy.
        if id in self._open and not has_records(folder):
            self._folder_went(id)
        if folder.is_symlink() or not folder.is_dir():
            self._drop(id)
            self._served.summaries.drop(id)
            return
        if not folder.resolve().is_relative_to(vault.council.resolve()):
            self._drop(id)
            raise Fault(
                _("The sessions folder is a link that leads out of the council's."), _("Put the real folder there.")
            )
        stamps = summaries.stamps(vault, id)  # Before reading, so that an edit meanwhile is not taken as seen.
        if id not in self._open:
            runner = self._runner_for(folder)
            files.sweep(folder, spare=SAID)
            self._open[id] = _Open(runner, Throttle(partial(self._publish, id), delay=_STATUS_DELAY), stamps)
        each = self._open[id]
        each.stamps = stamps
        each.runner.look()
        session, known = each.runner.session, self._served.summaries.by_id
        if session.has("request"):
            if id not in known:
                self._served.summaries.put(summaries.summarise(id, session, promotable=False, wake="", stamps=None))
            self._served.receipts.restore(known[id].receipt)  # `Requests.md` may be behind, or lost.

    def show_all(self) -> None:
        for each in self._open.values():
            self._show(each)

    async def close(self, *, publish: bool) -> None:
        runners = [*(each.runner for each in self._open.values()), *self._awaiting_folder.values()]
        tasks = [task for runner in runners for task in runner.close()]
        await asyncio.gather(*tasks, return_exceptions=True)
        for each in list(self._open.values()):
            if publish:
                each.runner.record_abandoned()
            each.writer.soon()
            each.writer.flush() if publish else each.writer.cancel()

    def _changed(self, id: str) -> None:
        each = self._open[id]
        # `run --once` may find the provider still down. Showing "running" meanwhile would be a needless write.
        only_trying = each.runner.in_flight and each.stamps.status and not each.runner.records_written
        if self._caller.waits_for_provider or not only_trying:
            self._show(each)
        self._on_change()

    @staticmethod
    def _show(each: _Open) -> None:
        """Not in the middle of a step: the status would name a gate whose note is not there yet, or was answered."""
        each.writer.cancel() if each.runner.is_reading_or_filing else each.writer.soon()

    def _drop(self, id: str) -> None:
        if each := self._open.pop(id, None):
            each.runner.close()
            each.writer.cancel()
            self._served.left_at[id] = time.time()
        self.troubles.pop(id, None)
        self._on_change()

    def _folder_went(self, id: str) -> None:
        """It may only have been moved. Its runner, which has its records and the replies to come, waits a while."""
        runner = self._open[id].runner
        self._open.pop(id).writer.cancel()
        name, runner.folder_is_gone = runner.session.request.session, True
        self._awaiting_folder[name] = runner

        def give_up() -> None:
            if self._awaiting_folder.get(name) is runner:
                self._awaiting_folder.pop(name).close()

        asyncio.get_running_loop().call_later(_MOVE_SECONDS, give_up)

    def _runner_for(self, folder: Path) -> Runner:
        """A moved session goes on with the runner that it had. A copy must not run, and pay, beside the original."""
        vault, name = self._served.vault, original_id(folder)
        original = vault.session_folders.find(name) if name else folder
        for id, each in list(self._open.items()):
            if each.runner.session.has("request") and each.runner.session.request.session == name:
                if has_records(vault.session_folders.of(id)):
                    original = vault.session_folders.of(id)
                else:
                    self._folder_went(id)
        if original != folder and original_id(original) == name:
            self._served.summaries.drop(folder.name)
            raise _copy_of(original.relative_to(vault.sessions).as_posix())
        runner = self._awaiting_folder.pop(name, None) or self._new_runner(folder.name, self._changed)
        runner.id, runner.folder_is_gone = folder.name, False
        return runner

    def _publish(self, id: str) -> None:
        each, served = self._open[id], self._served
        runner = each.runner
        if not runner.may_write():
            return
        self.troubles.pop(id, None)
        if not runner.session.has("request"):
            self._report_unreadable(runner)
            return
        try:
            with speaking(runner.session.language), as_fault():
                if not runner.halt:
                    served.history.note(runner.session)
                status = status_of(served, self._caller, runner)
                has_news = runner.records_written or not runner.stored.path("status").exists()
                if runner.halt or not runner.session.ended or (status.state == "cancelled" and has_news):
                    filing.steer(runner.stored)
                if runner.session.decided and (status.state != "done" or has_news):
                    filing.talk(runner.stored)
                write_status(runner.stored, status)
                if _is_finished(runner, status):
                    packing.pack(runner.stored, runner.records, runner.gate)
                elif runner.session.has("plan") and not runner.halt and not (runner.stored.folder / RECORD).exists():
                    packing.write_prose(runner.stored)
                each.stamps = replace(each.stamps, status=summaries.stamps(served.vault, id).status)
                self._announce(each, status)
                self._summarise(each, status)
                faults = status.faults
        except Fault as fault:
            faults = (fault,)
        if faults and runner.stored.folder.is_dir():
            note = runner.stored.path("status")
            problem = runner.session.request.problem
            self.troubles[id] = Entry(served.vault.relative(note), faults[0], label=problem)
            self._announcer.alert("stuck", f"{id} {faults[0].cause}", runner.session.request, note)
        self._announce_reviews()
        self._on_change()

    def _report_unreadable(self, runner: Runner) -> None:
        """A folder with no notes is no fault, and neither is what a move has left behind."""
        folder, vault = runner.records.session_folder, self._served.vault
        self._drop(runner.id)
        fault = runner.halt or (_RECORDS_GONE if has_controls(folder) else None)
        if fault and vault.session_folders.find(runner.id) == folder:
            self.troubles[runner.id] = Entry(vault.relative(folder / "status.md"), fault, label=runner.id)

    def _announce(self, each: _Open, status: Status) -> None:
        self._announcer.gate(each.runner.stored, status)
        news = (status.state, status.gate and status.gate.number, bool(status.faults))
        if news != each.announced:
            log_status(each.runner.stored, status, has_progressed=bool(each.runner.records_written))
            each.announced = news

    def _announce_reviews(self) -> None:
        """Raise one alert for the reviews that have opened, once no session can be about to add another."""
        decided = (each for each in self._open.values() if each.runner.session.decided)
        if not (
            self._looking_at_all or any(each.runner.is_reading_or_filing or each.writer.is_pending for each in decided)
        ):
            self._announcer.send_reviews()

    def _summarise(self, each: _Open, status: Status) -> None:
        runner, served = each.runner, self._served
        verdict = runner.session.verdict
        sweep = (
            verdict.date + dt.timedelta(1) if verdict and status.promotable and served.settings.auto_promote else None
        )
        in_review = status.gate and status.gate.gate.kind == "review"
        wake = min((day.isoformat() for day in (None if in_review else status.review_on, sweep) if day), default="")
        finished = _is_finished(runner, status)
        stamps = each.stamps if finished else None
        decision = journal.entry(runner.session, runner.stored.links, status)
        summary = summaries.summarise(
            runner.id, runner.session, promotable=status.promotable, wake=wake, stamps=stamps, decision=decision
        )
        served.summaries.put(summary)
        if finished:
            self._drop(runner.id)


def _is_finished(runner: Runner, status: Status) -> bool:
    only_waits = not runner.due or (runner.gate is not None and len(runner.due) == 1)  # For a review or a budget.
    return status.state in ("done", "cancelled") and only_waits and not (runner.busy or status.faults)


def _copy_of(original: str) -> Fault:
    return Fault(
        _("It is a copy of %(original)s, and only one of the two is run.", original=original),
        _("If you moved the session, wait for sync to take the old folder away. If not, move one out of sessions."),
    )
