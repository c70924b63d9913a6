"""Two rounds and the ballot, with ten members: their time and their input bill."""

import shutil
import time
from dataclasses import replace
from itertools import pairwise

from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.vaults import vault_with_history
from tests.council import round_of
from tests.fake_api import billing

LATENCY = 0.5
FIRST_BYTE = 0.05


def waves(repeats):
    runs = [three_waves(Lifelike()) for _ in range(repeats)]
    bare = [wall(run) / (3 * LATENCY) for run in runs]
    yield Figure("Two rounds and the ballot, over the floor", [wall(r) / floor(r) for r in runs], "×")
    yield Figure("… over the floor without the wait for the cache", bare, "×")
    yield Figure("Last reply of a wave to the first call of the next", _gaps(runs), "ms")
    yield Figure("… when that reply comes after the others", _gaps([three_waves(_one_slow()) for _ in runs]), "ms")
    yield Figure("Input bill of those waves, over the same uncached", [cached_share(r) for r in runs], "×", 0.35, 0.25)


def memory(repeats):
    """A member's memory follows the cache marker, so it changes the bill as well as the time."""
    with vault_with_history(1000) as rig:
        runs = [three_waves(Lifelike(), members=rig.council / "members") for _ in range(min(repeats, 2))]
    yield Figure("Those waves with 1,000 entries in each memory: time", [wall(r) / floor(r) for r in runs], "×")
    yield Figure("… input bill, over the same uncached", [cached_share(run) for run in runs], "×")


def three_waves(script, members=None):
    """The calls of round 1, round 2 and the ballot, from a new daemon's first session."""
    with fresh_rig(script, latency=LATENCY, first_byte=FIRST_BYTE) as rig:
        if members:
            shutil.copytree(members, rig.council / "members", dirs_exist_ok=True)
        with rig.running():
            rig.session_of(rig.ask(interrupt="never", depth="standard"), reaching="turns/synthesis")
    rounds = [[call for call in rig.api.calls if call.task == "turn" and round_of(call) == n] for n in (1, 2)]
    run = [*rounds, [call for call in rig.api.calls if call.task == "ballot"]]
    assert [sum(call.status == 200 for call in wave) for wave in run] == [10, 10, 10]
    return run


def _one_slow():
    script = Lifelike()
    script.on("turn", member="koskela", reply=lambda call, usual: time.sleep(LATENCY + 0.2) or usual)
    return script


def _gaps(runs):
    return [1000 * (began(after) - ended(before)) for run in runs for before, after in pairwise(run)]


def began(wave):
    return min(call.received for call in wave)


def ended(wave):
    return max(call.ended for call in wave)


def wall(run):
    return ended(run[-1]) - began(run[0])


def floor(run):
    """A wave earns the wait for its first reply to begin only if it then read the cache."""
    return sum(LATENCY + FIRST_BYTE * any(call.usage.get("cache_read_input_tokens") for call in wave) for wave in run)


def input_bill(calls, *, cached=True):
    read_only = (
        replace(call, usage=call.usage | {"output_tokens": 0, "server_tool_use": {}}) for call in calls if call.usage
    )
    return sum(billing.cost(call, cached=cached) for call in read_only)


def cached_share(run):
    calls = [call for wave in run for call in wave]
    return input_bill(calls) / input_bill(calls, cached=False)
