"""The tornado chart: one bar for each input, showing how far its range moves the deciding figure."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup, escape

from council_daemon.protocol.sums.worksheet import Sums, Swing
from council_daemon.reports.figures import figure
from council_daemon.reports.render import Report, lay_out

MAX_BARS = 8

_LEFT, _RIGHT = 84, 276
"""Where bars may lie, in a picture 360 wide. The margins hold the input's value at each end."""
_TOP, _BAR_PITCH = 62, 50
_LINE_LETTERS, _MARGIN_LETTERS = 40, 10


@dataclass(frozen=True)
class Bar:
    label: Markup
    y: int
    left: int
    right: int
    lost_until: int
    """From `left` to here, the leader has lost its lead."""
    left_value: Markup
    right_value: Markup


@dataclass(frozen=True)
class Tornado(Report):
    layout = "tornado"

    height: int
    title: Markup
    standing: Markup
    bars: list[Bar]
    now: int
    axis: dict[str, int]
    least: Markup
    most: Markup
    compares: bool
    can_flip: bool
    left_out: int


def tornado(sums: Sums) -> str:
    """An SVG picture, or nothing if no input moves the deciding figure."""
    row = sums.deciding
    moving = [swing for swing in sums.swings if swing.size > 0]
    if not row or row.margin is None or not moving:
        return ""
    margin, shown = row.margin, moving[:MAX_BARS]
    margins = [margin, *(end for swing in shown for end in (swing.at_low, swing.at_high))]
    least, most = min(margins), max(margins)

    def x(value: float) -> int:
        share = (value / 2 - least / 2) / (most / 2 - least / 2 or 1)  # Halved, so that no difference overflows.
        return round(_LEFT + (_RIGHT - _LEFT) * share)

    def bar(swing: Swing, y: int) -> Bar:
        moved = swing.input
        points = [(swing.at_low, moved.low), (swing.at_high, moved.high), (margin, moved.value)]
        (worst, at_worst), (best, at_best) = (pick(points, key=lambda point: point[0]) for pick in (min, max))
        label = _shortened(moved.label or moved.name, _LINE_LETTERS - 8 * moved.guessed) + " (guess)" * moved.guessed
        lost_until = x(0) if row.compares and worst < 0 else x(worst)
        return Bar(
            escape(label), y, x(worst), x(best), lost_until, _end(at_worst, moved.unit), _end(at_best, moved.unit)
        )

    amount = figure(margin, row.unit)
    if row.leader:
        standing = f"{_shortened(row.leader, max(12, _LINE_LETTERS - 10 - len(amount)))} leads by {amount}"
    else:
        standing = "The best options are level" if row.compares else amount
    axis_y, left_out = _TOP + _BAR_PITCH * len(shown), len(moving) - len(shown)
    chart = Tornado(
        height=axis_y + (76 if left_out else 56),
        title=escape(_shortened(row.label, _LINE_LETTERS)),
        standing=escape(_shortened(standing, _LINE_LETTERS)),
        bars=[bar(swing, _TOP + _BAR_PITCH * place) for place, swing in enumerate(shown)],
        now=x(margin),
        axis={"left": _LEFT, "right": _RIGHT, "y": axis_y},
        least=escape(_shortened(figure(least, row.unit), 20)),
        most=escape(_shortened(figure(most, row.unit), 20)),
        compares=row.compares,
        can_flip=row.compares and least < 0,
        left_out=left_out,
    )
    return lay_out(chart)


def _end(value: float, unit: str) -> Markup:
    """The value at a bar's end, with as much of its unit as fits."""
    wordings = (figure(value, part) for part in (unit, unit.partition("/")[0].strip().partition(" ")[0]))
    fitting = next((words for words in wordings if len(words) <= _MARGIN_LETTERS), figure(value))
    return escape(_shortened(fitting, _MARGIN_LETTERS + 1))


def _shortened(text: str, letters: int) -> str:
    """One line about as wide as that many Latin letters, without the characters that XML forbids."""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    widths = accumulate(1.8 if unicodedata.east_asian_width(c) in "WF" else 1.25 if c.isupper() else 1 for c in text)
    fits = sum(width <= letters + 1 for width in widths)
    return text if fits == len(text) else text[: fits - 1].rstrip() + "…"
