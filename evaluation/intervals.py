"""A 95% interval for the mean of paired differences, which stays honest when there are only a few."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float

    @property
    def is_shown(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0


def paired(differences: Sequence[float], *, bound: float) -> Difference:
    """`bound` is the largest that one difference can be, either way.

    A few equal differences have no spread, and would pass for certainty. So one made-up pair is added at each
    extreme before the normal interval is taken. The mean that is reported leaves them out.
    """
    padded = [*differences, -bound, bound]
    centre, margin = fmean(padded), _Z * stdev(padded) / sqrt(len(padded))
    return Difference(fmean(differences), max(-bound, centre - margin), min(bound, centre + margin))
