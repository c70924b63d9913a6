"""Talking back to a standard session at the assumed lengths: how soon a message goes, and what its reply costs."""

import time

from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike, prose
from tests.benchmarks.rig import fresh_rig

MESSAGE_WORDS = 30


def talk(repeats):
    """One talk, in which the Moderator and a member take turns. Each message finds the session at rest."""
    delays, calls = [], []
    with fresh_rig(Lifelike()) as rig, rig.running():
        session = rig.decide(depth="standard")
        rig.until(lambda: (session / "talk.md").exists() and session.state == "done")
        for number in range(1, 2 * repeats + 1):
            rig.settle()
            before, ticked = len(rig.api.calls), time.monotonic()
            session.say(("@holt " if number % 2 == 0 else "") + prose(MESSAGE_WORDS, number))
            calls += rig.until(lambda before=before: rig.api.calls[before:])
            delays.append(1000 * (calls[-1].received - ticked))
            rig.until(lambda number=number: session.read("replies").count("\n**") == number)
    yield Figure("Tick on a message to its call", delays, "ms", 60)
    yield Figure("A reply, with nothing in the cache", [calls[0].cost], "$", 0.15)
    yield Figure("… a follow-up, within the cache's life", [call.cost for call in calls[1:]], "$", 0.05)
