"""A note that changes all the time is written at most once a second. The loop's clock is the test's own."""

import asyncio

from council_daemon.engine.publish.throttle import Throttle


class SteppedLoop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now


def test_the_first_change_is_written_at_once_and_the_last_is_not_lost():
    async def change_four_times_a_second():
        loop, written = asyncio.get_running_loop(), []
        throttle = Throttle(lambda: written.append(loop.time()))
        for quarter in range(20):
            loop.now = quarter / 4
            if quarter < 10:
                throttle.soon()
            for _ in range(2):
                await asyncio.sleep(0)
        return written

    with asyncio.Runner(loop_factory=SteppedLoop) as runner:
        assert runner.run(change_four_times_a_second()) == [0, 1, 2, 3]
