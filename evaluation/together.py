"""Running several pieces of work, side by side or in turn."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

_Result = TypeVar("_Result")


async def all_of(work: Iterable[Awaitable[_Result]], *, side_by_side: bool) -> list[_Result]:
    """If one fails, those beside it finish and keep what they have bought, and only then is its error raised."""
    if not side_by_side:
        return [await each for each in work]
    results = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
