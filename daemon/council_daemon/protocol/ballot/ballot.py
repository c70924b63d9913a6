"""The vote: each member casts one ballot, and the user breaks a tie."""

from council_daemon.protocol.gates.gate import Gate, pick
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.stages import Stages, ask, attempts, wave


def vote(session: Session) -> Stages:
    yield from wave(session, "vote", [Call(step_names.ballot(member), "ballot", member) for member in session.present])
    if not session.verdict and (len(session.tally.leaders) > 1 or "tie" in session.gates):
        yield attempts(session, [Call("tie", "tie", dispensable=True)])
        yield from ask(session, "tie", Gate(kind="tie", items=(pick("tie", session.tally.leaders),)))
