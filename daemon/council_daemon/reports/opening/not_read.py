"""The lines that name what the user linked but the council did not read, in the interview and the outcome."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from council_daemon.protocol.opening.also_read import NotRead, Reason


@dataclass(frozen=True)
class Line:
    """All that was found in one place and left for one reason, so that the list stays short on a phone."""

    names: list[str]
    where: str
    reason: Reason
    problem: str


def lines(left: Iterable[NotRead]) -> list[Line]:
    names = defaultdict(list)
    for each in left:
        names[each.candidate.why, each.reason, each.candidate.problem].append(each.candidate.name)
    return [Line(alike, *cause) for cause, alike in names.items()]
