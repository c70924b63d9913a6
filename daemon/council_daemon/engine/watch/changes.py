"""Finding what has changed in the vault, from the watcher's hints and from rescans, and having it looked at."""

import asyncio
import math
import os
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.session.open_sessions import OpenSessions
from council_daemon.engine.watch import hints
from council_daemon.engine.watch.presence import Presence
from council_daemon.host.watcher import Watcher

_BATCH, _REST_SECONDS = 10, 0.005
"""A rescan checks this many served requests, and then rests this long, so that a tick never waits for it."""


class Changes:
    def __init__(
        self, deps: Dependencies, schedule: Schedule, presence: Presence, intake: Intake, sessions: OpenSessions
    ) -> None:
        self._deps, self._schedule, self._presence = deps, schedule, presence
        self._intake, self._sessions = intake, sessions
        self._hints: deque[Path] = deque()
        self._due_sessions: set[str] = set()
        self._due_places: set[Path] = set()
        self.watcher = Watcher(deps.vault.root, self._hint, polling=deps.settings.polling)

    @property
    def are_waiting(self) -> bool:
        """Whether something has changed that has not been looked at yet."""
        return bool(self._hints or self._due_sessions or self._due_places or self._schedule.rescan_is_asked_for)

    def add_sessions(self, ids: Iterable[str]) -> None:
        """Have these looked at when the hints are next followed."""
        self._due_sessions.update(ids)

    def sort_hints(self) -> None:
        """Take in the hints that have come. This writes nothing, so it is safe while another tool is at work."""
        paths = {self._hints.popleft() for _ in range(len(self._hints))}
        deps, seconds = self._deps, self._deps.settings.settle_seconds
        found = hints.sort(deps.vault, paths, self._sessions.is_echo)
        deps.stillness.note_changes(
            (path for path in found.places if not path.is_relative_to(deps.vault.members)), seconds
        )
        if found.moving or (paths and self._presence.missing):
            deps.stillness.unsettle(found.moving, seconds)
        self._due_sessions |= found.sessions
        self._due_places |= found.places
        deps.receipts.revision += found.receipts  # Sync may have brought back an old note. If not, nothing is written.
        if found.everything:
            deps.indexer.events_were_lost()
            self._schedule.rescan_now()
        if found.owner:
            self._presence.check_owner()
        if found.overview:
            deps.changed()

    async def follow_hints(self) -> None:
        """Look at the sessions and the notes that the hints have named."""
        deps, presence = self._deps, self._presence
        self.sort_hints()
        if deps.stillness.holds():
            return
        sessions, places, self._due_sessions, self._due_places = self._due_sessions, self._due_places, set(), set()
        if presence.taken_over or presence.missing or not deps.accounts_known.is_set() or not presence.is_there():
            return  # A rescan is to come.
        deps.indexer.follow(deps.vault, deps.settings, places)
        folders = {path for path in places if path.suffix.lower() != ".md" or os.path.isdir(path)}  # noqa: PTH112
        notes = [*places - folders, *(await self._requests_below(folders) if folders else ())]
        for name in sorted(sessions):
            self._sessions.look_at(summary.id if (summary := deps.summaries.of(name)) else name)
        if notes or (self._intake.next_look or math.inf) <= time.monotonic():
            self._intake.look(notes)

    async def look_at_all(self, *, served_too: bool) -> None:
        """Requests that have had their session go last, a few at a time, so that nothing waits behind a thousand."""
        deps, presence = self._deps, self._presence
        vault, receipts = deps.vault, deps.receipts
        self.sort_hints()  # Those that came since the pass began may say that a session is still arriving.
        presence.check_owner()
        if presence.taken_over or not presence.is_there():
            return
        await self._sessions.look_at_all()  # First, so that every session has its receipt.
        deps.accounts_known.set()
        found = set(await self._requests_below({vault.root}))
        served = [path for path in found if receipts.at(vault.relative(path)) and os.path.lexists(path)]
        self._intake.look(found.difference(served))
        for start in range(0, len(served) if served_too else 0, _BATCH):
            await self.follow_hints()
            if presence.missing or presence.taken_over or deps.stillness.halted or vault is not deps.vault:
                self._schedule.rescan_soon()
                return
            self._intake.look(served[start : start + _BATCH])
            await asyncio.sleep(_REST_SECONDS)

    def _hint(self, path: Path) -> None:
        """The watcher calls this from its own thread."""
        self._hints.append(path)
        self._schedule.wake_from_any_thread()

    async def _requests_below(self, folders: set[Path]) -> list[Path]:
        outermost = [folder for folder in folders if folder.parent not in folders]
        scan = self._intake.scan
        found = await self._deps.workers.run(lambda: [path for each in outermost for path in scan.below(each)])
        known = (path for folder in outermost for path in self._intake.known_below(folder))
        return [*found, *known] if self._presence.is_there() else []
