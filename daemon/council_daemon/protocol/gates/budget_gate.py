"""The budget gate: what the user may do when the next call would pass a limit."""

import math

from council_daemon.protocol.gates.gate import Gate, pick
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.stages import Stages, ask


def offer_more_budget(session: Session) -> Stages:
    shortfalls = session.series("budget", Shortfall)
    if not shortfalls or (session.close and shortfalls[-1].in_debate):
        return
    name, shortfall = step_names.numbered("budget", len(shortfalls)), shortfalls[-1]
    # Twice what is needed now, since later calls set aside more.
    enough = math.ceil(max(shortfall.spent, session.estimated_usd) + 2 * shortfall.needed)
    amounts = {min(shortfall.cap, amount) for amount in (max(enough, 2 * session.budget), shortfall.cap)}
    raises = [f"raise:{amount:g}" for amount in sorted(amounts) if amount > session.budget]
    choices = [
        *(raises if raises and shortfall.limit == "session" else ["retry"]),
        *(["vote"] if session.complete_rounds and not session.close else []),
        "drop" if shortfall.message else "stop",
    ]
    yield from ask(session, name, Gate(kind="budget", items=(pick("budget", choices),), about=(name,)))
