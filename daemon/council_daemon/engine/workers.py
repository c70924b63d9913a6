"""The threads in which slow work is done, such as reading documents or waiting for a lock."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")

_MOST_THREADS = 64  # They are made as needed. Sessions that wait for a lock must leave some for the others.


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MOST_THREADS, "council-worker")

    async def run(self, work: Callable[_P, _R], /, *arguments: _P.args, **keywords: _P.kwargs) -> _R:
        """`work` may read the daemon's state, but only the loop changes it."""
        in_callers_language = partial(copy_context().run, work, *arguments, **keywords)
        return await asyncio.get_running_loop().run_in_executor(self._threads, in_callers_language)

    async def close(self) -> None:
        """Wait for the work that has begun, so that nothing is written once the daemon has let go of the vault."""
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
