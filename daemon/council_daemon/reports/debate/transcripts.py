"""The record of the debate: `initial-answers.md`, `revised-answers.md` and `votes.md`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.debate import checkpoint
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Persona
from council_daemon.protocol.records.replies import Ballot, Digest
from council_daemon.protocol.records.rulings import Round
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.debate import views
from council_daemon.reports.links import Links
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class Seat:
    member: str
    turn: parts.TurnReport | None
    disengaged: bool
    fresh_start: bool


@dataclass(frozen=True)
class RoundReport:
    number: int
    is_follow_up: bool
    sides: dict[str, int]
    digest: Digest | None
    news: tuple[str, ...]
    wildcard: Persona | None
    seats: list[Seat]


@dataclass(frozen=True)
class InitialAnswers(Report):
    layout = "initial-answers"

    frontmatter: dict[str, Any]
    title: str
    round: RoundReport


@dataclass(frozen=True)
class RevisedAnswers(Report):
    layout = "revised-answers"

    frontmatter: dict[str, Any]
    title: str
    rounds: list[RoundReport]


@dataclass(frozen=True)
class Votes(Report):
    layout = "votes"

    frontmatter: dict[str, Any]
    title: str
    tally: list[parts.StanceVotes]
    ballots: dict[str, Ballot | None]
    voted_for_self: list[str]


def initial_answers(session: Session, to: Links) -> InitialAnswers:
    frontmatter = parts.transcript_frontmatter("council-initial-answers", session, to)
    return InitialAnswers(frontmatter, session.request.title, _round(session, session.rounds[0]))


def revised_answers(session: Session, to: Links) -> RevisedAnswers:
    frontmatter = parts.transcript_frontmatter("council-revised-answers", session, to)
    return RevisedAnswers(frontmatter, session.request.title, [_round(session, round) for round in session.rounds[1:]])


def votes(session: Session, to: Links) -> Votes:
    ballots = session.tally.ballots
    return Votes(
        frontmatter=parts.transcript_frontmatter("council-votes", session, to),
        title=session.request.title,
        tally=parts.tally(session),
        ballots={member: ballots.get(member) for member in session.members},
        voted_for_self=[member for member, ballot in ballots.items() if ballot.vote == member],
    )


BY_NOTE: dict[str, Callable[[Session, Links], Report]] = {
    "initial-answers": initial_answers,
    "revised-answers": revised_answers,
    "votes": votes,
}


def _round(session: Session, round: Round) -> RoundReport:
    return RoundReport(
        number=round.number,
        is_follow_up=round.number > session.depth.rounds,
        sides=views.head_count(session, round.number),
        digest=parts.digest(session, round.number),
        news=round.news,
        wildcard=round.wildcard,
        seats=[_seat(session, round, member) for member in round.seats],
    )


def _seat(session: Session, round: Round, member: str) -> Seat:
    said = session.turn(round.number, member)
    return Seat(
        member=member,
        turn=parts.turn(session, round, member, said) if said else None,
        disengaged=checkpoint.disengaged(session, round, member),
        fresh_start=session.has(step_names.turn(round.number, member, fresh=True)),
    )
