"""Calls with the same prefix pay to cache it once.

A cache entry cannot be read until its writer's reply begins, so one call leads and the rest wait for that moment.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from council_daemon.models.call import Prompt

WARM_SECONDS = 280  # The cache keeps an entry for five minutes from the start of the last request that used it.


class Waves:
    """Which prefixes a provider has cached, and which call is about to cache one."""

    def __init__(self) -> None:
        self._leaders: dict[int, asyncio.Event] = {}
        self._warm_until: dict[int, float] = {}

    def is_warm(self, prompt: Prompt) -> bool:
        return self._warm_until.get(_prefix(prompt), 0) > time.time()

    @asynccontextmanager
    async def join(self, prompt: Prompt) -> AsyncIterator[Callable[[], None]]:
        """Wait until the prefix is cached, or this call is the one to cache it. Yield the provider's `began`."""
        prefix = _prefix(prompt)
        while leader := self._leaders.get(prefix):
            await leader.wait()
        started = time.time()  # The monotonic clock stops while a laptop sleeps; the cache's does not.
        self._warm_until = {known: until for known, until in self._warm_until.items() if until > started}
        released = asyncio.Event()
        if prefix not in self._warm_until:
            self._leaders[prefix] = released

        def release() -> None:
            if self._leaders.get(prefix) is released:
                del self._leaders[prefix]
                released.set()

        def began() -> None:
            # However long this call queued, those that waited for it must find the prefix warm.
            self._warm_until[prefix] = max(started + WARM_SECONDS, time.time() + 10)
            release()

        try:
            yield began
        finally:
            release()


def _prefix(prompt: Prompt) -> int:
    return hash(
        (prompt.model, prompt.system, prompt.attachments, prompt.shared, json.dumps(prompt.schema), prompt.effort)
    )
