"""The scores as a table in Markdown and a chart in SVG."""

from dataclasses import dataclass

from evaluation.cases import Arm, Measure
from evaluation.intervals import Difference
from evaluation.scores import ARMS, HIGHER_IS_BETTER, RIVALS, Scores
from evaluation.wording import render
from evaluation.workspace import Setup

_ZERO, _HALF_WIDTH = 380, 220
"""In pixels: where a difference of nothing is drawn, and how far from it the scale ends."""
_SCALES = (0.1, 0.2, 0.5, 1)
_TOP, _ROW = 56, 20


@dataclass(frozen=True)
class Finding:
    measure: Measure
    rival: Arm
    is_better: bool


@dataclass(frozen=True)
class _Bar:
    rival: Arm
    y: int
    low: int
    mean: int
    high: int
    is_shown: bool


def findings(scores: Scores) -> list[Finding]:
    """The differences whose intervals leave out zero. Nothing else may be called a gain or a loss."""
    return [
        Finding(measure, rival, (difference.low > 0) == (measure in HIGHER_IS_BETTER))
        for measure, row in scores.differences.items()
        for rival, difference in row.items()
        if difference.is_shown
    ]


def table(setup: Setup, scores: Scores) -> str:
    return render("report.md", setup=setup, scores=scores, arms=ARMS, rivals=RIVALS, findings=findings(scores))


def chart(scores: Scores) -> str:
    """A panel for each measure of quality. They share one scale, which dollars could not."""
    drawn = {measure: row for measure, row in scores.differences.items() if measure not in ("Dollars", "No answer")}
    widest = max(max(-each.low, each.high) for row in drawn.values() for each in row.values())
    scale = next(scale for scale in _SCALES if scale >= widest)
    panels, y = [], _TOP
    for measure, row in drawn.items():
        bars = [_bar(rival, y + place * _ROW, row[rival], scale) for place, rival in enumerate(row, start=1)]
        better = "higher" if measure in HIGHER_IS_BETTER else "lower"
        panels.append({"measure": measure, "better": better, "y": y, "bars": bars})
        y = bars[-1].y + 3 * _ROW // 2
    ticks = {share * scale: _x(share) for share in (-1, -0.5, 0, 0.5, 1)}
    return render("chart.svg", panels=panels, ticks=ticks, top=_TOP, bottom=y - _ROW, questions=scores.questions)


def _bar(rival: Arm, y: int, difference: Difference, scale: float) -> _Bar:
    low, mean, high = (_x(value / scale) for value in (difference.low, difference.mean, difference.high))
    return _Bar(rival, y, low, mean, high, difference.is_shown)


def _x(share_of_scale: float) -> int:
    return round(_ZERO + share_of_scale * _HALF_WIDTH)
