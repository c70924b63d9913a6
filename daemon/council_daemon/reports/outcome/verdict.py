"""The verdict, as every note and command gives it."""

from dataclasses import dataclass

from council_daemon.protocol.audit import audit
from council_daemon.protocol.opening.first_opinion import gist
from council_daemon.protocol.records.session import Session
from council_daemon.reports.debate import views


@dataclass(frozen=True)
class VerdictReport:
    sentence: str
    blocked: bool = False
    """A blocking flaw stands against it."""
    split: bool = False
    did_not_vote: tuple[str, ...] = ()
    too_shallow: bool = False
    """The decision is hard to undo, and was not debated in depth."""


def sentence(session: Session) -> str:
    """The card's one sentence. If there is no card it is the reply's, and with no reply the winning answer's."""
    if session.synthesis:
        return session.synthesis.verdict
    return gist(session.advice) or session.won.turn.headline


def report(session: Session) -> VerdictReport:
    if not session.council_sat:
        return VerdictReport(sentence(session))
    return VerdictReport(
        sentence=sentence(session),
        blocked=bool(audit.blocking(session)),
        split=views.is_split(session),
        did_not_vote=tuple(member for member in session.members if member not in session.tally.ballots),
        too_shallow=session.interview.irreversible and session.agenda.depth != "deep",
    )
