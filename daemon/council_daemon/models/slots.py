"""How many calls a provider gets at once, and whose turn it is."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Slots:
    """A free slot goes to the waiting session that has the fewest, and among equals to the longest wait."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._running: Counter[str] = Counter()
        self._waiting: dict[asyncio.Event, str] = {}
        self._quiet_until = 0.0

    def slow_down(self, seconds: float) -> None:
        """Start no call for this long, because the provider has asked for a pause."""
        self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def take(self, session: str) -> AsyncIterator[None]:
        granted = asyncio.Event()
        self._waiting[granted] = session
        self._grant()
        try:
            await granted.wait()
            while (quiet := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(quiet)
            yield
        finally:
            if granted.is_set():
                self._running -= Counter([session])
                self._grant()
            else:
                del self._waiting[granted]

    def _grant(self) -> None:
        while self._waiting and self._running.total() < self._count:
            granted = min(self._waiting, key=lambda waiter: self._running[self._waiting[waiter]])
            self._running[self._waiting.pop(granted)] += 1
            granted.set()
