"""A standard session with every step and ten members: its time over the model's own, and its waves' input bill.

A reply begins after `FIRST_BYTE` and ends at `LATENCY`. A wave sends one call, and the other nine once that reply has
begun and the cache can be read, so its floor is the sum of the two.
"""

import time
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, pairwise
from statistics import median

from tests.benchmarks.figures import Figure, Table
from tests.benchmarks.lifelike import Lifelike, prose
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.vaults import lengthen_memories
from tests.council import round_of, task_of
from tests.fake_api import billing
from tests.fake_vendors import FakeVendor

LATENCY = 3.0
FIRST_BYTE = 0.05
WAVES = ("round 1", "round 2", "ballot")
PATH = ("brief, audit", "topics", "research", "worksheet", *WAVES, "advice", "check", "repair", "recheck, synthesis")
"""From Send to the outcome. Each stage needs the one before it, and the calls within a stage run together."""
MIXED = "claude-sonnet-5-6, openai:gpt-6.2-sol, google:gemini-4-neon"


@dataclass
class Timeline:
    """One session as the stand-in saw it, between the tick on Send and the outcome's appearance."""

    sent: float
    stages: dict[str, list]
    outcome: float
    latency: float

    @property
    def waves(self):
        return [self.stages[name] for name in WAVES]

    @property
    def waits(self):
        """Seconds before each stage's first call, and last before the outcome."""
        ends, starts = map(ended, self.stages.values()), map(began, self.stages.values())
        return [start - end for end, start in zip((self.sent, *ends), (*starts, self.outcome), strict=True)]

    def floor(self, stages):
        """A wave earns the wait for its first reply to begin only if it then read the cache."""
        return sum(self.latency + FIRST_BYTE * _shares_a_prefix(stage) for stage in stages)


def waves(repeats):
    runs = [usual_session(LATENCY, number) for number in range(repeats)]
    of_waves = [wall(run.waves) / run.floor(run.waves) for run in runs]
    whole = [(run.outcome - run.sent) / run.floor(run.stages.values()) for run in runs]
    bills = [cached_share(chain(*run.waves)) for run in runs]
    yield Figure("Two rounds and the ballot, 3 s a call, over the floor", of_waves, "×", 1.03, 1.01)
    yield Figure("Send to outcome with every step, over its critical path", whole, "×", 1.03, 1.02)
    yield Figure("Input bill of the waves, over the same uncached: Claude", bills, "×", 0.25, 0.19)

    waits = [f"{1000 * median(each):.0f} ms" for each in zip(*(run.waits for run in runs), strict=True)]
    rows = [
        [name, len(calls), f"{runs[0].floor([calls]):.2f} s", f"{median(wall([r.stages[name]]) for r in runs):.2f} s"]
        for name, calls in runs[0].stages.items()
    ]
    rows = [[*row, wait] for row, wait in zip([*rows, ["outcome", "", "", ""]], waits, strict=True)]
    yield Table(["Critical path", "Calls", "Floor", "Took", "Wait before it"], rows)


def vendors(repeats):
    """Ten seats over three vendors, each of which caches a wave's prefix for its own seats alone."""
    script, timing = Lifelike(), {"first_byte": FIRST_BYTE}
    with (
        fresh_rig(script, **timing) as rig,
        FakeVendor("openai", script, **timing) as openai,
        FakeVendor("google", script, **timing) as google,
    ):
        for api in (openai, google):
            rig.variables |= {api.url_variable: api.url, api.key_variable: api.key}
        with rig.running(provider="mixed", member_models=MIXED):
            rig.decide(depth="standard")
    on_claude, others = (
        [call for call in calls if _stage_of(call) in WAVES] for calls in (rig.api.calls, openai.calls + google.calls)
    )
    assert len(on_claude + others) == 30 and len({call.model for call in on_claude + others}) == 3
    paid = input_bill(on_claude) + sum(call.input_cost for call in others)
    uncached = input_bill(on_claude, cached=False) + sum(call.uncached_input_cost for call in others)
    yield Figure("Input bill of the waves, over the same uncached: three vendors", [paid / uncached], "×", 0.5, 0.45)


def memory(repeats):
    """A member's memory follows the cache marker, so it changes the bill as well as the time."""
    run = session(Lifelike(), LATENCY, memories=1000)
    whole = (run.outcome - run.sent) / run.floor(run.stages.values())
    yield Figure("With 1,000 entries in each memory: Send to outcome, over its critical path", [whole], "×")
    yield Figure("… input bill of the waves, over the same uncached", [cached_share(chain(*run.waves))], "×")


@cache
def usual_session(latency, number):
    """Kept by its number, so that the comparison with the peers can use the same runs."""
    return session(Lifelike(), latency)


def session(script, latency, memories=0):
    """A new daemon's first session, in which the check finds a blocking flaw, so that the reply is mended too."""
    script.on("check", times=1, flaws=[{"problem": prose(35, 0), "fix": prose(25, 0), "blocking": True}])
    with fresh_rig(script) as rig:
        if memories:
            lengthen_memories(rig, memories)
        with rig.running():
            request = rig.ask(depth="standard")
            interview = rig.session_of(request, reaching="questions-1")
            rig.settle()
            rig.api.calls.clear()
            rig.api.latency, rig.api.first_byte, sent = latency, FIRST_BYTE, time.monotonic()
            interview.send()
            rig.session_of(request, reaching="outcome")
            outcome, rig.api.latency = time.monotonic(), 0
    stages = {name: [call for stage, call in _named(rig.api.calls) if stage in name.split(", ")] for name in PATH}
    assert [sum(call.status == 200 for call in stages[name]) for name in WAVES] == [10, 10, 10]
    assert all(ended(one) <= began(next) for one, next in pairwise(stages.values())), "PATH is out of date."
    return Timeline(sent, stages, outcome, latency)


def _stage_of(call):
    return f"round {round_of(call)}" if call.task == "turn" else task_of(call)


def _named(calls):
    """Each call with its stage. The reply and its check come twice."""
    again, seen = {"advice": "repair", "check": "recheck"}, set()
    for call in calls:
        stage = _stage_of(call)
        yield again.get(stage, stage) if stage in seen else stage, call
        seen.add(stage)


def _shares_a_prefix(stage):
    """A call with web tools reads the cache too, but only what it wrote there itself."""
    return any(call.usage.get("cache_read_input_tokens") and not call.tools for call in stage)


def began(stage):
    return min(call.received for call in stage)


def ended(stage):
    return max(call.ended for call in stage)


def wall(stages):
    return ended(stages[-1]) - began(stages[0])


def input_bill(calls, *, cached=True):
    read_only = (
        replace(call, usage=call.usage | {"output_tokens": 0, "server_tool_use": {}}) for call in calls if call.usage
    )
    return sum(billing.cost(call, cached=cached) for call in read_only)


def cached_share(calls):
    calls = list(calls)
    return input_bill(calls) / input_bill(calls, cached=False)
