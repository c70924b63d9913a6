"""How far a session has come, in the words that `status.md` uses."""

from council_daemon.protocol.opening import first_opinion
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Failure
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


def failures(session: Session) -> dict[str, Failure]:
    """The steps that have no reply, each with its last failure."""
    failed = ((step_names.failed_call(step), record.data) for step, record in session.records.items())
    return {step: data for step, data in failed if isinstance(data, Failure) and not session.has(step)}


def notices(session: Session) -> list[str]:
    return list(dict.fromkeys(notice for record in session.records.values() for notice in record.notices))
