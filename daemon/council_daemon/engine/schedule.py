"""When the loop next wakes, which sessions it then looks at, and when it next looks through the whole vault."""

import asyncio
import datetime as dt
import time
from collections.abc import Iterable
from contextlib import suppress

from council_daemon.settings import Settings


def pulse_seconds(settings: Settings) -> float:
    """How often to check on the watcher, a vault in trouble, or the machine that serves."""
    return 10 * settings.retry_seconds


class Schedule:
    def __init__(self, settings: Settings, today: dt.date) -> None:
        self._event_loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._pulse, self._rescan_seconds = pulse_seconds(settings), settings.rescan_seconds
        self._next_rescan = 0.0
        self._scanned_on = today
        self.due_sessions: set[str] = set()

    def look_at(self, session: str) -> None:
        """Have the loop look at a session in its next pass."""
        self.due_sessions.add(session)
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def wake_from_any_thread(self) -> None:
        if not self._woken.is_set():
            self._event_loop.call_soon_threadsafe(self._woken.set)

    def begin_pass(self) -> None:
        """Whatever wakes the loop from now on gets a further pass."""
        self._woken.clear()

    async def sleep(self, seconds: float) -> None:
        """Return after `seconds`, or as soon as the loop is woken."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()

    def seconds_until(self, moments: Iterable[float | None]) -> float:
        """The wait for the first of these times on `time.monotonic`, the next rescan and the next pulse."""
        first = min([self._next_rescan, *(moment for moment in moments if moment is not None)])
        return min(first - time.monotonic(), self._pulse)

    @property
    def rescan_is_asked_for(self) -> bool:
        return not self._next_rescan

    def is_rescan_due(self, today: dt.date) -> bool:
        # The date is checked too, because the monotonic clock stops while a laptop sleeps.
        return time.monotonic() >= self._next_rescan or today != self._scanned_on

    def begin_rescan(self, today: dt.date) -> None:
        self._next_rescan, self._scanned_on = time.monotonic() + self._rescan_seconds, today

    def rescan_now(self) -> None:
        self._next_rescan = 0
        self.wake()

    def rescan_soon(self) -> None:
        soon = time.monotonic() + self._pulse
        if soon < self._next_rescan:
            self._next_rescan = soon
            self.wake()
