"""How often each option comes out ahead when all the uncertain inputs vary together, and which is worth finding out.

The inputs are drawn independently of one another. Each is seeded by its name, so the same worksheet always has the same
odds, and a fact about one input leaves the draws of the others as they were.
"""

from array import array
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from statistics import NormalDist, fmean, quantiles

from council_daemon.protocol.sums.comparison import Comparison
from council_daemon.protocol.sums.formulas import BadFormula
from council_daemon.protocol.sums.inputs import Input

DRAWS = 2000
"""Enough for a share to be right within about 0.02, and shares are told in tenths."""
CLEAR = 0.65
"""An option that beats another less often than this, which is to say 5 or 6 times in 10, has no lead to speak of."""

_SLICES = 20
_DUMMIES = 8
_TRIFLE = 0.005
"""What is worth less than this share of the spread of the lead is not worth a phone call."""
_LARGEST = 1e100

Figures = Mapping[str, float]


@dataclass(frozen=True)
class FindOut:
    input: Input
    worth: float
    """What knowing it exactly before choosing would gain on average, in the row's unit."""


@dataclass(frozen=True)
class Odds:
    shares: dict[str, float]
    """How often each option comes out ahead, most often first. Empty for a lone figure."""
    too_close: tuple[str, ...]
    """The favourite and the options that it does not clearly beat, if there are any."""
    low: float
    high: float
    """The favourite's lead, or the lone figure, is between `low` and `high` 8 times in 10."""
    find_out: FindOut | None

    @property
    def favourite(self) -> str:
        return next(iter(self.shares), "")


def in_ten(share: float) -> int:
    return int(share * 10 + 0.5)


def odds(row: Comparison, uncertain: Sequence[Input]) -> Odds | None:
    """None if nothing is uncertain, or if the formulas have no value in so many draws that the rest would mislead."""
    draws = _draws(row, uncertain) if uncertain else {}
    if len(draws) < 0.9 * DRAWS:
        return None
    wins = dict.fromkeys(row.formulas, 0.0)
    for figures in draws.values():
        level = [option for option in figures if row.margin(figures, option) >= 0]
        for option in level:
            wins[option] += 1 / len(level)
    favourite, *others = ranked = sorted(row.formulas, key=lambda option: -wins[option])
    low, *_, high = quantiles((row.margin(figures, favourite) for figures in draws.values()), n=10)
    if not others:
        return Odds({}, (), low, high, None)
    close = [other for other in others if _beats(row, draws, favourite, other) < CLEAR]
    return Odds(
        shares={option: wins[option] / len(draws) for option in ranked},
        too_close=(favourite, *close) if close else (),
        low=low,
        high=high,
        find_out=_find_out(row, draws, uncertain, least=_TRIFLE * (high - low)),
    )


@lru_cache(maxsize=128)
def _reaches(seed: str) -> Sequence[float]:
    """For `Input.along`: a normal curve's evenly spaced quantiles, of which 9 in 10 lie between -1 and 1, shuffled."""
    curve = NormalDist(sigma=1 / NormalDist().inv_cdf(0.95))
    return array("d", Random(seed).sample([curve.inv_cdf((place + 0.5) / DRAWS) for place in range(DRAWS)], DRAWS))


def _draws(row: Comparison, uncertain: Sequence[Input]) -> dict[int, Figures]:
    """The figures of each draw that has them, by its number."""
    columns = {each.name: [each.along(reach) for reach in _reaches(each.name)] for each in uncertain}
    draws: dict[int, Figures] = {}
    for number in range(DRAWS):
        with suppress(BadFormula):
            figures = row.figures({name: values[number] for name, values in columns.items()})
            if all(abs(figure) < _LARGEST for figure in figures.values()):  # Their sum must be finite too.
                draws[number] = figures
    return draws


def _beats(row: Comparison, draws: Mapping[int, Figures], option: str, other: str) -> float:
    """How often the one is ahead of the other. A tie counts for half."""
    margins = (row.margin({option: each[option], other: each[other]}, option) for each in draws.values())
    return fmean(0.5 if margin == 0 else margin > 0 for margin in margins)


def _find_out(
    row: Comparison, draws: Mapping[int, Figures], uncertain: Sequence[Input], least: float
) -> FindOut | None:
    """Chance gives some worth even to an input that no formula uses, so a real one must be well above such dummies."""
    noise = max(_worth(row, draws, f"dummy {number}") for number in range(_DUMMIES))
    best = max((FindOut(each, _worth(row, draws, each.name)) for each in uncertain), key=lambda each: each.worth)
    return best if best.worth > max(2 * noise, least) else None


def _worth(row: Comparison, draws: Mapping[int, Figures], name: str) -> float:
    """Slice the draws by one input, and see what choosing within each slice gains over choosing once for all."""

    def means(numbers: Sequence[int]) -> Figures:
        return {option: fmean([draws[number][option] for number in numbers]) for option in row.formulas}

    order = sorted(draws, key=_reaches(name).__getitem__)
    blind, size = row.best(means(order)), len(order)
    slices = (means(order[size * place // _SLICES : size * (place + 1) // _SLICES]) for place in range(_SLICES))
    return fmean(max(0.0, -row.margin(each, blind)) for each in slices)
