"""A session arranged for reading. The wording is the layouts'."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

from council_daemon.protocol import checkpoint, research
from council_daemon.protocol.convergence import Position, Standing
from council_daemon.protocol.session import Session


@dataclass(frozen=True)
class StepName:
    """`round-2/holt.failed-1` is of the family `round`, with the number 2, and its leaf is `holt`."""

    family: str
    number: int | None
    leaf: str
    member: str | None
    topic: str | None


def step_name(session: Session, step: str) -> StepName:
    call = re.sub(r"(\.fresh)?(\.failed-\d+)?$", "", step)
    head, _, leaf = call.partition("/")
    numbered = re.fullmatch(r"(.+?)-(\d+)", head)
    family, number = (numbered[1], int(numbered[2])) if numbered else (head, None)
    member = leaf if family in ("round", "vote", "memory") and leaf in session.members else None
    findings = research.findings(session) if family == "research" else []
    topic = next((finding.call.subject for finding in findings if finding.call.name == call), None)
    return StepName(family, number, leaf, member, topic)


def sides(standing: Standing) -> list[tuple[str, list[Position]]]:
    """Each stance with those who hold it, the largest side first."""
    held = [(stance, [standing.positions[m] for m in standing.holders(stance)]) for stance, _ in standing.weights]
    return sorted(held, key=lambda side: -len(side[1]))


def letters(session: Session) -> dict[str, str]:
    """A letter for every stance that was ever held, so that a table need not repeat long options. A is the winner's."""
    held = (stance for round in reversed(session.rounds) for stance, _ in sides(session.standing(round.number)))
    stances = dict.fromkeys((session.final.positions[session.winner].stance, *held))
    return {stance: ascii_uppercase[index % 26] * (index // 26 + 1) for index, stance in enumerate(stances)}


def moves(session: Session, number: int) -> list[tuple[Position, Position]]:
    """Where each member who changed sides in a round stood before it, and after."""
    before, after = session.standing(number - 1).positions, session.standing(number).positions
    return [(before[m], after[m]) for m in after if m in before and before[m].stance != after[m].stance]


def firmest_dissent(session: Session) -> Position | None:
    positions = session.final.positions
    dissent = (position for position in positions.values() if position.stance != positions[session.winner].stance)
    return max(dissent, key=lambda position: position.turn.conviction, default=None)


def idle_turns(session: Session) -> list[tuple[int, str]]:
    """The round and member of each turn that a fresh start did not mend."""
    turns = ((round, member) for round in session.rounds for member in round.seats)
    return [(round.number, member) for round, member in turns if checkpoint.disengaged(session, round, member)]
