"""Waiting for a change."""

import asyncio
from contextlib import suppress


class Bell:
    """Wakes everyone who is waiting, to look again. Unlike a Condition it rings without a lock, so a cancelled
    task can ring it on its way out."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()
        self._rung.clear()

    async def wait(self, at_most: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most):
                await self._rung.wait()
