"""How far a session has come, in the words that `status.md` uses."""

from council_daemon.protocol.opening import first_opinion
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session


def phase(session: Session) -> str:
    if first_opinion.is_the_answer(session):
        return "done" if session.has("done") else "outcome"
    tie = step_names.offer("tie")
    ends = {
        "interview": "plan",
        "brief": "seats",
        "research": step_names.numbered("round", 1),
        step_names.numbered("round", len(session.rounds)): "close",
        "ballot": step_names.FILED_VOTES,
        "tie": step_names.answer(tie) if session.has(tie) else step_names.FILED_VOTES,
        "outcome": step_names.FILED_OUTCOME,
        "memory": "done",
    }
    return next((name for name, end in ends.items() if not session.has(end)), "done")
