"""The one loop. An event only says where to look: what is due is always worked out from the vault."""

import asyncio
import logging
import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from council_daemon import files
from council_daemon.engine import hints, presence
from council_daemon.engine.dependencies import Clock, Dependencies, local_time
from council_daemon.engine.history import History
from council_daemon.engine.indexer import Indexer
from council_daemon.engine.intake import Intake
from council_daemon.engine.obstacles import Obstacles
from council_daemon.engine.open_sessions import OpenSessions
from council_daemon.engine.overview import Overview
from council_daemon.engine.pauses import Pauses
from council_daemon.engine.stillness import POLL_SECONDS, Stillness
from council_daemon.engine.stopping import Stop, until, wind_down
from council_daemon.engine.summaries import Summaries
from council_daemon.engine.throttle import Throttle
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, as_fault
from council_daemon.host import heartbeat, ownership
from council_daemon.host.alerts import Alerts
from council_daemon.host.git import Git
from council_daemon.host.lock import serve_alone, vault_state_dir
from council_daemon.host.watcher import Watcher
from council_daemon.models.call import Provider
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.providers.claude import Claude
from council_daemon.models.providers.embedded import Embedded
from council_daemon.models.providers.local_server import LocalServer
from council_daemon.models.providers.roster import hosted_provider
from council_daemon.models.spend.ledger import Ledger
from council_daemon.protocol.receipts import Receipts
from council_daemon.reports import render
from council_daemon.reports.daemon import Owner
from council_daemon.roles import templates
from council_daemon.settings import Settings
from council_daemon.settings.places import cache_dir, state_dir
from council_daemon.settings.reloading import LiveSettings, needs_new_parts
from council_daemon.vault.council_folder import find_council
from council_daemon.vault.paths import Vault
from council_daemon.vault.receipts import read_receipts
from council_daemon.vault.scan import Scan

log = logging.getLogger(__name__)

_BATCH, _BREATH = 10, 0.005
"""A rescan checks this many served requests, and then rests this many seconds, so that a tick never waits for it."""
_PULSE = 10
"""In units of `retry_seconds`: how often to check on the watcher, a vault in trouble, or the machine that serves."""


async def serve(
    vault: Vault,
    settings: Settings,
    *,
    once: bool = False,
    take_over: bool = False,
    now: Clock = local_time,
    providers: Mapping[str, Provider] | None = None,
    on_ready: Callable[[], None] = lambda: None,
    on_rest: Callable[[], object] = lambda: None,
    stop: Stop | None = None,
    reload: Callable[[], Settings] | None = None,
) -> None:
    """Serve a vault until it is stopped or cancelled. `on_rest` is called whenever nothing is under way or due.

    With `once` it returns at the first rest. It then watches nothing, and waits for no provider and no typist.
    `reload` is called for new settings whenever their file changes.
    """
    stop, live = stop or Stop(), LiveSettings(settings, reload)
    with serve_alone(vault.root):
        while not stop.asked.is_set():
            live.refresh()
            try:
                daemon = _Daemon(vault, live, once, take_over, now, providers, stop)
                async with aclosing(daemon), until(daemon.wound_down()):
                    await daemon.run(on_ready, on_rest)
                if not daemon.outdated.is_set():
                    return
                take_over, on_ready = False, lambda: None
            except ownership.ServedElsewhere as elsewhere:
                if once:
                    raise
                take_over = False
                heartbeat.ready()
                async with until(stop.asked.wait()):
                    await ownership.stand_by(vault, elsewhere, _PULSE * settings.retry_seconds)


class _Daemon:
    def __init__(
        self,
        vault: Vault,
        live: LiveSettings,
        once: bool,
        take_over: bool,
        now: Clock,
        providers: Mapping[str, Provider] | None,
        stop: Stop,
    ) -> None:
        settings, self._live, self._stop = live.current, live, stop
        self.outdated = asyncio.Event()
        """Set when the settings have changed so much that this daemon must make way for a new one."""
        self._settings, self._once = settings, once
        self._take_over = take_over
        self._owner: Owner | None = None
        """None until the daemon has entered the vault."""
        self._deposed: Fault | None = None

        self._loop = asyncio.get_running_loop()
        self._hints: deque[Path] = deque()
        self._due_sessions: set[str] = set()
        self._due_places: set[Path] = set()
        self._wake = asyncio.Event()
        self._pulse = _PULSE * settings.retry_seconds
        self._next_rescan = 0.0
        self._scanned_on = now().date()
        self._missing: Fault | None = None
        self._told_missing = False
        self._trouble: Fault | None = None
        """Why the last look at the vault broke off."""
        self._watcher = Watcher(vault.root, self._hint, polling=settings.polling)
        self._notes = Throttle(self._publish)

        self._claude = Claude(settings, partial(live.key, "claude"))
        hosted = {name: hosted_provider(vendor, settings, live.key) for name, vendor in settings.vendors.items()}
        local = LocalServer(settings) if settings.local_url else Embedded(settings, self._report)
        files.make_folder(state_dir(), mode=0o700)
        state = vault_state_dir(vault.root)
        ledger = Ledger(state_dir() / "ledger.sqlite", lambda: now().date())
        key = f"{version('council-daemon')} {settings.auto_promote}"
        git = Git(vault.root)
        workers = Workers()
        self._deps = Dependencies(
            vault=vault,
            settings=settings,
            now=now,
            wait_for_provider=not once,
            ledger=ledger,
            dispatcher=Dispatcher(
                settings,
                providers or hosted | {"claude": self._claude, "local": local},
                ledger,
                self._show,
                wait_for_provider=not once,
            ),
            alerts=Alerts(settings.notify, vault, state, retry_seconds=settings.retry_seconds),
            summaries=Summaries(state / "sessions.json", key, trusted=not ledger.is_new),
            receipts=Receipts(),
            pauses=Pauses(state),
            workers=workers,
            indexer=Indexer(cache_dir() / "index" / state.name / "notes.sqlite", workers, self._changed, once=once),
            history=History(state / "history.json"),
            stillness=Stillness(git),
            look_at=self._look_at,
            changed=self._changed,
        )
        self._intake = Intake(self._deps)
        self._sessions = OpenSessions(self._deps)
        self._overview = Overview(self._deps, self._intake, self._sessions)
        self._obstacles = Obstacles(self._deps, git)

    @property
    def _vault(self) -> Vault:
        return self._deps.vault

    async def run(self, on_ready: Callable[[], None], on_rest: Callable[[], object]) -> None:
        entered = await self._may_work()
        if not self._once:
            await self._deps.workers.run(self._warm)
        heartbeat.ready()
        on_ready()
        if (
            entered and not self._once
        ):  # The rescan sets up the watcher, which is slow in a large vault. Work goes first.
            with self._going_on():
                await self._look_at_all(served_too=False)
                await self._follow_hints()
        while True:
            self._wake.clear()
            self._follow_settings()
            if self._deposed:
                raise self._deposed
            if await self._may_work():
                with self._going_on():
                    if self._is_rescan_due():
                        await self._rescan()
                    await self._follow_hints()
            if self._is_at_rest:
                on_rest()
                if self._once:
                    return await self._deps.indexer.finish()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._seconds_to_next_look):
                    await self._wake.wait()

    @property
    def _is_at_rest(self) -> bool:
        stillness = self._deps.stillness
        if self._obstacles.waits_for_user or (self._missing and not stillness.unsettled):
            return True
        due = self._hints or self._due_sessions or self._due_places or not self._next_rescan
        return not (due or stillness.halted or stillness.unsettled or self._sessions.busy or self._intake.busy)

    @property
    def _seconds_to_next_look(self) -> float:
        stillness = self._deps.stillness
        if stillness.halted:
            return self._settings.retry_seconds if self._obstacles.waits_for_user else POLL_SECONDS
        moments = [
            self._next_rescan,
            stillness.still_at if stillness.unsettled else None,
            None if self._missing else self._intake.next_look,
        ]
        return min(min(moment for moment in moments if moment is not None) - time.monotonic(), self._pulse)

    async def _may_work(self) -> bool:
        """Take in what has changed. When the vault comes to rest after git, sync or a move, catch up with it."""
        stillness = self._deps.stillness
        with self._going_on():
            self._sort_hints()
        halted, settled = stillness.holds() or not self._owner, stillness.unsettled and stillness.is_still
        if not settled and (not halted or stillness.unsettled):
            return not halted
        await self._follow_council()
        stillness.halted = bool(await self._obstacles.look(first=not self._owner))
        if stillness.halted:
            return False
        self._due_sessions |= stillness.settle() - {""} if settled and stillness.is_still else set()
        if not self._owner:
            self._enter()
        elif self._is_there():
            with self._going_on():
                self._sort_hints()
                await self._sessions.look_at_all() if settled else self._sessions.look_at_open()
            self._changed()
        return True

    def _enter(self) -> None:
        """Claim the vault, set it up if need be, and read its receipts."""
        vault = self._vault
        owner = ownership.claim(vault, take_over=self._take_over)
        served_before = vault.daemon_note.exists()
        presence.prepare(vault)
        receipts = read_receipts(vault)
        self._owner, self._deps.receipts = owner, receipts or Receipts()
        if served_before and receipts is None:  # A request whose session was deleted would look new.
            log.warning("Requests.md is missing or damaged, and is rebuilt from the sessions that are still there.")
            self._intake.suspect_renames()
            self._deps.history.release_absent(vault)

    async def _follow_council(self) -> None:
        """Its folder may have been renamed or moved. The sessions go on there, with the replies on their way."""
        deps = self._deps
        with self._going_on() if self._owner else nullcontext():
            with as_fault():
                found = await deps.workers.run(find_council, deps.vault)
            if found != deps.vault:
                log.info("The council's folder is now %s.", found.folder)
                deps.vault, self._intake.scan, self._next_rescan = found, Scan(found), 0
                deps.receipts.revision += 1
        missing = presence.absence(deps.vault) if self._owner else None
        if missing and not self._told_missing:
            log.warning("%s", self._trouble or missing)
            deps.alerts.send("stuck", f"{deps.today} gone", "The vault is gone.", deps.vault.daemon_note)
        self._told_missing = bool(missing)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """A look at the vault that breaks off is named in `Daemon.md`, and tried again. The sessions go on."""
        try:
            with as_fault():
                yield
        except Fault as fault:
            self._trouble = Fault(f"The daemon could not look through the vault. {fault.cause}", fault.remedy)
            self._look_again_soon()
            self._notes.soon()

    async def wound_down(self) -> None:
        await wind_down(self._deps.dispatcher, self._stop, self.outdated, self._report)

    def _follow_settings(self) -> None:
        """Caps and privacy settings count from this moment. The rest may need a new daemon."""
        deps, live = self._deps, self._live
        if not live.refresh():
            return
        if needs_new_parts(self._settings, live.current):
            deps.dispatcher.stop_sending()
            self.outdated.set()
        if live.current is not deps.settings:
            log.info("The settings have changed, and are in force.")
            deps.settings, self._next_rescan = live.current, 0
        deps.dispatcher.start_over(deps.settings.monthly_cap)
        self._changed()

    async def aclose(self) -> None:
        goes_on = (
            self.outdated.is_set() and not self._stop.asked.is_set()
        )  # As a new daemon, so no note says "stopped".
        if not (self._deposed or goes_on):
            heartbeat.stopping()
        await self._intake.close()
        await self._sessions.close(publish=not (self._deposed or goes_on))
        await self._deps.indexer.close()
        await self._deps.workers.close()
        self._owner = self._owner and replace(self._owner, serving=goes_on)
        self._deps.activity = ""
        self._notes.cancel()
        self._publish()
        self._watcher.stop()
        await asyncio.gather(self._deps.dispatcher.close(), self._deps.alerts.close())
        self._notes.cancel()
        self._deps.ledger.close()

    def _warm(self) -> None:
        """Do the slow first-time work now, rather than between a tick and its first call."""
        templates.warm()
        render.warm()
        if self._settings.provider == "claude":
            self._claude.warm()

    def _hint(self, path: Path) -> None:
        """Called from any thread."""
        self._hints.append(path)
        if not self._wake.is_set():
            self._loop.call_soon_threadsafe(self._wake.set)

    def _look_at(self, id: str) -> None:
        self._due_sessions.add(id)
        self._wake.set()

    def _is_rescan_due(self) -> bool:
        # The date is checked too, because the monotonic clock stops while a laptop sleeps.
        overdue = time.monotonic() >= self._next_rescan or self._deps.today != self._scanned_on
        return overdue or self._watcher.has_failed

    async def _rescan(self) -> None:
        """Events get lost, and days pass: look at everything."""
        self._next_rescan, self._scanned_on = time.monotonic() + self._settings.rescan_seconds, self._deps.today
        if self._deps.stillness.is_still:
            await self._follow_council()
        if not self._is_there():
            return
        if not self._once and await self._deps.workers.run(self._watcher.check):
            self._deps.indexer.events_were_lost()
        await self._look_at_all(served_too=True)
        if self._trouble:
            self._trouble = None
            self._changed()

    async def _look_at_all(self, *, served_too: bool) -> None:
        """Requests that have had their session go last, a few at a time, so that nothing waits behind a thousand."""
        vault, receipts = self._vault, self._deps.receipts
        self._check_owner()
        if self._deposed or not self._is_there():
            return
        await self._sessions.look_at_all()  # First, so that every session has its receipt.
        self._deps.accounts_known.set()
        found = set(await self._requests_below({vault.root}))
        served = [path for path in found if receipts.at(vault.relative(path)) and os.path.lexists(path)]
        self._intake.look(found.difference(served))
        for start in range(0, len(served) if served_too else 0, _BATCH):
            await self._follow_hints()
            if self._missing or self._deposed or self._deps.stillness.halted or vault is not self._vault:
                self._look_again_soon()
                return
            self._intake.look(served[start : start + _BATCH])
            await asyncio.sleep(_BREATH)

    def _sort_hints(self) -> None:
        paths = {self._hints.popleft() for _ in range(len(self._hints))}
        deps, seconds = self._deps, self._settings.settle_seconds
        found = hints.sort(deps.vault, paths, self._sessions.is_echo)
        deps.stillness.note_changes(
            (path for path in found.places if not path.is_relative_to(deps.vault.members)), seconds
        )
        if found.moving or (paths and self._missing):
            deps.stillness.unsettle(found.moving, seconds)
        self._due_sessions |= found.sessions
        self._due_places |= found.places
        deps.receipts.revision += found.receipts  # Sync may have brought back an old note. If not, nothing is written.
        if found.everything:
            deps.indexer.events_were_lost()
            self._next_rescan = 0
            self._wake.set()
        if found.owner:
            self._check_owner()
        if found.overview:
            self._changed()

    async def _follow_hints(self) -> None:
        self._sort_hints()
        if self._deps.stillness.holds():
            return
        sessions, places, self._due_sessions, self._due_places = self._due_sessions, self._due_places, set(), set()
        if self._deposed or self._missing or not self._deps.accounts_known.is_set() or not self._is_there():
            return  # A rescan is to come.
        self._deps.indexer.follow(self._deps.vault, self._deps.settings, places)
        folders = {path for path in places if path.suffix.lower() != ".md" or os.path.isdir(path)}  # noqa: PTH112
        notes = [*places - folders, *(await self._requests_below(folders) if folders else ())]
        for name in sorted(sessions):
            self._sessions.look_at(summary.id if (summary := self._deps.summaries.of(name)) else name)
        if notes or (self._intake.next_look or math.inf) <= time.monotonic():
            self._intake.look(notes)

    async def _requests_below(self, folders: set[Path]) -> list[Path]:
        outermost = [folder for folder in folders if folder.parent not in folders]
        scan = self._intake.scan
        found = await self._deps.workers.run(lambda: [path for each in outermost for path in scan.below(each)])
        known = (path for folder in outermost for path in self._intake.known_below(folder))
        return [*found, *known] if self._is_there() else []

    def _is_there(self) -> bool:
        """A vault that has vanished is not one in which everything was deleted."""
        missing = presence.absence(self._vault)
        if missing and not self._missing:  # It may only have been renamed, which shows once the vault is still.
            self._deps.stillness.unsettle((), self._settings.settle_seconds)
            self._wake.set()
        if missing:
            self._look_again_soon()
        self._missing = missing
        return not missing

    def _look_again_soon(self) -> None:
        soon = time.monotonic() + self._pulse
        if soon < self._next_rescan:
            self._next_rescan = soon
            self._wake.set()

    def _check_owner(self) -> None:
        try:
            if self._owner:
                ownership.yield_to_later_claim(self._vault, self._owner)
        except Fault as fault:
            self._deposed = fault
            self._wake.set()

    def _changed(self) -> None:
        self._follow_settings()  # Here too, so that the calls which a reply has just made due go under the new ones.
        self._wake.set()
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
        self._check_owner()
        if self._deposed or not (self._deps.accounts_known.is_set() or self._trouble) or not self._is_there():
            return
        stillness = self._deps.stillness
        if not self._owner or stillness.holds() or (stillness.unsettled and self._owner.serving):
            self._wake.set()  # They are written when the vault has settled.
        elif not self._overview.publish(
            self._owner, [self._watcher.notice, self._deps.indexer.notice, self._trouble, *self._live.notices.values()]
        ):
            self._look_again_soon()
