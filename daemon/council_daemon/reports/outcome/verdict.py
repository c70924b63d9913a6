"""The council's verdict, as every note and command gives it."""

from dataclasses import dataclass

from council_daemon.protocol.audit import audit
from council_daemon.protocol.debate.convergence import Position
from council_daemon.protocol.records.session import Session
from council_daemon.reports.debate import views


@dataclass(frozen=True)
class Rival:
    """A stance that had more votes than the winner's, and lost by splitting them between its answers."""

    best: Position
    votes: int


@dataclass(frozen=True)
class VerdictReport:
    sentence: str
    won: Position
    votes: int
    """For all the answers that advise the same as the winner's."""
    split: bool
    blocked: bool
    """A blocking flaw stands against it."""
    rival: Rival | None
    did_not_vote: tuple[str, ...]
    too_shallow: bool
    """The decision is hard to undo, and was not debated in depth."""


def sentence(session: Session) -> str:
    """The Synthesizer's one sentence or, if its report failed, the winning answer's headline."""
    return session.synthesis.verdict if session.synthesis else session.final.positions[session.winner].turn.headline


def report(session: Session) -> VerdictReport:
    tally, positions = session.tally, session.final.positions
    allies = views.allies(session)
    won, rival = positions[session.winner], tally.rival(session.winner)
    return VerdictReport(
        sentence=sentence(session),
        won=won,
        votes=sum(tally.votes.get(member, 0) for member in allies),
        split=views.is_split(session),
        blocked=bool(audit.blocking(session)),
        rival=Rival(positions[rival], tally.by_stance[positions[rival].stance])
        if rival and rival not in allies
        else None,
        did_not_vote=tuple(member for member in session.members if member not in tally.ballots),
        too_shallow=session.interview.irreversible and session.agenda.depth != "deep",
    )
