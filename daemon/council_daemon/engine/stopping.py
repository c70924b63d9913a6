"""Stopping the daemon without throwing away the replies that are already paid for."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from council_daemon.host import heartbeat
from council_daemon.language import _, ngettext
from council_daemon.models.dispatch import Dispatcher

_CLOSING_SECONDS = 20


class Stop:
    """Hand one to `serve`, and call `ask` on the event loop's thread to end it."""

    def __init__(self, seconds: float = 60) -> None:
        self.seconds = seconds
        """How long the replies on their way get to finish."""
        self.asked = asyncio.Event()
        self.asked_again = asyncio.Event()

    def ask(self) -> None:
        """The first time, nothing more is sent, and the replies on their way may finish. The second, they may not."""
        (self.asked_again if self.asked.is_set() else self.asked).set()


async def wind_down(dispatcher: Dispatcher, stop: Stop, outdated: asyncio.Event, say: Callable[[str], None]) -> None:
    """Return when the daemon may close: once it is stopped or its settings are `outdated`, and its replies are in."""
    async with until(stop.asked.wait()):
        await outdated.wait()
        if dispatcher.stop_sending():
            say(_("The settings have changed. Work goes on under them as soon as the replies on their way are in."))
        await dispatcher.replies_in()
        return
    if count := dispatcher.stop_sending():
        heartbeat.needs(stop.seconds + _CLOSING_SECONDS)
        waiting = ngettext(
            "Stopping: waiting up to %(seconds)s seconds for %(num)s reply that is on its way.",
            "Stopping: waiting up to %(seconds)s seconds for %(num)s replies that are on their way.",
            count,
            seconds=f"{stop.seconds:g}",
        )
        say(waiting + " " + _("A second Ctrl-C stops at once."))
        async with until(stop.asked_again.wait(), at_most=stop.seconds):
            await dispatcher.replies_in()


@asynccontextmanager
async def until(moment: Awaitable[object], *, at_most: float | None = None) -> AsyncIterator[None]:
    """Break off the block, with no error, when `moment` comes or `at_most` seconds have passed."""

    def break_off(_: object) -> None:
        if in_block and not limit.expired():
            limit.reschedule(0)

    waiting, in_block = asyncio.ensure_future(moment), True
    try:
        async with asyncio.timeout(at_most) as limit:
            waiting.add_done_callback(break_off)
            yield
    except TimeoutError:
        if not limit.expired():
            raise
    finally:
        in_block = False
        waiting.cancel()
