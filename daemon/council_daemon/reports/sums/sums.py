"""The sums as notes show them: a table, the odds, and what would turn them."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from council_daemon.language import _, later
from council_daemon.protocol.ballot.matrix import Tipping, matrix
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.sums.comparison import BreakEven
from council_daemon.protocol.sums.numerals import rounded
from council_daemon.protocol.sums.odds import Odds, in_ten
from council_daemon.protocol.sums.sums import at_verdict
from council_daemon.protocol.sums.worksheet import Problem, Row, Sums
from council_daemon.reports.figures import figure, is_money
from council_daemon.reports.render import Phrase

_MOST_COLUMNS = 3
"""A phone fits this many columns of figures with words above them."""
_MOST_BREAK_EVENS = 2
_TOTAL = later("Total")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[str, list[tuple[str, bool]]]]
    """Each row's label and its cells: the figure, and whether it is the best."""
    key: dict[str, str]
    """What each column's letter stands for, in a table too wide for its headings."""


@dataclass(frozen=True)
class SumsReport:
    table: Table | None
    shared: list[tuple[str, str]]
    """The figures that belong to no option, with their labels."""
    findings: list[list[Phrase]]
    """Who is ahead and how surely, what to find out, and the break-evens: a line of sentences for each."""
    deciding: str
    """The label of the row that the findings are about, if there are several."""
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class MatrixReport:
    table: Table
    voters: int
    leaders: list[str]
    differs: bool
    """The scores favour another option than the vote did."""
    tippings: list[Tipping]


def in_outcome(session: Session) -> SumsReport | None:
    return short_report(sums) if (sums := at_verdict(session)) else None


def short_report(sums: Sums) -> SumsReport:
    """The rows that matter most, and the nearest break-even of the inputs that do."""
    nearest = {each.input.name: each for each in reversed(sums.break_evens)}
    break_evens = [each for each in sums.break_evens if each is nearest[each.input.name]][:_MOST_BREAK_EVENS]
    rows = sorted(sums.rows, key=lambda row: row is not sums.deciding)
    return report(sums, tuple(rows[: _MOST_COLUMNS + 1]), break_evens)


def report(sums: Sums, rows: tuple[Row, ...], break_evens: list[BreakEven]) -> SumsReport:
    by_option = [row for row in rows if any(cell.option for cell in row.cells)]
    cells = [[_cell(row, option) for option in sums.options] for row in by_option]
    return SumsReport(
        table=_table([row.label for row in by_option], list(sums.options), cells) if by_option else None,
        shared=[(row.label, _cell(row, "")[0]) for row in rows if row.cell("")],
        findings=[*_standing(sums), *(_break_even(each) for each in break_evens)],
        deciding=sums.deciding.label if sums.deciding and sums.deciding.compares and len(rows) > 1 else "",
        problems=sums.problems,
    )


def scores(session: Session) -> MatrixReport | None:
    if (found := matrix(session)) is None:
        return None
    options = list(found.totals)
    labels = [f"{each.name} ({each.weight:.0%})" for each in found.criteria]
    cells = [[(f"{found.scores[option][index]:g}", False) for option in options] for index in range(len(labels))]
    totals = [(f"{total:.1f}", option in found.leaders) for option, total in found.totals.items()]
    differs = session.won.stance not in found.leaders
    table = _table([*labels, _(_TOTAL)], options, [*cells, totals])
    return MatrixReport(table, found.voters, found.leaders, differs, found.tippings[:2])


def _table(labels: list[str], options: list[str], cells: list[list[tuple[str, bool]]]) -> Table:
    """Whichever way makes fewer columns. But scores are narrow, so their options keep their names if they are many."""
    if len(options) <= len(labels) and (len(options) <= _MOST_COLUMNS or _(_TOTAL) not in labels):
        columns, rows = options, list(zip(labels, cells, strict=True))
    else:
        columns, rows = labels, [(option, [row[index] for row in cells]) for index, option in enumerate(options)]
    if not _MOST_COLUMNS < len(columns) <= len(ascii_uppercase):
        return Table(columns, rows, {})
    key = {letter: heading for letter, heading in zip(ascii_uppercase, columns, strict=False) if heading != _(_TOTAL)}
    letters = [letter if letter in key else _(_TOTAL) for letter in ascii_uppercase[: len(columns)]]
    return Table(letters, rows, key)


def _cell(row: Row, option: str) -> tuple[str, bool]:
    cell = row.cell(option)
    if cell is None or cell.roughly is None:
        return "?" if cell else "–", False
    return figure(cell.roughly, cell.unit), bool(option) and option == row.leader


def _standing(sums: Sums) -> list[list[Phrase]]:
    row, odds = sums.deciding, sums.odds
    if not row or row.margin is None:
        return []
    if not odds:
        lead = rounded(row.margin) if any(cell.is_rough for cell in row.cells) else row.margin
        return [[Phrase("ahead_by", option=row.leader, lead=figure(lead, row.unit))]] if row.leader else []
    if not odds.shares:
        digits = 2 if rounded(odds.low) != rounded(odds.high) else 4
        low, high = (figure(rounded(end, digits), row.unit) for end in (odds.low, odds.high))
        widest = [[Phrase("find_out", label=swing.input.label)] for swing in sums.swings[:1] if swing.size]
        return [[Phrase("likely_between", label=row.label, low=low, high=high)], *widest]
    lines = [[*_odds(odds, row)]]
    if found := odds.find_out:
        worth = figure(rounded(found.worth), row.unit)
        lines.append([Phrase("find_out", label=found.input.label), Phrase("worth", amount=worth)])
    return lines


def _odds(odds: Odds, row: Row) -> Iterator[Phrase]:
    """Of two options, the odds of one say it all."""
    if odds.too_close:
        yield Phrase("close_on_money" if is_money(row.unit) else "close")
    for option, share in list(odds.shares.items())[: None if len(odds.shares) > 2 else 1]:
        if (tenths := in_ten(share)) == 10:
            yield Phrase("always", option=option)
        elif tenths:
            yield Phrase("often", option=option, tenths=tenths)


def _break_even(found: BreakEven) -> list[Phrase]:
    given = found.input
    value, now = (figure(each, given.unit) for each in (found.roughly, given.value))
    return [Phrase(found.side, label=given.label, value=value, now=now, leader=found.leader)]
