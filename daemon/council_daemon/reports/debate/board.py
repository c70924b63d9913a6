"""The board: where each member stands after a round. `status.md` and the `board` and `timeline` commands show it."""

from collections.abc import Collection
from dataclasses import dataclass

from council_daemon.protocol.debate import voices
from council_daemon.protocol.records.session import Session
from council_daemon.reports.debate import views


@dataclass(frozen=True)
class Place:
    """One member's place on the board. What comes from their answer is None until they have given one."""

    member: str
    name: str
    as_of_round: int | None
    stance: str | None
    conviction: int | None
    headline: str | None
    shifted_from: str | None
    what_changed: str | None
    steelman: bool
    """Their turn in this round argued the other side, so their earlier answer still counts."""
    conviction_change: int | None
    """Since the round before, if they answered in both."""
    votes: int
    awaited: bool
    thinking: bool
    absent: bool
    model: str | None
    """What gave the answer."""


@dataclass(frozen=True)
class Board:
    round: int
    leading: str | None
    convergence: int | None
    mean_conviction: int | None
    members: tuple[Place, ...]
    """In seating order."""
    sides: dict[str, list[Place]]
    """The members under their stances, the largest side first."""
    unanswered: tuple[Place, ...]
    seeks_agreement: bool
    """False for a review, which has no convergence."""
    only_model: str | None
    """The model that gave every answer, if one did."""


def report(session: Session, number: int, thinking: Collection[str] = ()) -> Board:
    standing, earlier = session.standing(number), session.standing(max(0, number - 1)).positions
    awaited = session.awaited(session.rounds[number - 1]) if number and not session.has("cancel") else []

    models = voices.models(session, number)

    def place(member: str) -> Place:
        now, before = standing.positions.get(member), earlier.get(member)
        is_new = now and now.round == number
        return Place(
            member=member,
            name=session.members[member].name,
            as_of_round=now.round if now else None,
            stance=now.stance if now else None,
            conviction=now.turn.conviction if now else None,
            headline=now.turn.headline if now else None,
            shifted_from=before.stance if now and before and before.stance != now.stance else None,
            what_changed=now.turn.what_changed if now else None,
            steelman=bool(now and not is_new and session.turn(number, member)),
            conviction_change=now.turn.conviction - before.turn.conviction if now and before and is_new else None,
            votes=session.tally.votes.get(member, 0),
            awaited=member in awaited,
            thinking=member in thinking,
            absent=member in session.absent,
            model=models.get(member),
        )

    places = {member: place(member) for member in session.members}
    return Board(
        round=number,
        leading=standing.leading if session.seeks_agreement else None,
        convergence=session.convergence(number),
        seeks_agreement=session.seeks_agreement,
        mean_conviction=standing.mean_conviction if standing.positions else None,
        members=tuple(places.values()),
        sides={stance: [places[each.member] for each in holders] for stance, holders in views.sides(standing)},
        unanswered=tuple(each for each in places.values() if each.stance is None),
        only_model=next(iter(models.values())) if len(set(models.values())) == 1 and not session.request.deal else None,
    )
