"""Who spoke on which model, and whether the council's split followed its personas or its vendors."""

from collections.abc import Mapping
from itertools import combinations
from statistics import fmean
from typing import Literal

from council_daemon.protocol.records.session import Session

Split = Literal["one source", "none", "unclear", "sources", "personas"]
"""How stances lie across the members' sources, which are vendors or models. `unclear`: no two members shared one."""

_CLEAR_GAP = 0.5


def models(session: Session, number: int) -> dict[str, str]:
    """The model behind each member's answer as it stood after a round."""
    positions = session.standing(number).positions
    bills = {member: session.records[session.turn_step(at.round, member)].bill for member, at in positions.items()}
    return {member: bill.model for member, bill in bills.items() if bill}


def split(stances: Mapping[str, str], sources: Mapping[str, str]) -> Split:
    """It followed the sources if two members who shared one agreed far more often than two who did not."""
    if len(set(sources.values())) < 2:
        return "one source"
    agreed: dict[bool, list[bool]] = {True: [], False: []}
    for one, other in combinations(sources, 2):
        agreed[sources[one] == sources[other]].append(stances[one] == stances[other])
    within, between = agreed[True], agreed[False]
    if all(within + between):
        return "none"
    if not within:
        return "unclear"
    return "sources" if fmean(within) - fmean(between) >= _CLEAR_GAP else "personas"
