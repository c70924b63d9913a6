"""The sums of a decision. A model names the inputs and writes the formulas, and this module does the arithmetic.

What cannot be worked out is left blank and named as a problem. Nothing is ever filled in by a guess.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.sums.formulas import BadFormula, Formula, is_legal_name

MAX_INPUTS = 30
MAX_RESULTS = 60

_STEPS = 64
"""How many values are tried on each side of an input. A lead that comes and goes between two of them is missed."""
_HALVINGS = 30
_MAX_BREAK_EVENS_A_SIDE = 3


class Input(Data):
    name: str
    """What formulas call it."""
    label: str
    value: float
    """In its unit: 4.5 with the unit % is 4.5, which a formula divides by 100."""
    low: float
    high: float
    unit: str
    source: str
    guessed: bool = False


class Result(Data):
    label: str
    """Results with the same label are one row of the table."""
    option: str
    """Empty for a figure that all options share."""
    formula: str
    unit: str
    higher_is_better: bool = True


@stored_as("worksheet")
class Worksheet(Data):
    inputs: tuple[Input, ...] = ()
    results: tuple[Result, ...] = ()


@dataclass(frozen=True)
class Problem:
    subject: str
    """The result or input that it is about."""
    cause: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.cause}"


@dataclass(frozen=True)
class Cell:
    option: str
    formula: str
    value: float | None
    """None if the formula is broken."""
    unit: str


@dataclass(frozen=True)
class Row:
    label: str
    unit: str
    higher_is_better: bool
    cells: tuple[Cell, ...]
    leader: str = ""
    """Empty for a lone figure, a tie, or a row with a problem."""
    margin: float | None = None
    """How far the best option is ahead of the next, or the lone figure itself. None for a row with a problem."""

    @property
    def compares(self) -> bool:
        return len({cell.option for cell in self.cells} - {""}) > 1

    def cell(self, option: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.option == option), None)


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


@dataclass(frozen=True)
class Sums:
    inputs: tuple[Input, ...]
    """As they were used, with any changes."""
    rows: tuple[Row, ...]
    deciding: Row | None
    """The first row that compares options or, if none does, the first row."""
    swings: tuple[Swing, ...]
    """Largest first."""
    break_evens: tuple[BreakEven, ...]
    """In the order of the swings, and on each side nearest first."""
    problems: tuple[Problem, ...]

    @property
    def options(self) -> tuple[str, ...]:
        """The table's columns."""
        return tuple(dict.fromkeys(cell.option for row in self.rows for cell in row.cells if cell.option))


def work_out(worksheet: Worksheet, changes: Mapping[str, float] = MappingProxyType({})) -> Sums:
    """All the sums. `changes` asks "what if": it gives inputs other values, by name, even outside their range."""
    if len(worksheet.inputs) > MAX_INPUTS or len(worksheet.results) > MAX_RESULTS:
        cause = f"It is too long: the limit is {MAX_INPUTS} inputs and {MAX_RESULTS} results."
        return Sums((), (), None, (), (), (Problem("The worksheet", cause),))

    inputs = tuple(_changed(each, changes[each.name]) if each.name in changes else each for each in worksheet.inputs)
    uses = Counter(each.name for each in inputs)
    problems = [Problem(name, "No input has this name.") for name in changes if name not in uses]
    values: dict[str, float] = {}
    ranged: list[Input] = []
    for each in inputs:
        if cause := _unusable(each, uses) or _bad_range(each):
            problems.append(Problem(each.label or each.name, cause))
        else:
            ranged.append(each)
        if not _unusable(each, uses):
            values[each.name] = each.value

    rows = tuple(_row(results, values, problems) for results in _by_row(worksheet.results))
    deciding = next((row for row in rows if row.compares), rows[0] if rows else None)
    swings: list[Swing] = []
    break_evens: list[BreakEven] = []
    if deciding and deciding.margin is not None:
        what_if = _WhatIf(deciding, values)
        for each in ranged:
            try:
                swings.append(what_if.swing(each))
            except BadFormula as error:
                problems.append(Problem(f"{deciding.label}, with {each.name} at an end of its range", str(error)))
        swings.sort(key=lambda swing: -swing.size)
        for each in dict.fromkeys([*(swing.input for swing in swings), *ranged]):
            break_evens += [*what_if.break_evens(each, each.low), *what_if.break_evens(each, each.high)]
    return Sums(inputs, rows, deciding, tuple(swings), tuple(break_evens), tuple(dict.fromkeys(problems)))


def _changed(given: Input, value: float) -> Input:
    low, high = min(given.low, value), max(given.high, value)
    return given.model_copy(update={"value": float(value), "low": low, "high": high, "guessed": False})


def _unusable(given: Input, uses: Mapping[str, int]) -> str:
    """Why no formula may use this input, if none may."""
    if not is_legal_name(given.name):
        return f"Its name, {given.name}, is not legal in a formula. Use a name such as monthly_rent."
    if uses[given.name] > 1:
        return f"More than one input is called {given.name}."
    return "" if math.isfinite(given.value) else "Its value is not a finite number."


def _bad_range(given: Input) -> str:
    if not math.isfinite(given.high - given.low):
        return "Its range is not finite."
    if given.low > given.high:
        return f"Its low, {given.low:.12g}, is above its high, {given.high:.12g}."
    if not given.low <= given.value <= given.high:
        return f"Its value, {given.value:.12g}, is outside its range of {given.low:.12g} to {given.high:.12g}."
    return ""


def _key(words: str) -> str:
    return " ".join(words.casefold().split())


def _by_row(results: Sequence[Result]) -> list[list[Result]]:
    """The results of each row, with every option spelled as it first was."""
    rows: dict[str, list[Result]] = {}
    spellings: dict[str, str] = {}
    for result in results:
        option = spellings.setdefault(_key(result.option), result.option.strip())
        rows.setdefault(_key(result.label), []).append(result.model_copy(update={"option": option}))
    return list(rows.values())


def _row(results: Sequence[Result], values: Mapping[str, float], problems: list[Problem]) -> Row:
    """Work out one row, and add what is wrong with it to `problems`."""
    first, cells = results[0], []
    for result in results:
        value = None
        try:
            value = Formula(result.formula).value(values)
        except BadFormula as error:
            problems.append(Problem(f"{first.label} ({result.option})" if result.option else first.label, str(error)))
        cells.append(Cell(result.option, result.formula, value, result.unit))

    figures = {cell.option: cell.value for cell in cells if cell.value is not None}
    leader, margin = "", None
    if cause := _incomparable(results):
        problems.append(Problem(first.label, cause))
    elif len(figures) == len(cells):
        try:
            margin = _margin(figures, _best(figures, first.higher_is_better), first.higher_is_better)
            leader = _leader(figures, first.higher_is_better)
        except BadFormula as error:
            problems.append(Problem(first.label, str(error)))
    return Row(first.label, first.unit, first.higher_is_better, tuple(cells), leader, margin)


def _incomparable(results: Sequence[Result]) -> str:
    options = [result.option for result in results]
    if len(set(options)) < len(options) or ("" in options and len(options) > 1):
        return "Results with the same label must each be for a different option."
    if len({_key(result.unit) for result in results}) > 1:
        units = dict.fromkeys(result.unit or "none" for result in results)
        return f"It has mixed units ({', '.join(units)}), so its options cannot be compared."
    if len({result.higher_is_better for result in results}) > 1:
        return "Its results disagree on whether higher is better."
    return ""


def _best(figures: Mapping[str, float], higher_is_better: bool) -> str:
    return (max if higher_is_better else min)(figures, key=figures.__getitem__)


def _margin(figures: Mapping[str, float], option: str, higher_is_better: bool) -> float:
    """How far an option is ahead of the best other one. With no other, its own figure."""
    others = {other: figure for other, figure in figures.items() if other != option}
    if not others:
        return figures[option]
    own, rival = figures[option], others[_best(others, higher_is_better)]
    if not math.isfinite(own - rival):
        raise BadFormula("Its options are too far apart for the difference to be finite.")
    if math.isclose(own, rival, rel_tol=1e-12):  # 0.1 + 0.2 does not beat 0.3.
        return 0.0
    return own - rival if higher_is_better else rival - own


def _leader(figures: Mapping[str, float], higher_is_better: bool) -> str:
    best = _best(figures, higher_is_better)
    return best if len(figures) > 1 and _margin(figures, best, higher_is_better) > 0 else ""


class _WhatIf:
    """A sound row, worked out again with one input moved and the others as they stand."""

    def __init__(self, row: Row, values: Mapping[str, float]) -> None:
        self._row = row
        self._values = values
        self._formulas = {cell.option: Formula(cell.formula) for cell in row.cells}
        self._standing = {option: formula.value(values) for option, formula in self._formulas.items()}

    def swing(self, moved: Input) -> Swing:
        favourite = _best(self._standing, self._row.higher_is_better)
        margins = [
            _margin(self._figures(moved, value), favourite, self._row.higher_is_better)
            for value in (moved.low, moved.high, moved.value)
        ]
        return Swing(moved, margins[0], margins[1], max(margins) - min(margins))

    def break_evens(self, moved: Input, end: float) -> list[BreakEven]:
        """Each change of leader on the way from the input's value to one end of its range."""
        if not self._row.compares or end == moved.value:
            return []
        side: Literal["below", "above"] = "below" if end < moved.value else "above"
        found: list[BreakEven] = []
        leader, near = self._row.leader, moved.value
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
        for _ in range(_HALVINGS):
            middle = near + (far - near) / 2
            near, far = (middle, far) if self._leader_at(moved, middle) in ("", leader) else (near, middle)
        return far, self._leader_at(moved, far)

    def _leader_at(self, moved: Input, value: float) -> str:
        """Nobody leads at a tie, or where a formula has no value."""
        with suppress(BadFormula):
            return _leader(self._figures(moved, value), self._row.higher_is_better)
        return ""

    def _figures(self, moved: Input, value: float) -> dict[str, float]:
        values = {**self._values, moved.name: value}
        return {
            option: formula.value(values) if moved.name in formula.names else self._standing[option]
            for option, formula in self._formulas.items()
        }


def _steps(start: float, end: float) -> Iterator[float]:
    yield from (start + (end - start) / _STEPS * step for step in range(1, _STEPS))
    yield end


def _tidy(value: float, moved: Input) -> float:
    """Without the digits that only the search put there: 40, not 40.000000002."""
    places = 8 - math.floor(math.log10(moved.high - moved.low))
    return min(max(round(value, places), moved.low), moved.high) + 0.0
