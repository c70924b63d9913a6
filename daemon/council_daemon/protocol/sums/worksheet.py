"""The sums of a decision. A model names the inputs and writes the formulas, and this module does the arithmetic.

What cannot be worked out is left blank and named as a problem. Nothing is ever filled in by a guess.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from council_daemon.language import _
from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.sums.comparison import BreakEven, Comparison, Swing
from council_daemon.protocol.sums.formulas import BadFormula, Formula
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.numerals import rounded
from council_daemon.protocol.sums.odds import Odds, odds

MAX_INPUTS = 30
MAX_RESULTS = 60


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
    is_rough: bool = False
    """It rests on an input that has a range, or is guessed."""

    @property
    def roughly(self) -> float | None:
        """With no more digits than its inputs can bear."""
        return rounded(self.value, 3) if self.is_rough and self.value is not None else self.value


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
class Sums:
    inputs: tuple[Input, ...]
    """As they were used: changed, widened and worked out."""
    rows: tuple[Row, ...]
    deciding: Row | None
    """The first row that compares options or, if none does, the first row."""
    swings: tuple[Swing, ...]
    """Largest first."""
    break_evens: tuple[BreakEven, ...]
    """In the order of the swings, and on each side nearest first."""
    problems: tuple[Problem, ...]
    odds: Odds | None = None
    """Of the deciding row, if any of its inputs has a range."""

    @property
    def ahead(self) -> str:
        """The option that is clearly ahead on the deciding row, if one is."""
        if self.odds:
            return "" if self.odds.too_close else self.odds.favourite
        return self.deciding.leader if self.deciding else ""

    @property
    def options(self) -> tuple[str, ...]:
        """The table's columns."""
        return tuple(dict.fromkeys(cell.option for row in self.rows for cell in row.cells if cell.option))


def work_out(worksheet: Worksheet, changes: Mapping[str, float] = MappingProxyType({})) -> Sums:
    """All the sums. `changes` asks "what if": it gives inputs other values, by name, even outside their range."""
    if len(worksheet.inputs) > MAX_INPUTS or len(worksheet.results) > MAX_RESULTS:
        cause = _(
            "It is too long: the limit is %(inputs)s inputs and %(results)s results.",
            inputs=MAX_INPUTS,
            results=MAX_RESULTS,
        )
        return Sums((), (), None, (), (), (Problem(_("The worksheet"), cause),))

    names = {each.name for each in worksheet.inputs}
    problems = [Problem(name, _("No input has this name.")) for name in changes if name not in names]
    changed = [each.as_told(changes[each.name]) if each.name in changes else each for each in worksheet.inputs]
    given = _Given(changed, problems)
    rows = tuple(_row(results, given, problems) for results in _by_row(worksheet.results))
    deciding = next((row for row in rows if row.compares), rows[0] if rows else None)
    if not deciding or deciding.margin is None:
        return Sums(tuple(given.inputs), rows, deciding, (), (), tuple(dict.fromkeys(problems)))

    comparison = given.comparison(deciding.cells, deciding.higher_is_better)
    uncertain = [each for each in given.ranged if each.name in comparison.names]
    swings: list[Swing] = []
    for each in uncertain:
        try:
            swings.append(comparison.swing(each))
        except BadFormula as error:
            problems.append(
                Problem(
                    _("%(label)s, with %(name)s at an end of its range", label=deciding.label, name=each.name),
                    str(error),
                )
            )
    swings.sort(key=lambda swing: -swing.size)
    by_swing = dict.fromkeys([*(swing.input for swing in swings), *uncertain])
    ends = ((each, end) for each in by_swing for end in (each.low, each.high))
    return Sums(
        inputs=tuple(given.inputs),
        rows=rows,
        deciding=deciding,
        swings=tuple(swings),
        break_evens=tuple(found for each, end in ends for found in comparison.break_evens(each, end)),
        problems=tuple(dict.fromkeys(problems)),
        odds=odds(comparison, uncertain),
    )


class _Given:
    """The inputs, made ready for formulas. What is wrong with any of them is added to `problems`."""

    def __init__(self, inputs: Sequence[Input], problems: list[Problem]) -> None:
        uses = Counter(each.name for each in inputs)
        self.values = {each.name: each.value for each in inputs if not (each.formula or each.why_unusable(uses))}
        self.derived: dict[str, Formula] = {}
        self.inputs: list[Input] = []
        self.ranged: list[Input] = []
        for each in inputs:
            cause = each.why_unusable(uses) or (self._derive(each) if each.formula else each.why_bad_range())
            if cause:
                problems.append(Problem(each.label or each.name, cause))
            else:
                each = each.fixed_at(self.values[each.name]) if each.formula else each.widened()
                self.ranged += [each] if each.has_range else []
            self.inputs.append(each)

    def _derive(self, given: Input) -> str:
        try:
            formula = Formula(given.formula)
            self.values[given.name] = formula.value(self.values)
        except BadFormula as error:
            return str(error)
        self.derived[given.name] = formula
        return ""

    def comparison(self, cells: Sequence[Cell], higher_is_better: bool = True) -> Comparison:
        formulas = {cell.option: Formula(cell.formula) for cell in cells}
        return Comparison(formulas, higher_is_better, self.values, self.derived)

    def filled(self, cell: Cell) -> Cell:
        alone = self.comparison([cell])
        is_rough = any(each.has_range or each.guessed for each in self.inputs if each.name in alone.names)
        return replace(cell, value=alone.figures({})[cell.option], is_rough=is_rough)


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


def _row(results: Sequence[Result], given: _Given, problems: list[Problem]) -> Row:
    """Work out one row, and add what is wrong with it to `problems`."""
    first, cells = results[0], []
    for result in results:
        cell = Cell(result.option, result.formula, None, result.unit)
        try:
            cell = given.filled(cell)
        except BadFormula as error:
            problems.append(Problem(f"{first.label} ({result.option})" if result.option else first.label, str(error)))
        cells.append(cell)

    figures = {cell.option: cell.value for cell in cells if cell.value is not None}
    leader, margin = "", None
    if cause := _incomparable(results):
        problems.append(Problem(first.label, cause))
    elif len(figures) == len(cells):
        comparison = given.comparison(cells, first.higher_is_better)
        try:
            margin, leader = comparison.margin(figures, comparison.best(figures)), comparison.leader(figures)
        except BadFormula as error:
            problems.append(Problem(first.label, str(error)))
    return Row(first.label, first.unit, first.higher_is_better, tuple(cells), leader, margin)


def _incomparable(results: Sequence[Result]) -> str:
    options = [result.option for result in results]
    if len(set(options)) < len(options) or ("" in options and len(options) > 1):
        return _("Results with the same label must each be for a different option.")
    if len({_key(result.unit) for result in results}) > 1:
        units = dict.fromkeys(result.unit or "none" for result in results)
        return _("It has mixed units (%(names)s), so its options cannot be compared.", names=", ".join(units))
    if len({result.higher_is_better for result in results}) > 1:
        return _("Its results disagree on whether higher is better.")
    return ""
