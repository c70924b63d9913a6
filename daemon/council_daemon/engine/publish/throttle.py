"""Doing something at most once a second, such as writing a note, so that sync is not flooded."""

import asyncio
from collections.abc import Callable

INTERVAL = 1.0


class Throttle:
    def __init__(self, write: Callable[[], None], *, delay: float = 0) -> None:
        self._write, self._delay = write, delay
        self._timer: asyncio.TimerHandle | None = None
        self._last = -INTERVAL

    @property
    def is_pending(self) -> bool:
        return self._timer is not None

    def soon(self) -> None:
        """Write after the delay, or a second after the last write if that is later."""
        if self._timer is None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_at(max(self._last + INTERVAL, loop.time() + self._delay), self.flush)

    def flush(self) -> None:
        """Do now what is pending, if anything is."""
        if self._timer:
            self.cancel()
            self._write()
            self._last = asyncio.get_running_loop().time()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
