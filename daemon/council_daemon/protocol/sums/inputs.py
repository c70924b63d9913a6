"""An input of the sums: its value, whose word that is, and how far off it may be."""

import math
from collections.abc import Mapping
from typing import Literal, Self

from council_daemon.language import _
from council_daemon.protocol.records.material import Data
from council_daemon.protocol.sums.formulas import is_legal_name

USER, GUESS, RULE = "user", "guess", "rule:"
"""The sources that are not a note's name. `RULE` is followed by the law or tariff that sets the figure."""

WIDENING = 1.4
"""Models and people guess ranges too narrowly, by about this much."""

Origin = Literal["yours", "source", "rule", "worked_out", "guessed"]


class Input(Data):
    name: str
    """What formulas call it."""
    label: str
    value: float
    """In its unit: 4.5 with the unit % is 4.5, which a formula divides by 100."""
    low: float
    high: float
    """The truth is taken to lie between `low` and `high` 9 times in 10."""
    unit: str
    source: str
    formula: str = ""
    """If it follows from other inputs. Code then works out its value, and it has no range of its own."""
    in_words: str = ""
    """The source's own words, if they spell the figure out."""
    guessed: bool = False
    range_guessed: bool = False
    """Its source gives the value, but not the range."""

    @property
    def origin(self) -> Origin:
        if self.guessed:
            return "guessed"
        if self.formula:
            return "worked_out"
        return "yours" if self.source == USER else "rule" if self.source.startswith(RULE) else "source"

    @property
    def has_range(self) -> bool:
        return self.low != self.high

    @property
    def has_guessed_range(self) -> bool:
        return self.has_range and (self.guessed or self.range_guessed)

    def fixed_at(self, value: float) -> Self:
        return self.model_copy(update={"value": float(value), "low": float(value), "high": float(value)})

    def as_told(self, value: float, ends: tuple[float, float] | None = None) -> Self:
        """With a value of the user's in place of what it had, and with their range or none."""
        low, high = ends or (value, value)
        theirs = {"source": USER, "formula": "", "guessed": False, "range_guessed": False}
        return self.fixed_at(value).model_copy(update=theirs | {"low": float(low), "high": float(high)})

    def along(self, reach: float) -> float:
        """The value so far out: -1 is its low, 0 its value and 1 its high.

        Beyond its range a quantity keeps its sign, and a share stays within 100%.
        """
        end, reach = (self.low if reach < 0 else self.high), abs(reach)
        if self.value and 0 < end / self.value < 1:  # It shrinks by a factor, and so never comes to zero.
            return self.value * math.pow(end / self.value, reach)
        is_share = self.unit.strip() == "%" and self.high <= 100
        floor = 0 if self.low >= 0 else -math.inf
        ceiling = 100 if is_share else 0 if self.high <= 0 else math.inf
        return min(max(self.value + (end - self.value) * reach, floor), ceiling)

    def widened(self) -> Self:
        """With a guessed range made wider, and its ends rounded."""
        low, high = self.along(-WIDENING), self.along(WIDENING)
        if not (self.has_guessed_range and 1e-9 < high - low < 1e15):
            return self
        places = 1 - math.floor(math.log10(high - low))
        low = min(self.low, round(low, places) or low) if self.low < self.value else self.low
        high = max(self.high, round(high, places) or high) if self.high > self.value else self.high
        return self.model_copy(update={"low": low, "high": high})

    def why_unusable(self, uses: Mapping[str, int]) -> str:
        """Why no formula may use it, if none may. `uses` counts the inputs of each name."""
        if not is_legal_name(self.name):
            return _("Its name, %(name)s, is not legal in a formula. Use a name such as monthly_rent.", name=self.name)
        if uses[self.name] > 1:
            return _("More than one input is called %(name)s.", name=self.name)
        return "" if math.isfinite(self.value) else _("Its value is not a finite number.")

    def why_bad_range(self) -> str:
        if not math.isfinite(self.high - self.low):
            return _("Its range is not finite.")
        if self.low > self.high:
            return _(
                "Its low, %(low)s, is above its high, %(high)s.",
                low=format(self.low, ".12g"),
                high=format(self.high, ".12g"),
            )
        if not self.low <= self.value <= self.high:
            return _(
                "Its value, %(value)s, is outside its range of %(low)s to %(high)s.",
                value=format(self.value, ".12g"),
                low=format(self.low, ".12g"),
                high=format(self.high, ".12g"),
            )
        return ""
