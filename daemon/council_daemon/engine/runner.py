"""One session being run: read its records and controls, ask the protocol what is due, do that, record it, repeat.

Start-up, an edit, a reply, a missed event and recovery from a crash all take this one path.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from council_daemon.engine import actions, calls, request_edits
from council_daemon.engine.calls import Result
from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.throttle import HEAD_START
from council_daemon.faults import Fault, as_fault
from council_daemon.files import WriteFailed
from council_daemon.protocol.council import next_steps
from council_daemon.protocol.gates import Offered
from council_daemon.protocol.records import Close, Mark, Record, Shortfall
from council_daemon.protocol.session import Controls, Session
from council_daemon.protocol.steps import Act, Ask, Call, Decide, Step
from council_daemon.reports.render import dollars
from council_daemon.vault import controls
from council_daemon.vault.pages import Pages
from council_daemon.vault.records import Damaged, Turns

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 300
_LEAD = 0.015
"""Seconds for a wave's first call to be sent. The others wait for its reply to begin, and are composed meanwhile."""


class Runner:
    def __init__(self, deps: Dependencies, id: str, on_change: Callable[[], None]) -> None:
        self._deps, self.id, self._on_change = deps, id, on_change
        self.turns = Turns(deps.vault.sessions / id)
        self.session = Session({}, Controls(deps.today))
        self.due: list[Step] = []
        self.in_flight: dict[Call, asyncio.Task[None]] = {}
        self.halt: Fault | None = None
        """Why nothing may be done, until the user mends a note."""
        self.faults: dict[str, Fault] = {}
        """Why a step could not be done just now, by its name."""
        self.question_changed = False
        self.records_written = 0
        self._unsaved: list[tuple[Call, Result]] = []
        self._shelved: set[Call] = set()
        """Calls that `run --once` leaves for another time, because their provider is down."""
        self._timer: asyncio.TimerHandle | None = None
        self._paperwork_waits = False
        self._setbacks = 0

    @property
    def pages(self) -> Pages:
        return Pages(self._deps.vault, self.id, self.session)

    @property
    def busy(self) -> bool:
        return bool(self.in_flight) or self._paperwork_waits

    @property
    def gate(self) -> Offered | None:
        """The gate that is waiting for the user."""
        return next((self.session.get(step.offer_name, Offered) for step in self.due if isinstance(step, Ask)), None)

    def look(self) -> None:
        """Something in the session's folder may have changed."""
        self.faults, self.halt = {}, None
        known = len(self.turns.records)
        try:
            with as_fault():
                self.turns.refresh()
                self.session = Session(self.turns.records, replace(self.session.controls, today=self._deps.today))
                if self.session.has("request"):
                    if len(self.turns.records) > known:
                        self._restore_spend()
                    self._read_controls()
                    self._reread_request()
            self.halt = self.turns.damage
        except Fault as fault:
            self.halt = fault
        self._advance()
        self._deps.dispatcher.wake()

    def close(self) -> list[asyncio.Task[None]]:
        """Abandon the calls in flight, and return their tasks to be awaited."""
        if self._timer:
            self._timer.cancel()
        self._attempt("session", self._save_replies)
        tasks, self.in_flight = list(self.in_flight.values()), {}
        for task in tasks:
            task.cancel()
        return tasks

    def _read_controls(self) -> None:
        pages, verdict = self.pages, self.session.verdict
        wishes = controls.read_steer(pages.path("steer"), self.session.controls, ended=self.session.ended)
        if verdict:
            wishes, fault = controls.read_outcome(pages.path("outcome"), wishes, verdict.review_on)
            self.faults |= {"outcome": fault} if fault else {}
            swept = self._deps.settings.auto_promote and verdict.date < wishes.today
            wishes = replace(wishes, promote=wishes.promote or swept or pages.vault.decision(self.id).exists())
        self.session = Session(self.turns.records, wishes)

    def _reread_request(self) -> None:
        note = None if self.session.ended else request_edits.reread(self._deps, self.session.request)
        self.question_changed = note is not None and request_edits.asks_otherwise(note, self.session.request)
        if note:
            request_edits.refuse_if_more_guarded(note, self.session.request)

    def _restore_spend(self) -> None:
        by_month: defaultdict[str, float] = defaultdict(float)
        for record in self.session.records.values():
            by_month[f"{record.at:%Y-%m}"] += record.bill.cost_usd if record.bill else 0
        self._deps.ledger.restore(calls.account_name(self.session), by_month)

    def _advance(self) -> None:
        self._paperwork_waits = False
        if not self._attempt("session", self._do_what_is_due):
            self.due = []
        if self._paperwork_waits:
            self._advance_later(HEAD_START, self._advance)
        elif self.faults.keys() - {"outcome"}:
            self._setbacks += 1
            pause = self._deps.settings.retry_seconds * 2 ** min(self._setbacks, 20)
            self._advance_later(min(pause, _LONGEST_PAUSE), partial(self._deps.look_at, self.id))
        else:
            self._setbacks = 0
        self._on_change()

    def _do_what_is_due(self) -> bool:
        self._save_replies()
        launched = False
        while True:
            self.due = self._next_steps()
            launched |= self._launch_calls()
            others = [step for step in self.due if not isinstance(step, Call) and step.name not in self.faults]
            now = [step for step in others if not (launched and isinstance(step, Act) and step.paperwork)]
            self._paperwork_waits = len(now) < len(others)
            if not any(self._attempt(step.name, partial(self._perform, step)) for step in now):
                return True

    def _save_replies(self) -> bool:
        """A reply that is paid for stays in memory until the disk takes it, and meanwhile nothing is bought."""
        while self._unsaved:
            call, result = self._unsaved[0]
            try:
                with as_fault():
                    self._record(result)
            except (WriteFailed, Damaged):
                raise
            except Fault as fault:  # The reply is at fault, not the disk. Unrecorded, each start would buy it again.
                self._record(calls.failed(call, fault, result.bill))
            self._unsaved.pop(0)
        return True

    def _next_steps(self) -> list[Step]:
        if not self.session.has("request"):
            return []
        if not self.halt:
            return next_steps(self.session)
        # With a record missing, the protocol would buy it again. Only the ways out are open.
        paused = Session(self.session.records, replace(self.session.controls, pause=True, promote=False))
        return next_steps(paused)

    def _launch_calls(self) -> bool:
        """Return whether there were any."""
        launched = False
        for step in self.due:
            if isinstance(step, Call) and self._may_call(step):
                launched |= self._attempt(step.name, partial(self._launch, step, after=_LEAD if launched else 0))
        return launched

    def _may_call(self, call: Call) -> bool:
        return call not in self.in_flight and call not in self._shelved and call.name not in self.faults

    def _launch(self, call: Call, *, after: float) -> bool:
        self.turns.check_room(call.name)
        self.in_flight[call] = asyncio.create_task(self._call(call, after))
        return True

    def _perform(self, step: Ask | Decide | Act) -> bool:
        """Return whether it left a record."""
        match step:
            case Decide(data=Close()) if any(call.task == "turn" for call in self.in_flight):
                return False  # Turns already sent are paid for. If they complete the round, it counts.
            case Decide():
                result: Result | None = Result(step.name, step.data)
            case Act():
                result = actions.perform(self._deps, self.pages, step)
            case Ask():
                result = actions.hear(self._deps, self.pages, step)
        if result:
            self._record(result)
            if result.step == "verdict":
                self._read_controls()
        return result is not None

    async def _call(self, call: Call, after: float) -> None:
        deps = self._deps
        await asyncio.sleep(after)
        try:
            with as_fault():
                result = await calls.make(deps, self.session, call, lambda: call in self.due)
        except Fault as fault:
            self.faults[call.name] = fault
        else:
            unanswered = isinstance(result.data, Mark)
            if result.bill or not unanswered:
                self._unsaved.append((call, result))
            if unanswered and not deps.wait_for_provider and self.session.request.provider in deps.dispatcher.holds:
                self._shelved.add(call)
        del self.in_flight[call]
        self._advance()

    def _record(self, result: Result) -> None:
        session = self.session
        series = "budget" if isinstance(result.data, Shortfall) else "unanswered"
        step = result.step or f"{series}-{len(session.series(series, type(result.data))) + 1}"
        record = Record(step, result.data, self._deps.now(), self.turns.last, result.bill, result.notices)
        self.turns.write(record, self.pages)
        self.session = Session(self.turns.records, session.controls)
        self.records_written += 1
        cost = f" ({dollars(record.bill.cost_usd)})" if record.bill and record.bill.cost_usd else ""
        log.info("%s: %s%s", self.id, step, cost)

    def _attempt(self, name: str, action: Callable[[], bool]) -> bool:
        """A fault stops only the step that met it."""
        try:
            with as_fault():
                self.faults.pop(name, None)
                return action()
        except Fault as fault:
            self.faults[name] = fault
            return False

    def _advance_later(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, action)
