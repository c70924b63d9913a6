"""The longest that the daemon's loop stands still, read off the heartbeat that it sends to systemd from that loop."""

import socket
import threading
import time
from contextlib import contextmanager
from itertools import pairwise

from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.vaults import lengthen_memories

BEAT_SECONDS = 0.01


def stall(repeats):
    longest = [_longest_stall() for _ in range(repeats)]
    yield Figure("Longest stall of the loop, with 1,000 entries in each memory", longest, "ms", 250, 100)


def _longest_stall():
    with fresh_rig(Lifelike(), latency=0.5) as rig, _heartbeats() as (address, beats):
        lengthen_memories(rig, 1000)
        rig.variables = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": str(round(2e6 * BEAT_SECONDS))}
        with rig.running():
            rig.until(lambda: "serving: true" in (rig.council / "Daemon.md").read_text())
            beats.clear()
            rig.decide(depth="standard")
            return 1000 * (max(later - earlier for earlier, later in pairwise(list(beats))) - BEAT_SECONDS)


@contextmanager
def _heartbeats():
    """Yields an address to beat on, and the list of the moments at which beats arrive."""
    beats, name = [], f"council-bench-{time.monotonic_ns()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(f"\0{name}")

        def listen():
            while channel.recv(64):
                beats.append(time.monotonic())

        listener = threading.Thread(target=listen)
        listener.start()
        try:
            yield f"@{name}", beats
        finally:
            channel.sendto(b"", f"\0{name}")
            listener.join()
