"""Finding what has changed in the vault, from the watcher's hints and from rescans, and having it looked at."""

import asyncio
import math
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable
from pathlib import Path

from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.may_write import ALL_SESSIONS, POLL_SECONDS, VaultState
from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Served
from council_daemon.engine.session.open_sessions import OpenSessions
from council_daemon.engine.watch.indexer import Indexer
from council_daemon.engine.workers import Workers
from council_daemon.host.watcher import Watcher
from council_daemon.vault.session.session_folders import CONTROLS, holds_records

_BATCH, _REST_SECONDS = 10, 0.005
"""A rescan checks this many served requests, and then rests this long, so that a tick never waits for it."""
_NEWEST = 200


class Changes:
    def __init__(
        self,
        served: Served,
        state: VaultState,
        schedule: Schedule,
        workers: Workers,
        indexer: Indexer,
        intake: Intake,
        sessions: OpenSessions,
        on_change: Callable[[], None],
    ) -> None:
        self._served, self._state, self._schedule, self._workers = served, state, schedule, workers
        self._indexer, self._intake, self._sessions, self._on_change = indexer, intake, sessions, on_change
        self._hints: deque[Path] = deque()
        self._due_places: set[Path] = set()
        """Notes that may be requests, and folders that may hold some."""
        self.watcher = Watcher(served.vault.root, self._hint, polling=served.settings.polling)

    @property
    def are_waiting(self) -> bool:
        """Whether something has changed that has not been looked at yet."""
        schedule = self._schedule
        return bool(self._hints or self._due_places or schedule.due_sessions or schedule.rescan_is_asked_for)

    def sort_hints(self) -> None:
        """Take in the hints that have come. This writes nothing, so it is safe while another tool is at work."""
        vault, state = self._served.vault, self._state
        paths = {self._hints.popleft() for _ in range(len(self._hints))}
        ours = {path for path in paths if _on_one_branch(path, vault.council)}  # Sync can bring thousands of others.
        places = paths - ours
        for path in ours:
            if vault.sessions.is_relative_to(path):
                self._indexer.events_were_lost()
                self._schedule.rescan_now()
            elif path.is_relative_to(vault.sessions):
                self._sort_in_sessions(path)
            elif path.parent == vault.decisions and path.stem.startswith("decision-"):
                self._schedule.due_sessions.add(path.stem.removeprefix("decision-"))
            elif path == vault.daemon_note:
                state.check_owner()
            elif path == vault.receipts_note:  # It may hold the receipt that a request waits for.
                self._due_places.add(path)
            else:
                places.add(path)
        self._due_places |= places
        self._served.scan.steered |= {path.parent for path in places if path.name in CONTROLS}
        state.note_changes(path for path in places if not path.is_relative_to(vault.members))
        if paths and state.missing:
            state.unsettle()
        if any(path.is_relative_to(vault.members) or path.parent == vault.council for path in ours):
            self._on_change()

    def _sort_in_sessions(self, path: Path) -> None:
        """What the user ticks or types is looked at now. Records that another tool touches must first come to rest."""
        folder = self._served.vault.session_folders.holding(path)
        if folder is None:
            if path.suffix.lower() != ".md":  # A folder of sessions is on the move, so everything waits.
                self._state.unsettle([ALL_SESSIONS])
        elif not self._sessions.is_echo(folder, path):
            if holds_records(folder, path):
                self._state.unsettle([folder.name])
            else:
                self._schedule.due_sessions.add(folder.name)

    async def follow_hints(self) -> None:
        """Look at the sessions and the notes that the hints have named."""
        served, state, schedule = self._served, self._state, self._schedule
        self.sort_hints()
        if state.is_shut_out or state.taken_over:
            return
        sessions, places = schedule.due_sessions, self._due_places
        schedule.due_sessions, self._due_places = set(), set()
        if state.missing or not served.all_known.is_set() or not state.is_there():
            return  # A rescan is to come.
        self._indexer.follow(served.vault, served.settings, places)
        folders = {path for path in places if path.suffix.lower() != ".md" or os.path.isdir(path)}  # noqa: PTH112
        notes = [*places - folders, *(await self._requests_below(folders) if folders else ())]
        for name in sorted(sessions):
            self._sessions.look_at(summary.id if (summary := served.summaries.of(name)) else name)
        if notes or (self._intake.next_look or math.inf) <= time.monotonic():
            self._intake.look(notes)

    async def look_at_all(self, *, in_haste: bool = False) -> None:
        """Requests that have had their session go last, a few at a time, so that nothing waits behind a thousand.

        `in_haste` leaves those out, and opens only the newest notes.
        """
        served, state = self._served, self._state
        vault, receipts = served.vault, served.receipts
        self.sort_hints()  # Those that came since the pass began may say that a session is still arriving.
        state.check_owner()
        if state.taken_over or not state.is_there():
            return
        await self._sessions.look_at_all()  # First, so that every session has its receipt.
        served.all_known.set()
        found = set(await self._following_hints(self._requests_below({vault.root}, _NEWEST if in_haste else None)))
        known = [path for path in found if receipts.at(vault.relative(path)) and os.path.lexists(path)]
        self._intake.look(found.difference(known))
        for start in range(0, 0 if in_haste else len(known), _BATCH):
            await self.follow_hints()
            if not state.may_write() or vault is not served.vault:
                self._schedule.rescan_soon()
                return
            self._intake.look(known[start : start + _BATCH])
            await asyncio.sleep(_REST_SECONDS)

    async def _following_hints(self, scan: Awaitable[list[Path]]) -> list[Path]:
        """A scan of a large vault takes seconds, and a tick must not wait for it."""
        schedule, task = self._schedule, asyncio.ensure_future(scan)
        task.add_done_callback(lambda _: schedule.wake())
        try:
            while not task.done():
                schedule.begin_pass()
                await self.follow_hints()
                if not task.done():
                    await schedule.sleep(POLL_SECONDS)
            return task.result()
        finally:
            task.cancel()
            schedule.wake()

    def _hint(self, path: Path) -> None:
        """The watcher calls this from its own thread."""
        self._hints.append(path)
        self._schedule.wake_from_any_thread()

    async def _requests_below(self, folders: set[Path], newest: int | None = None) -> list[Path]:
        outermost = [folder for folder in folders if folder.parent not in folders]
        scan = self._served.scan
        found = await self._workers.run(lambda: [path for each in outermost for path in scan.below(each, newest)])
        return self._intake.worth_checking(found, outermost) if self._state.is_there() else []


def _on_one_branch(path: Path, other: Path) -> bool:
    """Whether either lies within the other."""
    return all(mine == theirs for mine, theirs in zip(path.parts, other.parts, strict=False))
