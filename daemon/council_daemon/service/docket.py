"""Every session in the vault: opening those that need attention, showing how each stands, shelving the finished."""

import asyncio
import datetime as dt
import logging
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.protocol.receipts import Receipt
from council_daemon.service import archive
from council_daemon.service.board import board_of
from council_daemon.service.chamber import Chamber
from council_daemon.service.sitting import Sitting
from council_daemon.service.surprises import explained
from council_daemon.service.throttle import Throttle
from council_daemon.vault import filing, gates, notes
from council_daemon.vault.daemon_note import Entry
from council_daemon.vault.records import MAX_RECORD_BYTES
from council_daemon.vault.status import Board, write_status

log = logging.getLogger(__name__)


@dataclass
class _Open:
    sitting: Sitting
    board: Throttle
    stamps: list[int] = field(default_factory=list)
    shown: int = 0
    """The stamp of `status.md` as it was last written."""
    announced: object = None


class Docket:
    def __init__(self, chamber: Chamber) -> None:
        self._chamber = chamber
        self._open: dict[str, _Open] = {}
        self.troubles: dict[str, Entry] = {}

    @property
    def busy(self) -> bool:
        return any(each.sitting.busy for each in self._open.values())

    @property
    def has_progressed(self) -> bool:
        return any(each.sitting.records_written for each in self._open.values())

    def is_echo(self, id: str, path: Path) -> bool:
        """Whether an event in a session's folder comes from the daemon's own write."""
        chamber, each = self._chamber, self._open.get(id)
        if path.name == "status.md":
            if each:
                return each.shown == archive.stamps(chamber.vault, id)[-1]
            return chamber.archive.is_at_rest(chamber.vault, id, chamber.today.isoformat())
        if each and path.is_relative_to(each.sitting.turns.folder):
            return each.sitting.turns.is_current(path)
        return path.name == "brief.md"

    async def look_at_all(self) -> None:
        chamber = self._chamber
        for id in sorted({*chamber.vault.session_ids(), *self._open, *chamber.archive.summaries, *self.troubles}):
            if id in self._open or not chamber.archive.is_at_rest(chamber.vault, id, chamber.today.isoformat()):
                self.look_at(id)
                if id in self._open and not self._open[id].sitting.due:
                    self._open[id].board.flush()  # So that finished sessions do not pile up in memory.
                await asyncio.sleep(0)
            else:
                self._give_receipt(chamber.archive.summaries[id])

    def look_at(self, id: str) -> None:
        """Whatever goes wrong with one session, the others go on."""
        try:
            with explained():
                self._look_at(id)
        except Fault as fault:
            vault = self._chamber.vault
            self.troubles[id] = Entry(vault.relative(vault.sessions / id / "status.md"), fault, label=id)
            self._chamber.changed()

    def _look_at(self, id: str) -> None:
        vault = self._chamber.vault
        folder = vault.sessions / id
        if folder.is_symlink() or not folder.is_dir():
            self._drop(id)
            self._chamber.archive.drop(id)
            return
        if not folder.resolve().is_relative_to(vault.council.resolve()):
            self._drop(id)
            raise Fault("The sessions folder is a link that leads out of the council's.", "Put the real folder there.")
        if id not in self._open:
            self._refuse_copy(id)
            files.sweep(folder)
            self._open[id] = _Open(
                Sitting(self._chamber, id, partial(self._changed, id)), Throttle(partial(self._publish, id))
            )
        each = self._open[id]
        each.stamps = archive.stamps(vault, id)  # Before reading, so that an edit meanwhile is not taken as seen.
        each.sitting.look()
        session, summaries = each.sitting.session, self._chamber.archive.summaries
        if session.has("request"):
            if id not in summaries:
                self._chamber.archive.put(archive.summarise(id, session, promotable=False, wake="", stamps=[]))
            self._give_receipt(summaries[id], session.request.session)

    def show_all(self) -> None:
        for each in self._open.values():
            each.board.soon()

    async def close(self, *, publish: bool) -> None:
        tasks = [task for each in self._open.values() for task in each.sitting.close()]
        await asyncio.gather(*tasks, return_exceptions=True)
        for each in list(self._open.values()):
            each.board.flush() if publish else each.board.cancel()

    def _changed(self, id: str) -> None:
        each = self._open[id]
        # `run --once` may find the provider still down. Showing "running" meanwhile would be a needless write.
        only_trying = each.sitting.in_flight and each.stamps[-1] and not each.sitting.records_written
        if self._chamber.patient or not only_trying:
            each.board.soon()
        self._chamber.changed()

    def _drop(self, id: str) -> None:
        if each := self._open.pop(id, None):
            each.sitting.close()
            each.board.cancel()
        self.troubles.pop(id, None)
        self._chamber.changed()

    def _refuse_copy(self, id: str) -> None:
        """A duplicated folder must not run, and pay, beside the original. A renamed one goes on."""
        vault = self._chamber.vault
        record = vault.sessions / id / "turns" / "request.md"
        try:
            original = notes.read(record, MAX_RECORD_BYTES).text("slug")
        except (OSError, Fault):
            return
        if original and original != id and original in vault.session_ids():
            raise Fault(f"It is a copy of {original}, so it is not run.", "Delete it, or move it out of sessions.")

    def _give_receipt(self, summary: archive.Summary, original_id: str = "") -> None:
        """`Requests.md` may be behind, after a crash or a sync, or lost."""
        row = Receipt(summary.path, summary.hash, original_id or summary.id, summary.started, summary.origin)
        self._chamber.receipts.restore(row)

    def _publish(self, id: str) -> None:
        each, chamber = self._open[id], self._chamber
        sitting = each.sitting
        self.troubles.pop(id, None)
        if not sitting.session.has("request"):
            self._report_unreadable(sitting)
            return
        try:
            with explained():
                board = board_of(chamber, sitting)
                first_showing = not sitting.pages.path("status").exists()
                if board.state not in ("done", "cancelled") or sitting.records_written or first_showing:
                    filing.steer(sitting.pages)
                write_status(sitting.pages, board)
                each.shown = archive.stamps(chamber.vault, id)[-1]
                self._announce(each, board)
                self._summarise(each, board)
                faults = board.faults
        except Fault as fault:
            faults = (fault,)
        if faults and sitting.pages.folder.is_dir():
            status = sitting.pages.path("status")
            problem = sitting.session.request.problem
            self.troubles[id] = Entry(chamber.vault.relative(status), faults[0], label=problem)
            chamber.alert("stuck", f"{id} {faults[0].cause}", sitting.session.request, status)
        chamber.changed()

    def _report_unreadable(self, sitting: Sitting) -> None:
        """An empty folder is no fault, and neither is a finished session whose records the user cleared away."""
        folder, vault = sitting.turns.folder.parent, self._chamber.vault
        self._drop(sitting.id)
        if sitting.halt and not (folder / "outcome.md").exists():
            self.troubles[sitting.id] = Entry(vault.relative(folder / "status.md"), sitting.halt, label=sitting.id)

    def _announce(self, each: _Open, board: Board) -> None:
        pages = each.sitting.pages
        news = (board.state, board.gate and board.gate.number, bool(board.faults))
        if board.gate:
            note = gates.path(pages, board.gate)
            self._chamber.alert("needs you", f"{pages.id} {note.name}", pages.session.request, note)
        if news == each.announced:
            return
        if board.faults:
            log.warning("%s: needs a fix. See %s", pages.id, pages.vault.relative(pages.path("status")))
        elif board.gate:
            log.info("%s: waiting for you in %s", pages.id, pages.vault.relative(gates.path(pages, board.gate)))
        elif board.state == "done" and each.sitting.records_written:
            log.info("%s: decided. Read %s", pages.id, pages.vault.relative(pages.path("outcome")))
        each.announced = news

    def _summarise(self, each: _Open, board: Board) -> None:
        sitting, chamber = each.sitting, self._chamber
        verdict = sitting.session.verdict
        sweep = (
            verdict.date + dt.timedelta(1) if verdict and board.promotable and chamber.settings.auto_promote else None
        )
        wake = min((day.isoformat() for day in (None if board.gate else board.review_on, sweep) if day), default="")
        only_waits = not sitting.due or (sitting.gate is not None and len(sitting.due) == 1)  # For its review.
        finished = board.state in ("done", "cancelled") and only_waits and not (sitting.busy or board.faults)
        stamps = [*each.stamps[:-1], each.shown] if finished else []
        summary = archive.summarise(sitting.id, sitting.session, promotable=board.promotable, wake=wake, stamps=stamps)
        chamber.archive.put(summary)
        if finished:
            self._drop(sitting.id)
