"""The one loop. An event only says where to look: what is due is always worked out from the vault."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial

from council_daemon import files
from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.may_write import POLL_SECONDS, VaultState
from council_daemon.engine.publish.announcing import Announcer
from council_daemon.engine.publish.overview import Overview
from council_daemon.engine.publish.throttle import Throttle
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Clock, Served
from council_daemon.engine.session.actions import Actions
from council_daemon.engine.session.calls import Caller
from council_daemon.engine.session.open_sessions import OpenSessions
from council_daemon.engine.session.runner import Runner
from council_daemon.engine.stopping import Stop, wind_down
from council_daemon.engine.watch.changes import Changes
from council_daemon.engine.watch.indexer import Indexer
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, as_fault, not_waiting
from council_daemon.host import heap, heartbeat, ownership
from council_daemon.host.alerts import Alerts
from council_daemon.host.lock import vault_state_dir
from council_daemon.language import ENGLISH, _, catalogue, speaking
from council_daemon.models.call import Provider
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.providers.hosted import Hosted
from council_daemon.models.providers.roster import providers_for
from council_daemon.models.spend.ledger import Ledger
from council_daemon.reports import render
from council_daemon.roles import templates
from council_daemon.settings.places import cache_dir, state_dir
from council_daemon.settings.reloading import LiveSettings, needs_new_parts
from council_daemon.vault import setup
from council_daemon.vault.paths import Vault

log = logging.getLogger(__name__)

_NOTES_DELAY = 0.25
"""Seconds. The notes on the whole vault are slow to write after years of use, so a tick's call is sent first."""
_TRIM_DELAY = 5
"""Seconds from a piece of work until the memory that it used is given back."""
_HINT_LAG = 0.05
"""Seconds. A new folder's hint asks for a rescan, and the hints about what is arriving in it come just after."""
_RESCAN_IN_LOOKS = 4
"""The first rescan also sets up the watcher, and takes about this many times as long as the first look."""


class Loop:
    def __init__(
        self,
        vault: Vault,
        live: LiveSettings,
        stop: Stop,
        *,
        once: bool,
        take_over: bool,
        may_seed: bool,
        now: Clock,
        providers: Mapping[str, Provider],
    ) -> None:
        self._live, self._stop, self._once = live, stop, once
        self._built_from = settings = live.current
        self.outdated = asyncio.Event()
        """Set when the settings have changed so much that this loop must make way for a new one."""
        self._trouble: Fault | None = None
        """Why the last look at the vault broke off."""
        self._take_over, self._may_seed = take_over, may_seed

        files.make_folder(state_dir(), mode=0o700)
        state_folder = vault_state_dir(vault.root)
        ledger = Ledger(state_dir() / "ledger.sqlite", lambda: now().date())
        self._served = served = Served(vault, live, now, trust_cache=not ledger.is_new)
        self._schedule = schedule = Schedule(settings, served.today)
        self._workers = workers = Workers()
        self._alerts = alerts = Alerts(settings.notify, vault, state_folder, retry_seconds=settings.retry_seconds)
        self._state = state = VaultState(served, schedule, workers, alerts)
        index_file = cache_dir() / "index" / state_folder.name / "notes.sqlite"
        self._indexer = indexer = Indexer(index_file, workers, self._changed, once=once)

        self._providers = {**providers_for(settings, live.key, self._report), **providers}
        self._dispatcher = Dispatcher(settings, self._providers, ledger, self._show, wait_for_provider=not once)
        self._caller = caller = Caller(served, self._dispatcher, ledger, workers, once=once)
        announcer = Announcer(served, alerts)
        actions = Actions(served, workers, indexer, announcer, self._look_at)
        new_runner = partial(Runner, served, state, schedule, caller, actions)

        self._intake = intake = Intake(served, state, schedule, workers, self._changed, once=once)
        self._sessions = sessions = OpenSessions(served, state, caller, announcer, new_runner, self._changed)
        self._changes = Changes(served, state, schedule, workers, indexer, intake, sessions, self._changed)
        self._overview = Overview(served, caller, alerts, intake, sessions)
        self._notes = Throttle(self._publish, delay=_NOTES_DELAY)
        self._trimming = Throttle(heap.trim, delay=_TRIM_DELAY)
        self._head_start_ends = 0.0

    @property
    def has_entered(self) -> bool:
        return self._state.owner is not None

    async def run(self, on_ready: Callable[[], None], on_rest: Callable[[], object]) -> None:
        await self._start(on_ready)
        while True:
            self._schedule.begin_pass()
            self._follow_settings()
            if self._state.taken_over:
                raise self._state.taken_over
            if await self._take_in_changes():
                with self._going_on():
                    is_due = self._schedule.is_rescan_due(self._served.today) or self._changes.watcher.has_failed
                    if is_due and not self._work_goes_first:
                        await self._rescan()
                    await self._changes.follow_hints()
            if self._is_at_rest:
                on_rest()
                if self._once:
                    return await self._indexer.finish()
            await self._schedule.sleep(self._seconds_to_next_pass)

    async def _start(self, on_ready: Callable[[], None]) -> None:
        entered = await self._take_in_changes()
        if not self._once:
            await self._workers.run(self._warm)
        heartbeat.ready()
        on_ready()
        if entered and not self._once:
            with self._going_on():
                began = time.monotonic()
                await self._changes.look_at_all(in_haste=True)
                self._head_start_ends = time.monotonic() + _RESCAN_IN_LOOKS * (time.monotonic() - began)
                await self._changes.follow_hints()

    @property
    def _work_goes_first(self) -> bool:
        """Work that was waiting at the start gets as long to itself as the first rescan would take from it."""
        has_work = self._intake.busy or bool(self._schedule.due_sessions) or self._sessions.busy
        return has_work and time.monotonic() < self._head_start_ends

    def _warm(self) -> None:
        """Do the slow first-time work now, rather than between a tick and its first call."""
        templates.warm()
        render.warm()
        catalogue(self._built_from.language or ENGLISH)
        if isinstance(usual_provider := self._providers.get(self._built_from.provider), Hosted):
            usual_provider.warm()

    def _follow_settings(self) -> None:
        """Caps and privacy settings count from this moment. The rest may need a new loop."""
        live, before = self._live, self._live.current
        if not live.refresh():
            return
        if needs_new_parts(self._built_from, live.current):
            self._dispatcher.stop_sending()
            self.outdated.set()
        if live.current is not before:
            log.info("The settings have changed, and are in force.")
            self._schedule.rescan_now()
        self._dispatcher.start_over(live.current.monthly_cap)
        self._changed()

    async def _take_in_changes(self) -> bool:
        """Return whether work may go on. When the vault comes to rest after git, sync or a move, catch up with it."""
        state = self._state
        with self._going_on():
            self._changes.sort_hints()
        shut_out = state.is_shut_out
        if state.unsettled:
            return await self._catch_up(settled=True) if state.is_still else not shut_out
        return await self._catch_up(settled=False) if shut_out else True

    async def _catch_up(self, *, settled: bool) -> bool:
        """Return False if something still keeps the daemon out. `settled` says that a burst of changes has ended."""
        state = self._state
        await self._follow_council()
        await state.look_for_obstacle()
        if state.obstacle:
            return False
        if settled and state.is_still:  # More may have changed meanwhile.
            state.release()
        if not state.owner:
            self._enter()
        elif state.is_there():
            with self._going_on():
                self._changes.sort_hints()
                if settled:
                    await self._sessions.look_at_all()
                else:
                    self._sessions.look_at_open()
            self._changed()
        return True

    @not_waiting()
    def _enter(self) -> None:
        """Claim the vault, set it up if need be, and read its receipts."""
        served, vault = self._served, self._served.vault
        owner = ownership.claim(vault, take_over=self._take_over)
        served_before = vault.daemon_note.exists()
        setup.prepare(vault, may_seed=self._may_seed)
        has_receipts, self._state.owner = served.load_receipts(), owner
        if not served.receipts.knows_lines:
            served.history.note_first_look()
        if served.history.is_new:
            served.history.note_other_machine(vault)
        if served_before and not has_receipts:  # A request whose session was deleted would look new.
            log.warning("Requests.md is missing or damaged, and is rebuilt from the sessions that are still there.")
            self._intake.suspect_renames()
            served.history.release_absent(vault)

    async def _follow_council(self) -> None:
        with self._going_on() if self._state.owner else nullcontext():  # At the start, a fault stops the daemon.
            await self._state.follow_council()
        self._state.tell_if_gone(self._trouble)

    async def _rescan(self) -> None:
        """Events get lost, and days pass: look at everything."""
        if self._schedule.rescan_is_asked_for and not self._once:
            await asyncio.sleep(_HINT_LAG)
        self._schedule.begin_rescan(self._served.today)
        if self._state.is_still:
            await self._follow_council()
        if not self._state.is_there():
            return
        if not self._once and await self._workers.run(self._changes.watcher.check):
            self._indexer.events_were_lost()
        await self._changes.look_at_all()
        self._trimming.soon()
        if self._trouble:
            self._trouble = None
            self._changed()

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """A look at the vault that breaks off is named in `Daemon.md`, and tried again. The sessions go on."""
        try:
            with as_fault():
                yield
        except Fault as fault:
            self._trouble = Fault(
                _("The daemon could not look through the vault. %(cause)s", cause=fault.cause), fault.remedy
            )
            self._schedule.rescan_soon()
            self._notes.soon()

    @property
    def _is_at_rest(self) -> bool:
        state = self._state
        if state.waits_for_user or (self._state.missing and not state.unsettled):
            return True
        busy = self._sessions.busy or self._intake.busy
        return not (self._changes.are_waiting or state.obstacle or state.unsettled or busy)

    @property
    def _seconds_to_next_pass(self) -> float:
        state = self._state
        if self._work_goes_first:
            return POLL_SECONDS
        if state.obstacle:
            return max(self._built_from.retry_seconds if state.waits_for_user else 0, POLL_SECONDS)
        still_at = state.still_at if state.unsettled else None
        return self._schedule.seconds_until([still_at, None if self._state.missing else self._intake.next_look])

    # What the other parts call

    def _changed(self) -> None:
        self._follow_settings()  # Here too, so that the calls which a reply has just made due go under the new ones.
        self._schedule.wake()
        self._trimming.soon()
        if not self._served.all_known.is_set():
            return
        # A single pass that gets nowhere leaves no trace.
        if not self._once or self._caller.activity or (self._sessions.busy and self._sessions.has_progressed):
            self._notes.soon()

    def _look_at(self, session: str) -> None:
        self._sessions.look_at(session)
        self._schedule.wake()

    def _show(self) -> None:
        self._sessions.show_all()
        self._changed()

    def _report(self, activity: str) -> None:
        self._caller.activity = activity
        if activity:
            log.info("%s", activity)
        self._show()

    def _publish(self) -> None:
        state = self._state
        state.check_owner()
        if state.taken_over or not (self._served.all_known.is_set() or self._trouble) or not state.is_there():
            return
        if not (state.owner and state.may_write()) or (state.unsettled and state.owner.serving):
            self._schedule.wake()  # The notes are written when the vault has settled.
            return
        notices = [self._changes.watcher.notice, self._indexer.notice, self._trouble, *self._live.notices.values()]
        with speaking(self._built_from.language or ENGLISH):  # A session in another language may have asked for this.
            if not self._overview.publish(state.owner, notices):
                self._schedule.rescan_soon()

    # Stopping

    async def wound_down(self) -> None:
        await wind_down(self._dispatcher, self._stop, self.outdated, self._report)

    async def aclose(self) -> None:
        goes_on = self.outdated.is_set() and not self._stop.asked.is_set()  # In a new loop: no note says "stopped".
        if not (self._state.taken_over or goes_on):
            heartbeat.stopping()
        await self._intake.close()
        await self._sessions.close(publish=not (self._state.taken_over or goes_on))
        await self._indexer.close()
        await self._workers.close()
        if not goes_on:
            self._state.leave()
        self._caller.activity = ""
        self._notes.cancel()
        self._publish()
        self._changes.watcher.stop()
        await asyncio.gather(self._dispatcher.close(), self._alerts.close())
        self._notes.cancel()
        self._trimming.cancel()
        self._caller.ledger.close()
