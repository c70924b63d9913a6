"""The members' figures, in a session that asks how much or how likely."""

from dataclasses import dataclass
from statistics import median

from council_daemon.protocol.records.session import Session


@dataclass(frozen=True)
class Spread:
    unit: str
    count: int
    median: float
    low: float
    high: float
    lowest: tuple[str, ...]
    """The members who stand at the low end."""
    highest: tuple[str, ...]


def spread(session: Session) -> Spread | None:
    given = {member: each.turn.figure for member, each in session.final.positions.items()}
    figures = {member: figure for member, figure in given.items() if figure is not None}
    if not figures:
        return None
    low, high = min(figures.values()), max(figures.values())
    return Spread(
        unit=session.brief.unit,
        count=len(figures),
        median=median(figures.values()),
        low=low,
        high=high,
        lowest=tuple(member for member, figure in figures.items() if figure == low),
        highest=tuple(member for member, figure in figures.items() if figure == high),
    )
