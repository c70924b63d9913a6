"""What members said the user must know. Code keeps every finding, whatever the plan makes of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Finding, Turn
from council_daemon.protocol.records.rulings import Round
from council_daemon.protocol.records.session import Session


@dataclass(frozen=True)
class Raised:
    number: int
    """The number by which the plan refers to it."""
    finding: Finding
    members: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    """Findings that make one point, and what became of it."""

    fate: str
    """A `Fate`, or "overlooked" if the plan said nothing, or "unweighed" if no plan was asked to."""
    summary: str
    note: str
    raised: tuple[Raised, ...]


def raised(session: Session, *, before_round: int | None = None) -> list[Raised]:
    """By round and seat. The very same finding from several members, or in several rounds, is one."""
    authors: dict[Finding, list[str]] = {}
    for member, turn in _turns(session, before_round):
        for finding in turn.findings:
            authors.setdefault(finding, []).append(member)
    return [
        Raised(number, finding, tuple(dict.fromkeys(members)))
        for number, (finding, members) in enumerate(authors.items(), start=1)
    ]


def groups(session: Session) -> list[Group]:
    """Each finding exactly once: in the order that the plan gave them, and then those that it did not mention."""
    left = {each.number: each for each in raised(session)}
    plan, found = session.synthesis, []
    for said in plan.findings if plan else ():
        if covered := tuple(left.pop(number) for number in dict.fromkeys(said.numbers) if number in left):
            found.append(Group(said.fate, said.summary or covered[0].finding.text, said.note, covered))
    fate = "overlooked" if plan and not session.request.embedded else "unweighed"
    return found + [Group(fate, each.finding.text, each.finding.fix, (each,)) for each in left.values()]


def _turns(session: Session, before_round: int | None) -> Iterator[tuple[str, Turn]]:
    """Even a turn that a fresh start replaced, or that came after the vote was called, may hold a finding."""
    for round in session.series("round", Round)[: before_round and before_round - 1]:
        for member in (seat for seat in round.seats if seat in session.members):
            for fresh in (False, True):
                if turn := session.get(step_names.turn(round.number, member, fresh=fresh), Turn):
                    yield member, turn
