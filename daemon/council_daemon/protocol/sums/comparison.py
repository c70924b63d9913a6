"""One row of the sums, to be worked out for any values of the inputs, and what moving one input at a time does."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from council_daemon.language import _
from council_daemon.protocol.sums.formulas import BadFormula, Formula
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.numerals import rounded

_STEPS = 64
"""How many values are tried on each side of an input. A lead that comes and goes between two of them is missed."""
_HALVINGS = 30
_MAX_BREAK_EVENS_A_SIDE = 3


@dataclass(frozen=True)
class Swing:
    """The deciding row's margin with one input at each end of its range. Below zero, the leader has lost its lead."""

    input: Input
    at_low: float
    at_high: float
    size: float
    """From the least to the greatest of those two and the margin as it stands."""


@dataclass(frozen=True)
class BreakEven:
    """With the input on this `side` of `value`, and the others as they stand, `leader` leads."""

    input: Input
    value: float
    side: Literal["below", "above"]
    leader: str

    @property
    def roughly(self) -> float:
        """With as few digits as place it well within the input's range, and tell it from the input's value."""
        slack = min((self.input.high - self.input.low) / 100, abs(self.value - self.input.value) / 4)
        short = (rounded(self.value, digits) for digits in range(2, 6))
        return next((each for each in short if abs(each - self.value) <= slack), self.value)


@dataclass(frozen=True)
class Comparison:
    formulas: Mapping[str, Formula]
    """By option."""
    higher_is_better: bool
    values: Mapping[str, float]
    """The inputs as they stand."""
    derived: Mapping[str, Formula]
    """The inputs that follow from others, each after those that it uses."""

    @property
    def names(self) -> set[str]:
        """The inputs that it rests on, directly or by way of others."""
        names = {name for formula in self.formulas.values() for name in formula.names}
        for name, formula in reversed(list(self.derived.items())):
            names |= formula.names if name in names else set()
        return names

    def figures(self, moved: Mapping[str, float]) -> dict[str, float]:
        """Each option's figure, with these inputs moved and the others as they stand."""
        values = {**self.values, **moved}
        for name, formula in self.derived.items():
            values[name] = formula.value(values)
        return {option: formula.value(values) for option, formula in self.formulas.items()}

    def best(self, figures: Mapping[str, float]) -> str:
        return (max if self.higher_is_better else min)(figures, key=figures.__getitem__)

    def margin(self, figures: Mapping[str, float], option: str) -> float:
        """How far an option is ahead of the best other one. With no other, its own figure."""
        others = {other: figure for other, figure in figures.items() if other != option}
        if not others:
            return figures[option]
        own, rival = figures[option], others[self.best(others)]
        if not math.isfinite(own - rival):
            raise BadFormula(_("Its options are too far apart for the difference to be finite."))
        if math.isclose(own, rival, rel_tol=1e-12):  # 0.1 + 0.2 does not beat 0.3.
            return 0.0
        return own - rival if self.higher_is_better else rival - own

    def leader(self, figures: Mapping[str, float]) -> str:
        """Empty for a tie or a lone figure."""
        best = self.best(figures)
        return best if len(figures) > 1 and self.margin(figures, best) > 0 else ""

    def swing(self, moved: Input) -> Swing:
        favourite = self.best(self.figures({}))
        margins = [
            self.margin(self.figures({moved.name: value}), favourite) for value in (moved.low, moved.high, moved.value)
        ]
        return Swing(moved, margins[0], margins[1], max(margins) - min(margins))

    def break_evens(self, moved: Input, end: float) -> list[BreakEven]:
        """Each change of leader on the way from the input's value to one end of its range."""
        if len(self.formulas) < 2 or end == moved.value:
            return []
        side: Literal["below", "above"] = "below" if end < moved.value else "above"
        found: list[BreakEven] = []
        leader, near = self._leader_at(moved, moved.value), moved.value
        for far in _steps(moved.value, end):
            while self._leader_at(moved, far) not in ("", leader):
                near, leader = self._change(moved, near, far, leader)
                found.append(BreakEven(moved, _tidy(near, moved), side, leader))
                if len(found) == _MAX_BREAK_EVENS_A_SIDE:
                    return found
            near = far
        return found

    def _change(self, moved: Input, near: float, far: float, leader: str) -> tuple[float, str]:
        """Where between two values another option takes the lead, and which."""
        for _step in range(_HALVINGS):
            middle = near + (far - near) / 2
            near, far = (middle, far) if self._leader_at(moved, middle) in ("", leader) else (near, middle)
        return far, self._leader_at(moved, far)

    def _leader_at(self, moved: Input, value: float) -> str:
        """Nobody leads at a tie, or where a formula has no value."""
        with suppress(BadFormula):
            return self.leader(self.figures({moved.name: value}))
        return ""


def _steps(start: float, end: float) -> Iterator[float]:
    yield from (start + (end - start) / _STEPS * step for step in range(1, _STEPS))
    yield end


def _tidy(value: float, moved: Input) -> float:
    """Without the digits that only the search put there: 40, not 40.000000002."""
    places = 8 - math.floor(math.log10(moved.high - moved.low))
    return min(max(round(value, places), moved.low), moved.high) + 0.0
