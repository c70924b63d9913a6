"""The outcome's timeline: how many held each stance round by round, and each member's first and last position."""

from dataclasses import dataclass

from council_daemon.protocol.debate.convergence import Position
from council_daemon.protocol.records.session import Session
from council_daemon.reports.debate import views


@dataclass(frozen=True)
class Held:
    letter: str
    conviction: int


@dataclass(frozen=True)
class Path:
    member: str
    blind: Held | None
    """None for a member who joined after the first round."""
    last: Held
    moved: bool


@dataclass(frozen=True)
class Timeline:
    later_rounds: list[int]
    stances: list[tuple[str, str, list[int]]]
    """Each stance's letter, its words, and how many held it after each round."""
    convergence: list[int | None]
    mean_conviction: list[int]
    members: list[Path]


def report(session: Session) -> Timeline:
    letters = views.letters(session)
    standings = [session.standing(round.number) for round in session.rounds]

    def held(position: Position) -> Held:
        return Held(letters[position.stance], position.turn.conviction)

    def path(last: Position) -> Path:
        first = standings[0].positions.get(last.member)
        moved = first is not None and first.stance != last.stance
        return Path(last.member, held(first) if first else None, held(last), moved)

    return Timeline(
        later_rounds=[round.number for round in session.rounds[1:]],
        stances=[(letter, stance, [len(s.holders(stance)) for s in standings]) for stance, letter in letters.items()],
        convergence=[standing.percent for standing in standings if session.seeks_agreement],
        mean_conviction=[standing.mean_conviction for standing in standings],
        members=list(map(path, session.final.positions.values())),
    )
