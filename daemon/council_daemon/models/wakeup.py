"""Lets tasks sleep until something that they wait for may have changed."""

import asyncio
from contextlib import suppress


class Wakeup:
    """Wakes every waiting task to look again. Unlike a Condition it takes no lock, so a cancelled task can use it."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def wake_all(self) -> None:
        self._event.set()
        self._event.clear()

    async def wait(self, at_most: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most):
                await self._event.wait()
