"""`worksheet.md`, and the figures that the outcome shows: the sums, the matrix of scores, the members' estimates."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from council_daemon.protocol.ballot.matrix import Tipping, matrix
from council_daemon.protocol.citations.evidence import USER
from council_daemon.protocol.citations.marking import UNVERIFIED
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.sums.sums import at_verdict
from council_daemon.protocol.sums.worksheet import BreakEven, Input, Problem, Row, Sums
from council_daemon.reports import parts
from council_daemon.reports.figures import figure
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase, Report

_MOST_COLUMNS = 3
"""A phone fits this many columns of figures with words above them."""
_MOST_BREAK_EVENS = 3
_TOTAL = "Total"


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
    break_evens: list[BreakEven]
    steady: str
    """The option that leads the deciding row across every input's range, if one does."""
    deciding: str
    """The label of the row that `break_evens` and `steady` are about, if there are several."""
    guesses: int
    inputs: int
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class MatrixReport:
    table: Table
    voters: int
    leaders: list[str]
    differs: bool
    """The scores favour another option than the vote did."""
    tippings: list[Tipping]


@dataclass(frozen=True)
class WorksheetNote(Report):
    layout = "worksheet"
    cites_originals = True

    frontmatter: dict[str, Any]
    title: str
    sums: SumsReport
    has_chart: bool
    inputs: list[tuple[Input, Phrase, bool]]
    """Each with its source, and whether it has a range."""
    rows: tuple[Row, ...]


def worksheet(session: Session, to: Links, sums: Sums, *, has_chart: bool) -> WorksheetNote:
    return WorksheetNote(
        frontmatter=parts.transcript_frontmatter("council-worksheet", session, to),
        title=session.request.title,
        sums=report(sums, sums.rows, list(sums.break_evens)),
        has_chart=has_chart,
        inputs=[(each, _source(each), each.low != each.high) for each in sums.inputs],
        rows=sums.rows,
    )


def in_outcome(session: Session) -> SumsReport | None:
    """The rows that matter most, and the nearest break-even of the inputs that do."""
    if (sums := at_verdict(session)) is None:
        return None
    nearest = {each.input.name: each for each in reversed(sums.break_evens)}
    most = 2 if session.agenda.depth == "quick" else _MOST_BREAK_EVENS
    break_evens = [each for each in sums.break_evens if each is nearest[each.input.name]][:most]
    rows = sorted(sums.rows, key=lambda row: row is not sums.deciding)
    return report(sums, tuple(rows[: _MOST_COLUMNS + 1]), break_evens)


def report(sums: Sums, rows: tuple[Row, ...], break_evens: list[BreakEven]) -> SumsReport:
    by_option = [row for row in rows if any(cell.option for cell in row.cells)]
    cells = [[_cell(row, option) for option in sums.options] for row in by_option]
    return SumsReport(
        table=_table([row.label for row in by_option], list(sums.options), cells) if by_option else None,
        shared=[(row.label, _cell(row, "")[0]) for row in rows if row.cell("")],
        break_evens=break_evens,
        steady=sums.deciding.leader if sums.deciding and not (sums.break_evens or sums.problems) else "",
        deciding=sums.deciding.label if sums.deciding and len(by_option) > 1 else "",
        guesses=sum(each.guessed for each in sums.inputs),
        inputs=len(sums.inputs),
        problems=sums.problems,
    )


def scores(session: Session) -> MatrixReport | None:
    if (found := matrix(session)) is None:
        return None
    options = list(found.totals)
    labels = [f"{each.name} ({each.weight:.0%})" for each in found.criteria]
    cells = [[(f"{found.scores[option][index]:g}", False) for option in options] for index in range(len(labels))]
    totals = [(f"{total:.1f}", option in found.leaders) for option, total in found.totals.items()]
    won = session.final.positions[session.winner].stance
    table = _table([*labels, _TOTAL], options, [*cells, totals])
    return MatrixReport(table, found.voters, found.leaders, won not in found.leaders, found.tippings[:2])


def _table(labels: list[str], options: list[str], cells: list[list[tuple[str, bool]]]) -> Table:
    """Whichever way makes fewer columns. But scores are narrow, so their options keep their names if they are many."""
    if len(options) <= len(labels) and (len(options) <= _MOST_COLUMNS or _TOTAL not in labels):
        columns, rows = options, list(zip(labels, cells, strict=True))
    else:
        columns, rows = labels, [(option, [row[index] for row in cells]) for index, option in enumerate(options)]
    if not _MOST_COLUMNS < len(columns) <= len(ascii_uppercase):
        return Table(columns, rows, {})
    key = {letter: heading for letter, heading in zip(ascii_uppercase, columns, strict=False) if heading != _TOTAL}
    letters = [letter if letter in key else _TOTAL for letter in ascii_uppercase[: len(columns)]]
    return Table(letters, rows, key)


def _cell(row: Row, option: str) -> tuple[str, bool]:
    cell = row.cell(option)
    if cell is None or cell.value is None:
        return "?" if cell else "–", False
    return figure(cell.value, cell.unit), bool(option) and option == row.leader


def _source(given: Input) -> Phrase:
    if given.source.endswith(UNVERIFIED):
        claimed = given.source.removesuffix(UNVERIFIED).strip()
        return Phrase("not_from_you") if claimed == USER else Phrase("not_in_source", source=claimed)
    if given.guessed:
        return Phrase("guessed")
    return Phrase("from_you") if given.source == USER else Phrase("from_source", source=given.source)
