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
    stances = dict.fromkeys((session.won.stance, *held))
    return {stance: ascii_uppercase[index % 26] * (index // 26 + 1) for index, stance in enumerate(stances)}


def moves(session: Session, number: int) -> list[tuple[Position, Position]]:
    """Where each member who changed sides in a round stood before it, and after."""
    before, after = session.standing(number - 1).positions, session.standing(number).positions
    return [(before[m], after[m]) for m in after if m in before and before[m].stance != after[m].stance]


def is_split(session: Session) -> bool:
    """Whether the council ended deadlocked, with those who advise the same as the winner counted on its side."""
    merged = dict(session.final.positions)
    for member in _same_advice(session):
        merged[member] = replace(merged[member], stance=session.won.stance)
    return session.seeks_agreement and Standing(merged).deadlocked


def firmest_dissent(session: Session) -> Position | None:
    return next((position for position in session.dissent if position.member not in _same_advice(session)), None)


def _same_advice(session: Session) -> list[str]:
    """Those who the Synthesizer says advise the same as the winner, under another stance."""
    named = session.synthesis.same_advice if session.synthesis else ()
    return [member for member in session.final.positions if member in named]
