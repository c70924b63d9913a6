"""Where the council stands. All of it is derived from stances and convictions; no model asserts it."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from council_daemon.protocol.records.replies import Turn

AGREED = Fraction(90, 100)
DEADLOCK_SHARE = Fraction(40, 100)
DEADLOCK_LEAD = Fraction(10, 100)


@dataclass(frozen=True)
class Position:
    """A member's last turn that counts."""

    member: str
    round: int
    stance: str
    """The turn's stance, or what its "something else" has become."""
    turn: Turn


@dataclass(frozen=True)
class Standing:
    positions: dict[str, Position]

    @cached_property
    def weights(self) -> list[tuple[str, int]]:
        """Each stance with its total conviction, heaviest first."""
        weights: Counter[str] = Counter()
        for position in self.positions.values():
            weights[position.stance] += position.turn.conviction
        return sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))

    @property
    def leading(self) -> str | None:
        return None if self._share(0) is None else self.weights[0][0]

    @property
    def percent(self) -> int | None:
        """Convergence: the leading stance's share of all conviction. Undefined when there is none."""
        share = self._share(0)
        return None if share is None else int(share * 100 + Fraction(1, 2))

    @property
    def mean_conviction(self) -> int:
        return round(sum(weight for _, weight in self.weights) / max(1, len(self.positions)))

    @property
    def agreed(self) -> bool:
        return (self._share(0) or 0) >= AGREED

    @property
    def deadlocked(self) -> bool:
        first = self._share(0)
        return first is not None and (first < DEADLOCK_SHARE or first - (self._share(1) or 0) < DEADLOCK_LEAD)

    def holders(self, stance: str) -> list[str]:
        return [member for member, position in self.positions.items() if position.stance == stance]

    def _share(self, rank: int) -> Fraction | None:
        total = sum(weight for _, weight in self.weights)
        return Fraction(self.weights[rank][1], total) if total and rank < len(self.weights) else None
