"""What is asked, who answers, and what an answer holds."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import Literal, Protocol

from pydantic import BaseModel

from council_daemon import Usage
from council_daemon.protocol.records.rulings import Bill

Arm = Literal["One call", "Majority", "Blind round", "No Auditor", "Council"]
Measure = Literal["Accuracy", "Regret", "Slips caught", "False alarms", "Brier score", "No answer", "Dollars"]


class Answer(BaseModel, frozen=True):
    """What one arm made of one case."""

    choice: str | None = None
    percent: float | None = None
    """The probability, if the case is a forecast."""
    corrections: tuple[str, ...] = ()
    """From each reply, all that it put above its verdict as a mistake of the user's. Empty text if there was none."""
    tokens: int = 0
    usd: float = 0


class Key(Protocol):
    """Knows the right answer. No model sees it."""

    def score(self, answer: Answer) -> dict[Measure, float]: ...


@dataclass(frozen=True)
class Case:
    id: str
    note: str
    options: tuple[str, ...]
    shape: Literal["choice", "estimate"]
    key: Key

    def by_lot(self, tied: Iterable[str]) -> str:
        """Break a tie blindly, and the same way at every start."""
        return random.Random(self.id).choice(sorted(tied))

    def most_chosen(self, choices: Iterable[str | None]) -> str | None:
        counts = Counter(filter(None, choices))
        leaders = [choice for choice, count in counts.items() if count == max(counts.values())]
        return self.by_lot(leaders) if leaders else None


Question = tuple[Case, ...]
"""A decision's two twins, or one forecast. Twins share their figures, so the intervals count them as one."""


def middle(percents: Iterable[float | None]) -> float | None:
    given = [percent for percent in percents if percent is not None]
    return median(given) if given else None


def tokens_in(bill: Usage | Bill) -> int:
    """All that was read and written, cached or not."""
    return bill.input_tokens + bill.cache_write_tokens + bill.cache_read_tokens + bill.output_tokens
