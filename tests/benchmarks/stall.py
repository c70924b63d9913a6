"""The longest that the daemon's loop stands still, read off the heartbeat that it sends to systemd from that loop."""

import multiprocessing
import socket
import time
from contextlib import contextmanager
from itertools import pairwise

from tests.benchmarks.attachment import MEGABYTES, PAGES, Frugal
from tests.benchmarks.figures import Figure
from tests.benchmarks.suggestions import is_indexed
from tests.benchmarks.vaults import large_vault, lengthen_memories
from tests.scans import scan_of

BEAT_SECONDS = 0.01


def stall(repeats):
    longest = [_longest_stall() for _ in range(min(repeats, 3))]
    yield Figure("Longest stall of the loop: 1,000 memory entries, a 19 MB PDF, a first index", longest, "ms", 100)


def _longest_stall():
    """All three at once, from the moment at which the daemon says that it is ready to the end of a session."""
    with _heartbeats() as (address, heard), large_vault() as rig:
        lengthen_memories(rig, 1000)
        scan = rig.vault / "Scan.pdf"
        scan.write_bytes(scan_of(PAGES, MEGABYTES * 2**20))
        rig.api.responder, rig.api.latency = Frugal(), 0.5
        rig.variables = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": str(round(2e6 * BEAT_SECONDS))}
        with rig.running():
            rig.until(lambda: next(rig.home.rglob("notes.sqlite"), None))
            assert not is_indexed(rig), "The index was finished before the session began."
            rig.decide(depth="standard", more="[[Scan.pdf]]")
            beats = heard()
        scan.unlink()
    return 1000 * (max(later - earlier for earlier, later in pairwise(beats)) - BEAT_SECONDS)


@contextmanager
def _heartbeats():
    """Yields an address to beat on, and a function that stops listening and gives the moments of the beats.

    The listener is a process, because this one's threads stand still while the stand-in parses a large request.
    """
    name = f"council-bench-{time.monotonic_ns()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(f"\0{name}")
        ours, theirs = multiprocessing.Pipe()
        listener = multiprocessing.get_context("fork").Process(target=_listen, args=(channel, theirs))
        listener.start()

        def heard():
            channel.sendto(b"", f"\0{name}")
            return ours.recv()

        try:
            yield f"@{name}", heard
        finally:
            listener.kill()
            listener.join()


def _listen(channel, results):
    while channel.recv(64) != b"READY=1":
        pass
    beats = [time.monotonic()]
    while channel.recv(64):
        beats.append(time.monotonic())
    results.send(beats)
