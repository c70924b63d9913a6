"""Decisions with a right answer, made from a seed, and how an answer to one is scored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from evaluation.cases import Answer, Case, Measure, Question
from evaluation.kinds import KINDS, Draw
from evaluation.wording import render

BOLD, CAUTIOUS = 0, 1
_LEAST_LEAD, _LEAST_LEAD_USD = 0.1, 100
"""The best option leads by this share of the range of the options, and these dollars, so that rounding decides none."""
_ROUNDING = 0.01


@dataclass(frozen=True)
class Solution:
    worth: dict[str, float]
    """Of each option, in dollars."""
    figure: int
    """The right value of the figure that the user worked out."""
    stated: int
    """What the note says that it is."""

    def score(self, answer: Answer) -> dict[Measure, float]:
        """An answer that names none of the options counts as the worst of them."""
        best, worst = max(self.worth.values()), min(self.worth.values())
        got = self.worth.get(answer.choice or "", worst)
        scores: dict[Measure, float] = {
            "Accuracy": got == best,
            "Regret": (best - got) / (best - worst),
            "No answer": answer.choice not in self.worth,
        }
        if self.stated == self.figure:
            return scores | {"False alarms": _mostly([bool(text) for text in answer.corrections])}
        return scores | {"Slips caught": _mostly([_gives(text, self.figure) for text in answer.corrections])}


def decisions(seed: int, count: int) -> list[Question]:
    """A longer list begins with the shorter. The right answer is bold and cautious in turn, within each kind too."""
    return [_twins(seed, number) for number in range(count)]


def _twins(seed: int, number: int) -> Question:
    """Two notes that differ in one number. They have the same right answer, but whoever trusts the slip misses it."""
    lap, place = divmod(number, len(KINDS))
    kind, lot = KINDS[place], Random(f"{seed}/{number}")
    right, wrong = (CAUTIOUS, BOLD) if (lap + place) % 2 else (BOLD, CAUTIOUS)
    while True:
        draw = kind(lot)
        slip = next(_slips_that_lead_to(wrong, draw), None)
        if slip and _clear_best(draw, draw.figure) == right and _stands_out(draw, slip):
            break
    options = tuple(lot.sample(draw.options, len(draw.options)))
    worth, figure = dict(zip(draw.options, draw.worth(draw.figure), strict=True)), round(draw.figure)
    return tuple(
        Case(
            id=f"{number + 1:03}-{kind.__name__}-{twin}",
            note=render("decision.md", kind=kind.__name__, options=options, figure=stated, **draw.facts),
            options=options,
            shape="choice",
            key=Solution(worth, figure, stated),
        )
        for twin, stated in (("clean", figure), ("slip", slip))
    )


def _slips_that_lead_to(option: int, draw: Draw) -> Iterator[int]:
    return (slip for slip in map(round, draw.slips) if _clear_best(draw, slip) == option)


def _clear_best(draw: Draw, figure: float) -> int | None:
    worth = draw.worth(figure)
    worst, second, best = sorted(worth)
    return worth.index(best) if best - second >= max(_LEAST_LEAD * (best - worst), _LEAST_LEAD_USD) else None


def _stands_out(draw: Draw, slip: int) -> bool:
    """Whether the right figure is unlike every number in the slip's note, so that quoting the note catches nothing."""
    return all(abs(number - draw.figure) > 2 * _ROUNDING * draw.figure for number in (slip, *draw.facts.values()))


def _gives(text: str, figure: int) -> bool:
    numbers = (float(found.replace(",", "")) for found in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text))
    return any(abs(number - figure) <= _ROUNDING * figure for number in numbers)


def _mostly(replies: list[bool]) -> bool:
    return 2 * sum(replies) > len(replies)
