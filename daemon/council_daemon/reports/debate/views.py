"""Ways of arranging the debate that several reports share: its sides, who moved, and who dissents."""

from dataclasses import replace
from string import ascii_uppercase

from council_daemon.protocol.debate.convergence import Position, Standing
from council_daemon.protocol.records.session import Session


def sides(standing: Standing) -> list[tuple[str, list[Position]]]:
    """Each stance with those who hold it, the largest side first."""
    held = [(stance, [standing.positions[m] for m in standing.holders(stance)]) for stance, _ in standing.weights]
    return sorted(held, key=lambda side: -len(side[1]))


def head_count(session: Session, number: int) -> dict[str, int]:
    """How many members held each stance after a round, the largest side first."""
    return {stance: len(holders) for stance, holders in sides(session.standing(number))}


def letters(session: Session) -> dict[str, str]:
    """A letter for every stance that was ever held, so that a table need not repeat long options. A is the winner's."""
    held = (stance for round in reversed(session.rounds) for stance in head_count(session, round.number))
    stances = dict.fromkeys((session.final.positions[session.winner].stance, *held))
    return {stance: ascii_uppercase[index % 26] * (index // 26 + 1) for index, stance in enumerate(stances)}


def moves(session: Session, number: int) -> list[tuple[Position, Position]]:
    """Where each member who changed sides in a round stood before it, and after."""
    before, after = session.standing(number - 1).positions, session.standing(number).positions
    return [(before[m], after[m]) for m in after if m in before and before[m].stance != after[m].stance]


def allies(session: Session) -> list[str]:
    """The winner, those who share its stance, and those who the Synthesizer says advise the same under another."""
    same = session.synthesis.same_advice if session.synthesis else ()
    return list(dict.fromkeys((*session.final.holders(session.final.positions[session.winner].stance), *same)))


def is_split(session: Session) -> bool:
    """Whether the council ended deadlocked, with the winner's allies counted as one side."""
    positions, side = session.final.positions, allies(session)
    stance = positions[session.winner].stance
    merged = {member: replace(each, stance=stance) if member in side else each for member, each in positions.items()}
    return session.seeks_agreement and Standing(merged).deadlocked


def firmest_dissent(session: Session) -> Position | None:
    dissent = (position for member, position in session.final.positions.items() if member not in allies(session))
    return max(dissent, key=lambda position: position.turn.conviction, default=None)
