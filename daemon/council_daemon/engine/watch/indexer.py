"""Keeps the index of notes up to date beside the loop, and lets sessions search it.

A few notes are read in a thread. More go to a process of their own, since a busy thread would slow every tick.
"""

import asyncio
import pickle
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from council_daemon.children import DEAF_TO_CTRL_C
from council_daemon.context.suggestions import indexing, note_index
from council_daemon.context.suggestions.indexing import WHOLE_VAULT, Update
from council_daemon.context.suggestions.note_index import NoteIndex
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, as_fault
from council_daemon.language import _
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault

_T = TypeVar("_T")

_MOST_IN_A_THREAD = 200
_GATHER_SECONDS = 1.0
"""Sync brings changes in bursts, and a tick may be among them."""
_WALK_SECONDS = 3600
"""How often the whole vault is compared with the index, for changes that raised no event."""


class Indexer:
    def __init__(self, file: Path, workers: Workers, on_notice: Callable[[], None], *, once: bool) -> None:
        self._file, self._workers, self._on_notice, self._once = file, workers, on_notice, once
        self._wanted: tuple[Vault, Settings] | None = None
        self._places: set[str] = set()
        self._next_walk = 0.0
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._searchable = asyncio.Event()
        """Set when the index is up to date, or will not be for longer than an interview should wait."""
        self._searchable.set()
        self.notice: Fault | None = None

    def follow(self, vault: Vault, settings: Settings, changed: set[Path]) -> None:
        """Take note of the files and folders that may have changed. The work is done later."""
        if (vault, settings) != self._wanted or time.monotonic() >= self._next_walk:
            self._wanted, self._next_walk = (vault, settings), time.monotonic() + _WALK_SECONDS
            self._update({WHOLE_VAULT})
        elif settings.suggest:
            start = len(str(vault.root)) + 1  # Sync can bring thousands, and `relative_to` is slow.
            places = (path.as_posix()[start:] for path in changed)
            self._update({place for place in places if not indexing.is_the_councils(vault, place)})

    def events_were_lost(self) -> None:
        self._next_walk = 0

    async def search(self, search: Callable[[NoteIndex], list[_T]]) -> tuple[list[_T], bool]:
        """What `search` finds, and False if the vault is still being indexed for the first time."""

        def in_thread() -> tuple[list[_T], bool]:
            with note_index.opened(self._file) as index:
                is_complete = index.is_complete
                return search(index), is_complete

        for rebuilt in (False, True):
            self._hurry.set()
            await self._searchable.wait()
            if self.notice or not (self._wanted and self._wanted[1].suggest):
                break
            try:
                return await self._workers.run(in_thread)
            except sqlite3.Error:
                if not rebuilt:
                    with suppress(Fault):  # The update meets it again, and reports it.
                        await self._workers.run(note_index.remove, self._file)
                    self._update({WHOLE_VAULT})
        return [], True

    async def finish(self) -> None:
        """Wait until the index is up to date."""
        if self._task:
            await self._task

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _update(self, places: set[str]) -> None:
        self._places |= places
        if self._places and (self._task is None or self._task.done()):
            self._searchable.clear()
            self._task = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._places:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), 0 if self._once else _GATHER_SECONDS)
            awaited = self._hurry.is_set()
            self._hurry.clear()
            assert self._wanted
            places, self._places = self._places, set()
            before, self.notice = self.notice, None
            try:
                with as_fault():
                    await self._apply(Update(self._file, *self._wanted, {WHOLE_VAULT} & places or places))
            except Fault as fault:
                remedy = _("Check that %(parent)s can be written, or set suggest: false.", parent=self._file.parent)
                self.notice = Fault(
                    _("No notes are suggested, because the index cannot be kept. %(cause)s", cause=fault.cause), remedy
                )
                self._next_walk = time.monotonic() + self._wanted[1].rescan_seconds
            if str(before) != str(self.notice):
                self._on_notice()
            if awaited:  # Endless edits must not hold up a search.
                self._searchable.set()
        self._searchable.set()

    async def _apply(self, update: Update) -> None:
        if not update.settings.suggest:
            await self._workers.run(note_index.remove, self._file)
        elif not await self._workers.run(update.run, _MOST_IN_A_THREAD):
            if not self._once:
                self._searchable.set()
            await _in_a_process(update)


async def _in_a_process(update: Update) -> None:
    job = pickle.dumps(replace(update, vault=replace(update.vault)))  # Without all that the vault has cached.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", indexing.__name__),
        stdin=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        process_group=0,  # Ctrl-C is for the daemon, which then ends the child.
        creationflags=DEAF_TO_CTRL_C,
    )
    try:
        complaint = (await child.communicate(job))[1]
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise Fault(
            _("Its process ended early. %(last_line)s", last_line=last_line[:200]).strip(), _("Restart the daemon.")
        )
