"""While a provider is down its calls wait, and take turns to see whether it is back."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from council_daemon.faults import Fault
from council_daemon.models.call import ProviderDown, Transient, Withdrawn
from council_daemon.models.wakeup import Wakeup

LONGEST_PAUSE = 300


class Hold:
    """One provider's outage, if it has one. A probe is the single call that is let through, after a growing pause."""

    def __init__(self, first_pause: float, on_change: Callable[[], None], *, wait_for_provider: bool) -> None:
        self.fault: Fault | None = None
        self._first_pause = self._pause = first_pause
        self._on_change = on_change
        self._wait_for_provider = wait_for_provider
        self._probe_at = 0.0
        self._calls = 0
        self._queue: list[object] = []
        self._changed = Wakeup()

    def impose(self, fault: Fault, *, probed: bool) -> None:
        """Start the hold, or keep it. A probe that has failed doubles the pause before the next."""
        before = self.fault
        if before is None or probed:
            longest = LONGEST_PAUSE * min(self._first_pause, 1)
            self._pause = min(self._pause * 2, longest) if before else self._first_pause
            self._probe_at = time.monotonic() + self._pause
        # One outage gives many different errors. Keeping the first spares rewriting a note at every probe.
        same_outage = isinstance(before, Transient) and isinstance(fault, Transient)
        if not same_outage and str(before) != str(fault):
            self.fault = fault
            self._on_change()

    def lift(self) -> None:
        if self.fault:
            self.fault = None
            self._changed.wake_all()
            self._on_change()

    def probe_now(self) -> None:
        self._probe_at = 0.0
        self._changed.wake_all()

    def wake(self) -> None:
        self._changed.wake_all()

    @contextmanager
    def attended(self) -> Iterator[None]:
        """Count a call while it lasts. The hold ends with the last one, since no call is left to probe with."""
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            if self._wait_for_provider and not self._calls:
                self.lift()

    @asynccontextmanager
    async def turn(self, wanted: Callable[[], bool]) -> AsyncIterator[bool]:
        """Wait out any hold. Yield True if the hold still stands and this call is its one probe."""
        if self.fault and not self._wait_for_provider:
            raise ProviderDown(self.fault.cause, self.fault.remedy)
        if self.fault:
            with self._place_in_queue() as place:
                while self.fault:
                    if not wanted():
                        raise Withdrawn
                    pause = self._probe_at - time.monotonic() if self._queue[0] is place else None
                    if pause is not None and pause <= 0:
                        yield True
                        return
                    await self._changed.wait(pause)
        yield False

    @contextmanager
    def _place_in_queue(self) -> Iterator[object]:
        self._queue.append(place := object())
        try:
            yield place
        finally:
            self._queue.remove(place)
            self._changed.wake_all()
