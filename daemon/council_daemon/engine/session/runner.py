"""One session being run: read its records and controls, ask the protocol what is due, do that, record it, repeat.

Start-up, an edit, a reply, a missed event and recovery from a crash all take this one path.
Each step is a task, so the loop never waits for one. Calls run together, and the other steps one at a time.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from council_daemon.engine.intake import request_edits
from council_daemon.engine.may_write import VaultState
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Served
from council_daemon.engine.session import calls
from council_daemon.engine.session.actions import Actions
from council_daemon.engine.session.results import NextIn, Result
from council_daemon.faults import Fault, Postponed, as_fault
from council_daemon.files import WriteFailed
from council_daemon.language import _, later, speaking
from council_daemon.protocol.council import next_steps
from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Bill, Close, Mark, Record
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.protocol.records.steps import Act, Ask, Call, Decide, Step
from council_daemon.reports.render import dollars
from council_daemon.vault.session import controls, sessions, steps
from council_daemon.vault.session.records import Damaged, RecordFolder
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.session.talk import read_inbox

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 300
_CUT_OFF = later("Calls were cut off by a stop or a crash. A call whose bill never came is counted at an estimate.")


class Runner:
    def __init__(
        self,
        served: Served,
        state: VaultState,
        schedule: Schedule,
        caller: calls.Caller,
        actions: Actions,
        id: str,
        on_change: Callable[[str], None],
    ) -> None:
        """`on_change` is called with the session's id."""
        self.id, self._served, self._state, self._schedule = id, served, state, schedule
        self._caller, self._actions, self._on_change = caller, actions, on_change
        self.records = RecordFolder(served.vault.session_folders.of(id))
        self.session = Session({}, Controls(served.today))
        self.due: list[Step] = []
        self.halt: Fault | None = None
        """Why nothing may be done, until the user mends a note."""
        self.faults: dict[str, Fault] = {}
        """Why a step could not be done just now, by its name."""
        self.question_changed = False
        self._named_language: str | None = None
        self.records_written = 0
        self.closed = False
        self.folder_is_gone = False
        """Its folder has gone. The replies that come meanwhile are kept, in case it was only moved."""
        self._running: dict[asyncio.Task[None], Step] = {}
        self._unsaved: list[tuple[Step, Result]] = []
        self._read_gates: set[str] = set()
        """Gates that need not be read again until something in the folder changes."""
        self._shelved: set[Call] = set()
        """Calls that `run --once` leaves for another time, because their provider is down."""
        self._timer: asyncio.TimerHandle | None = None
        self._setbacks = 0
        self._settings = served.settings
        """The settings at the last look. If they have changed since, no call is sent until the next."""

    @property
    def stored(self) -> StoredSession:
        return StoredSession(self._served.vault, self.id, self.session)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def in_flight(self) -> list[Call]:
        """The calls that have begun and not ended."""
        return [step for step in self._running.values() if isinstance(step, Call)]

    @property
    def is_reading_or_filing(self) -> bool:
        return len(self._running) > len(self.in_flight)

    @property
    def gate(self) -> Offered | None:
        """The gate that is waiting for the user."""
        return next((self.session.get(step.offer_name, Offered) for step in self.due if isinstance(step, Ask)), None)

    def may_write(self) -> bool:
        """Ask the vault's state, which may not have heard yet that this session's records are being moved."""
        if self.folder_is_gone:
            return False
        if self._state.may_write(self.id) and self.records.is_leaving:  # The watcher may take a second to say so.
            self._state.unsettle([self.id])
        return self._state.may_write(self.id)

    def look(self) -> None:
        """Something in the session's folder may have changed, and the folder may have moved."""
        self.faults, self.halt, self._read_gates = {}, None, set()
        known, self._settings = len(self.records.records), self._served.settings
        try:
            with as_fault(), speaking(self.session.language):
                if self.records.session_folder != self.stored.folder:
                    self.records.move_to(self.stored.folder)
                self.records.refresh()
                self.session = Session(self.records.unbroken, replace(self.session.controls, today=self._served.today))
            with as_fault(), speaking(self.session.language):  # At the first look, it is only now known.
                if self.session.has("request"):
                    if len(self.records.records) > known:
                        self._restore_spend()
                    self._read_controls()
                    self._reread_request()
                self.halt = self.records.damage or (
                    self._served.history.setback(self.stored) if self.session.has("request") else None
                )
        except Fault as fault:
            self.halt = fault
        self._advance()
        self._caller.dispatcher.wake()

    def close(self) -> list[asyncio.Task[None]]:
        """Abandon the steps that are under way, and return their tasks to be awaited."""
        self.closed = True
        if self._timer:
            self._timer.cancel()
        self._attempt("session", self._save_results)
        tasks, self._running = list(self._running), {}
        for task in tasks:
            task.cancel()
        return tasks

    def record_abandoned(self) -> None:
        """Once the tasks from `close` have ended, put what their calls were charged on record."""
        if self.may_write():
            self._attempt("session", self._record_lost_spend)

    def _read_controls(self) -> None:
        stored, verdict = self.stored, self.session.verdict
        history, name = self._served.history, self.session.request.session
        before = replace(self.session.controls, pause=history.was_paused(name))
        wishes = controls.read_steer(stored.path("steer"), before, ended=self.session.ended, heard=self.session.facts)
        history.note_pause(name, paused=wishes.pause)
        if verdict:
            wishes, fault = controls.read_outcome(
                stored.path("outcome"), wishes, verdict.review_on, self.session.tripwires
            )
            self.faults |= {"outcome": fault} if fault else {}
            wishes, fault = steps.read(stored, wishes)
            self.faults |= {"outcome": fault} if fault else {}
            swept = self._served.settings.auto_promote and verdict.date < wishes.today
            wishes = replace(wishes, promote=wishes.promote or swept or stored.vault.decision(self.id).exists())
        gone = sessions.missing(stored.vault, self.session.replaced_by)
        self.session = Session(self.records.unbroken, replace(wishes, inbox=read_inbox(stored), gone=gone))

    def _reread_request(self) -> None:
        note = None if self.session.ended else request_edits.reread(self._served, self.session.request)
        self.question_changed = note is not None and request_edits.asks_otherwise(
            self._served, note, self.session.request
        )
        self._named_language = request_edits.language_now(self._served, note) if note else None
        if note:
            request_edits.refuse_if_more_guarded(note, self.session.request)
        if not self.session.ended:
            request_edits.refuse_if_excluded(self._served, self.session)
            self._served.access(self.session.request).check_own(self.session)

    def _restore_spend(self) -> None:
        by_month: defaultdict[str, float] = defaultdict(float)
        for record in self.session.records.values():
            by_month[f"{record.at:%Y-%m}"] += record.bill.cost_usd if record.bill else 0
        self._caller.ledger.settle_orphans(calls.account_name(self.session))
        self._caller.ledger.restore(calls.account_name(self.session), by_month)

    def _record_lost_spend(self) -> None:
        """The ledger knows of calls that ended without a record. Without one, the notes would show less than it."""
        if self.halt or self.in_flight or self._unsaved or not self.session.has("request"):
            return
        if usd := self._caller.ledger.unrecorded(calls.account_name(self.session), self.session.cost_usd):
            self._record(Result(NextIn("unanswered"), Mark(detail=_(_CUT_OFF)), Bill(model="", cost_usd=usd)))

    def _change_language(self) -> None:
        """Not after the verdict: the figures in its worksheet are read back as they were written."""
        language, session = self._named_language, self.session
        if language and language != session.language and not (self.halt or session.verdict or session.ended):
            self._record(Result(NextIn("language"), Mark(detail=language)))

    def _advance(self) -> None:
        if not self.may_write():  # The loop looks again when that ends.
            self.due = []
            return
        if not (self._attempt("session", self._change_language) and self._attempt("session", self._begin_what_is_due)):
            self.due = []
        if self._timer:
            self._timer.cancel()
        if self.faults.keys() - {"outcome"}:
            self._setbacks += not self.is_reading_or_filing
            pause = min(self._served.settings.retry_seconds * 2 ** min(self._setbacks, 20), _LONGEST_PAUSE)
            self._timer = asyncio.get_running_loop().call_later(pause, self._schedule.look_at, self.id)
        elif not self.is_reading_or_filing:  # The step that is under way may be the one that keeps failing.
            self._setbacks = 0
        self._on_change(self.id)

    def _begin_what_is_due(self) -> None:
        self._save_results()
        self._record_lost_spend()
        self.due = self._next_steps()
        for step in self.due:
            if self._may_begin(step):
                self._attempt(step.name, partial(self._begin, step))

    def _save_results(self) -> None:
        """A reply that is paid for stays in memory until the disk takes it, and meanwhile nothing is bought."""
        while self._unsaved:
            step, result = self._unsaved[0]
            try:
                with as_fault():
                    self._record(result)
            except Fault as fault:
                if not isinstance(step, Call):  # It cost nothing, and can be done again.
                    self.faults[step.name] = fault
                elif isinstance(fault, WriteFailed | Damaged | Postponed):
                    raise
                else:  # The reply is at fault, not the disk. Unrecorded, each start would buy it again.
                    self._record(calls.failed(step, fault, result.bill))
            self._unsaved.pop(0)

    def _next_steps(self) -> list[Step]:
        if not self.session.has("request"):
            return []
        if not self.halt:
            return next_steps(self.session)
        # With a record missing, the protocol would buy it again. Only the ways out are open.
        cancel = self.session.controls.cancel and step_names.FILED_OUTCOME not in self.records.records
        ways_out = replace(self.session.controls, pause=True, promote=False, cancel=cancel)
        return next_steps(Session(self.session.records, ways_out))

    def _may_begin(self, step: Step) -> bool:
        if step.name in self.faults:
            return False
        match step:
            case Call():
                may_send = self._caller.dispatcher.is_sending and self._settings is self._served.settings
                return may_send and step not in self.in_flight and step not in self._shelved
            case Decide(data=Close()) if any(call.task == "turn" for call in self.in_flight):
                return False  # Turns already sent are paid for. If they complete the round, it counts.
            case Ask(waits=True) if step.name in self._read_gates:
                return False
        return not self.is_reading_or_filing

    def _begin(self, step: Step) -> None:
        if isinstance(step, Call):
            self.records.check_room(step.name)
        elif isinstance(step, Ask) and self.session.has(step.offer_name):
            self._read_gates.add(step.name)
        self._running[asyncio.create_task(self._run(step))] = step

    async def _run(self, step: Step) -> None:
        try:
            with as_fault():
                if result := await self._perform(step):
                    self._unsaved.append((step, result))
        except Fault as fault:
            self.faults[step.name] = fault
        self._running = {task: other for task, other in self._running.items() if other is not step}
        self._advance()

    async def _perform(self, step: Step) -> Result | None:
        """What is to be recorded, if anything."""
        match step:
            case Call():
                return await self._call(step)
            case Ask():
                return await self._actions.ask(self.stored, step)
            case Act():
                return await self._actions.perform(self.stored, step)
            case Decide():
                return Result(step.name, step.data)

    async def _call(self, call: Call) -> Result | None:
        served, caller = self._served, self._caller
        vendors, settings = self.session.vendors, self._settings

        def wanted() -> bool:
            """If the user gives up a vendor or edits the settings, a call that is not yet sent is composed anew."""
            return call in self.due and self.session.vendors == vendors and served.settings is settings

        result = await caller.make(self.session, call, wanted)
        unanswered = isinstance(result.data, Mark)
        if unanswered and not caller.waits_for_provider and caller.hold_on(self.session, call):
            self._shelved.add(call)
        return result if result.bill or not unanswered else None

    def _record(self, result: Result) -> None:
        session = self.session
        step = session.next_in(result.step.series) if isinstance(result.step, NextIn) else result.step
        record = Record(
            step, result.data, self._served.now(), self.records.last, result.bill, result.notices, result.borrowed
        )
        self.records.write(record, self.stored)
        self.session = Session(self.records.unbroken, session.controls)
        self.records_written += 1
        if result.bill and not self.halt:  # Now, since a move may leave the record behind before the status is written.
            self._served.history.note(self.session)
        if result.bill:
            with suppress(WriteFailed):  # The record is what counts. The next reservation reports the ledger's fault.
                self._caller.ledger.note_recorded(calls.account_name(session), result.bill.cost_usd)
        if session.has("request") and self.session.vendors != session.vendors:
            self._shelved.clear()
            self._caller.dispatcher.wake()
        cost = f" ({dollars(record.bill.cost_usd)})" if record.bill and record.bill.cost_usd else ""
        log.info("%s: %s%s", self.id, step, cost)
        if self.session.verdict and step_names.parse(step).family in ("verdict", "filed"):  # A note with controls.
            self._read_controls()

    def _attempt(self, name: str, action: Callable[[], None]) -> bool:
        """Return whether it went well. A fault stops only the step that met it."""
        try:
            with speaking(self.session.language), as_fault():  # The steps that it begins keep the language.
                self.faults.pop(name, None)
                action()
        except Fault as fault:
            self.faults[name] = fault
            return False
        return True
