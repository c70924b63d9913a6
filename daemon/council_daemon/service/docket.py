"""Every session in the vault: opening those that need attention, showing how each stands, shelving the finished."""

import asyncio
import datetime as dt
import logging
from dataclasses import dataclass, field
from functools import partial

from council_daemon.faults import Fault
from council_daemon.protocol.receipts import Receipt
from council_daemon.protocol.review import date_in_force
from council_daemon.protocol.steps import Call
from council_daemon.service import acts, archive
from council_daemon.service.chamber import Chamber
from council_daemon.service.sitting import Sitting
from council_daemon.service.surprises import explained
from council_daemon.service.throttle import Throttle
from council_daemon.vault import filing, gates, notes
from council_daemon.vault.daemon_note import Entry
from council_daemon.vault.status import Board, State, write_status

log = logging.getLogger(__name__)


@dataclass
class _Open:
    sitting: Sitting
    board: Throttle
    stamps: list[int] = field(default_factory=list)
    announced: object = None


class Docket:
    def __init__(self, chamber: Chamber) -> None:
        self._chamber = chamber
        self._open: dict[str, _Open] = {}
        self.troubles: dict[str, Entry] = {}

    @property
    def busy(self) -> bool:
        return any(each.sitting.busy for each in self._open.values())

    def sitting(self, id: str) -> Sitting | None:
        return self._open[id].sitting if id in self._open else None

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
        vault = self._chamber.vault
        folder = vault.sessions / id
        if folder.is_symlink() or not folder.is_dir():
            self._drop(id)
            self._chamber.archive.drop(id)
            return
        if id not in self._open:
            if self._is_copy(id):
                return
            board = Throttle(partial(self._publish, id))
            self._open[id] = _Open(Sitting(self._chamber, id, partial(self._changed, board)), board)
        each = self._open[id]
        each.stamps = archive.stamps(vault, id)  # Before reading, so that an edit meanwhile is not taken as seen.
        each.sitting.look()
        if each.sitting.session.has("request") and id not in self._chamber.archive.summaries:
            summary = archive.summarise(id, each.sitting.session, promotable=False, wake="", stamps=[])
            self._chamber.archive.put(summary)
            self._give_receipt(summary, each.sitting.session.request.session)

    def show_all(self) -> None:
        for each in self._open.values():
            each.board.soon()

    async def close(self, *, publish: bool) -> None:
        tasks = [task for each in self._open.values() for task in each.sitting.close()]
        await asyncio.gather(*tasks, return_exceptions=True)
        for each in list(self._open.values()):
            each.board.flush() if publish else each.board.cancel()

    def _changed(self, board: Throttle) -> None:
        board.soon()
        self._chamber.changed()

    def _drop(self, id: str) -> None:
        if each := self._open.pop(id, None):
            each.sitting.close()
            each.board.cancel()
        self.troubles.pop(id, None)
        self._chamber.changed()

    def _is_copy(self, id: str) -> bool:
        """A duplicated folder must not run, and pay, beside the original. A renamed one goes on."""
        vault = self._chamber.vault
        record = vault.sessions / id / "turns" / "request.md"
        try:
            original = notes.read(record, 32 * notes.MAX_NOTE_BYTES).text("slug")
        except (OSError, Fault):
            return False
        if not original or original == id or original not in vault.session_ids():
            return False
        fault = Fault(f"It is a copy of {original}, so it is not run.", "Delete it, or move it out of sessions.")
        self.troubles[id] = Entry(vault.relative(record), fault, label=id)
        self._chamber.changed()
        return True

    def _give_receipt(self, summary: archive.Summary, original_id: str = "") -> None:
        """`Requests.md` may be behind, after a crash or a sync, or lost."""
        if not self._chamber.receipts.of(original_id or summary.id):
            row = Receipt(summary.path, summary.hash, original_id or summary.id, summary.started, summary.origin)
            self._chamber.receipts.add(row)

    def _publish(self, id: str) -> None:
        each, chamber = self._open[id], self._chamber
        sitting = each.sitting
        self.troubles.pop(id, None)
        if not sitting.session.has("request"):
            self._report_unreadable(sitting)
            return
        try:
            with explained():
                board = _board(chamber, sitting)
                if board.state not in ("done", "cancelled"):
                    filing.steer(sitting.pages)
                write_status(sitting.pages, board)
                self._announce(each, board)
                self._summarise(each, board)
                faults = board.faults
        except Fault as fault:
            faults = (fault,)
        if faults and sitting.pages.folder.is_dir():
            status = sitting.pages.path("status")
            problem = sitting.session.request.problem
            self.troubles[id] = Entry(chamber.vault.relative(status), faults[0], label=problem)
            chamber.alerts.send("stuck", f"{id} {faults[0].cause}", problem, status)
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
            self._chamber.alerts.send("needs you", f"{pages.id} {note.name}", pages.session.request.problem, note)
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
        wake = min((day.isoformat() for day in (board.review_on, sweep) if day), default="")
        finished = board.state in ("done", "cancelled") and not (sitting.due or sitting.busy or board.faults)
        stamps = [*each.stamps[:-1], archive.stamps(chamber.vault, sitting.id)[-1]] if finished else []
        summary = archive.summarise(sitting.id, sitting.session, promotable=board.promotable, wake=wake, stamps=stamps)
        chamber.archive.put(summary)
        if finished:
            self._drop(sitting.id)


def _board(chamber: Chamber, sitting: Sitting) -> Board:
    session, pages, gate = sitting.session, sitting.pages, sitting.gate
    provider = session.request.provider
    working = sitting.in_flight or any(isinstance(step, Call) for step in sitting.due)
    hold = chamber.dispatcher.holds.get(provider) if working else None
    faults = [*filter(None, [sitting.halt]), *sitting.faults.values(), *(gates.strays(pages, gate) if gate else ())]

    state: State
    if session.has("cancel"):
        state = "cancelled"
    elif session.has("done"):
        state = "done"
    elif session.controls.pause or sitting.halt or (sitting.faults.keys() - {"ask-again"} and not sitting.in_flight):
        state = "paused"
    else:
        state = "waiting" if gate or hold else "running"
    return Board(
        state=state,
        request=acts.request_path(chamber, pages),
        gate=gate,
        thinking=tuple(call.member for call in sitting.in_flight if call.member and not hold),
        hold=hold,
        faults=tuple({str(fault): fault for fault in faults}.values()),
        activity=chamber.activity if provider == "local" else "",
        promotable=session.decided and not session.request.private and not session.has("promotion"),
        review_on=date_in_force(session),
    )
