"""The one loop. An event only says where to look: what is due is always worked out from the vault."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from council_daemon.engine import assembly
from council_daemon.engine.dependencies import Clock
from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.publish.overview import Overview
from council_daemon.engine.publish.throttle import Throttle
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.session.open_sessions import OpenSessions
from council_daemon.engine.stopping import Stop, wind_down
from council_daemon.engine.watch.changes import Changes
from council_daemon.engine.watch.obstacles import Obstacles
from council_daemon.engine.watch.presence import Presence
from council_daemon.engine.watch.stillness import POLL_SECONDS
from council_daemon.faults import Fault, as_fault
from council_daemon.host import heartbeat
from council_daemon.host.git import Git
from council_daemon.models.call import Provider
from council_daemon.models.providers.roster import providers_for
from council_daemon.settings.reloading import LiveSettings, needs_new_parts
from council_daemon.vault.paths import Vault

log = logging.getLogger(__name__)

_NOTES_DELAY = 0.25
"""Seconds. The notes on the whole vault are slow to write after years of use, so a tick's call is sent first."""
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

        git = Git(vault.root)
        self._providers = {**providers_for(settings, live.key, self._report), **providers}
        self._deps = deps = assembly.assemble(
            vault,
            settings,
            self._providers,
            git,
            once=once,
            now=now,
            look_at=self._look_at,
            changed=self._changed,
            holds_changed=self._show,
        )
        self._schedule = Schedule(settings, deps.today)
        self._intake, self._sessions = Intake(deps), OpenSessions(deps)
        self._presence = Presence(deps, self._schedule, self._intake, take_over=take_over, may_seed=may_seed)
        self._changes = Changes(deps, self._schedule, self._presence, self._intake, self._sessions)
        self._obstacles = Obstacles(deps, git)
        self._overview = Overview(deps, self._intake, self._sessions)
        self._notes = Throttle(self._publish, delay=_NOTES_DELAY)
        self._head_start_ends = 0.0

    @property
    def has_entered(self) -> bool:
        return self._presence.owner is not None

    async def run(self, on_ready: Callable[[], None], on_rest: Callable[[], object]) -> None:
        await self._start(on_ready)
        while True:
            self._schedule.begin_pass()
            self._follow_settings()
            if self._presence.taken_over:
                raise self._presence.taken_over
            if await self._may_work():
                with self._going_on():
                    is_due = self._schedule.is_rescan_due(self._deps.today) or self._changes.watcher.has_failed
                    if is_due and not self._work_goes_first:
                        await self._rescan()
                    await self._changes.follow_hints()
            if self._is_at_rest:
                on_rest()
                if self._once:
                    return await self._deps.indexer.finish()
            await self._schedule.sleep(self._seconds_to_next_pass)

    async def _start(self, on_ready: Callable[[], None]) -> None:
        entered = await self._may_work()
        if not self._once:
            await self._deps.workers.run(assembly.warm, self._providers.get(self._built_from.provider))
        heartbeat.ready()
        on_ready()
        if entered and not self._once:
            with self._going_on():
                began = time.monotonic()
                await self._changes.look_at_all(served_too=False)
                self._head_start_ends = time.monotonic() + _RESCAN_IN_LOOKS * (time.monotonic() - began)
                await self._changes.follow_hints()

    @property
    def _work_goes_first(self) -> bool:
        """Work that was waiting at the start gets as long to itself as the first rescan would take from it."""
        return time.monotonic() < self._head_start_ends and (self._sessions.busy or self._intake.busy)

    def _follow_settings(self) -> None:
        """Caps and privacy settings count from this moment. The rest may need a new loop."""
        deps, live = self._deps, self._live
        if not live.refresh():
            return
        if needs_new_parts(self._built_from, live.current):
            deps.dispatcher.stop_sending()
            self.outdated.set()
        if live.current is not deps.settings:
            log.info("The settings have changed, and are in force.")
            deps.settings = live.current
            self._schedule.rescan_now()
        deps.dispatcher.start_over(deps.settings.monthly_cap)
        self._changed()

    async def _may_work(self) -> bool:
        """Take in what has changed. When the vault comes to rest after git, sync or a move, catch up with it."""
        stillness = self._deps.stillness
        with self._going_on():
            self._changes.sort_hints()
        halted = stillness.holds() or not self._presence.owner
        if stillness.unsettled:
            return await self._catch_up(settled=True) if stillness.is_still else not halted
        return await self._catch_up(settled=False) if halted else True

    async def _catch_up(self, *, settled: bool) -> bool:
        """Return False if something still keeps the daemon out. `settled` says that a burst of changes has ended."""
        stillness, presence = self._deps.stillness, self._presence
        await self._follow_council()
        stillness.halted = bool(await self._obstacles.look(first=not presence.owner))
        if stillness.halted:
            return False
        if settled and stillness.is_still:  # More may have changed meanwhile.
            self._changes.add_sessions(stillness.release() - {""})
        if not presence.owner:
            presence.enter()
        elif presence.is_there():
            with self._going_on():
                self._changes.sort_hints()
                if settled:
                    await self._sessions.look_at_all()
                else:
                    self._sessions.look_at_open()
            self._changed()
        return True

    async def _follow_council(self) -> None:
        with self._going_on() if self._presence.owner else nullcontext():  # At the start, a fault stops the daemon.
            await self._presence.follow_council()
        self._presence.tell_if_gone(self._trouble)

    async def _rescan(self) -> None:
        """Events get lost, and days pass: look at everything."""
        deps = self._deps
        if self._schedule.rescan_is_asked_for and not self._once:
            await asyncio.sleep(_HINT_LAG)
        self._schedule.begin_rescan(deps.today)
        if deps.stillness.is_still:
            await self._follow_council()
        if not self._presence.is_there():
            return
        if not self._once and await deps.workers.run(self._changes.watcher.check):
            deps.indexer.events_were_lost()
        await self._changes.look_at_all(served_too=True)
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
            self._trouble = Fault(f"The daemon could not look through the vault. {fault.cause}", fault.remedy)
            self._schedule.rescan_soon()
            self._notes.soon()

    @property
    def _is_at_rest(self) -> bool:
        stillness = self._deps.stillness
        if self._obstacles.waits_for_user or (self._presence.missing and not stillness.unsettled):
            return True
        busy = self._sessions.busy or self._intake.busy
        return not (self._changes.are_waiting or stillness.halted or stillness.unsettled or busy)

    @property
    def _seconds_to_next_pass(self) -> float:
        stillness = self._deps.stillness
        if self._work_goes_first:
            return POLL_SECONDS
        if stillness.halted:
            return self._built_from.retry_seconds if self._obstacles.waits_for_user else POLL_SECONDS
        still_at = stillness.still_at if stillness.unsettled else None
        return self._schedule.seconds_until([still_at, None if self._presence.missing else self._intake.next_look])

    # What the other parts call

    def _look_at(self, id: str) -> None:
        self._changes.add_sessions([id])
        self._schedule.wake()

    def _changed(self) -> None:
        self._follow_settings()  # Here too, so that the calls which a reply has just made due go under the new ones.
        self._schedule.wake()
        if not self._deps.accounts_known.is_set():
            return
        # A single pass that gets nowhere leaves no trace.
        if not self._once or self._deps.activity or (self._sessions.busy and self._sessions.has_progressed):
            self._notes.soon()

    def _show(self) -> None:
        self._sessions.show_all()
        self._changed()

    def _report(self, activity: str) -> None:
        self._deps.activity = activity
        if activity:
            log.info("%s", activity)
        self._show()

    def _publish(self) -> None:
        deps, presence = self._deps, self._presence
        presence.check_owner()
        if presence.taken_over or not (deps.accounts_known.is_set() or self._trouble) or not presence.is_there():
            return
        if not presence.owner or deps.stillness.holds() or (deps.stillness.unsettled and presence.owner.serving):
            self._schedule.wake()  # The notes are written when the vault has settled.
            return
        notices = [self._changes.watcher.notice, deps.indexer.notice, self._trouble, *self._live.notices.values()]
        if not self._overview.publish(presence.owner, notices):
            self._schedule.rescan_soon()

    # Stopping

    async def wound_down(self) -> None:
        await wind_down(self._deps.dispatcher, self._stop, self.outdated, self._report)

    async def aclose(self) -> None:
        deps = self._deps
        goes_on = self.outdated.is_set() and not self._stop.asked.is_set()  # In a new loop: no note says "stopped".
        if not (self._presence.taken_over or goes_on):
            heartbeat.stopping()
        await self._intake.close()
        await self._sessions.close(publish=not (self._presence.taken_over or goes_on))
        await deps.indexer.close()
        await deps.workers.close()
        if not goes_on:
            self._presence.leave()
        deps.activity = ""
        self._notes.cancel()
        self._publish()
        self._changes.watcher.stop()
        await asyncio.gather(deps.dispatcher.close(), deps.alerts.close())
        self._notes.cancel()
        deps.ledger.close()
