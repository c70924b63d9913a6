"""`worksheet.md`, and the figures that the outcome shows: the sums, the matrix of scores, the members' estimates."""

from dataclasses import dataclass
from typing import Any

from council_daemon.protocol import audit
from council_daemon.protocol.citations import UNVERIFIED
from council_daemon.protocol.evidence import USER
from council_daemon.protocol.matrix import Tipping, matrix
from council_daemon.protocol.session import Session
from council_daemon.protocol.worksheet import BreakEven, Input, Problem, Row, Sums
from council_daemon.reports import parts
from council_daemon.reports.figures import figure
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase, Report

_MOST_COLUMNS = 3
"""Of figures. More do not fit a phone."""
_MOST_BREAK_EVENS = 3


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[str, list[tuple[str, bool]]]]
    """Each row's label and its cells: the figure, and whether it is the best."""


@dataclass(frozen=True)
class SumsReport:
    table: Table | None
    shared: list[tuple[str, str]]
    """The figures that belong to no option, with their labels."""
    break_evens: list[BreakEven]
    steady: str
    """The option that leads the deciding row across every input's range, if one does."""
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
    if (sums := audit.sums(session)) is None:
        return None
    nearest = {each.input.name: each for each in reversed(sums.break_evens)}
    most = 2 if session.plan.depth == "quick" else _MOST_BREAK_EVENS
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
    table = _table([*labels, "Total"], options, [*cells, totals])
    return MatrixReport(table, found.voters, found.leaders, won not in found.leaders, found.tippings[:2])


def _table(labels: list[str], options: list[str], cells: list[list[tuple[str, bool]]]) -> Table:
    """Options go across if they are few, and otherwise whichever way makes fewer columns."""
    if len(options) < min(len(labels) + 1, _MOST_COLUMNS + 2):
        return Table(options, list(zip(labels, cells, strict=True)))
    return Table(labels, [(option, [row[index] for row in cells]) for index, option in enumerate(options)])


def _cell(row: Row, option: str) -> tuple[str, bool]:
    cell = row.cell(option)
    if cell is None or cell.value is None:
        return "?" if cell else "–", False
    return figure(cell.value, cell.unit), bool(option) and option == row.leader


def _source(given: Input) -> Phrase:
    if given.source.endswith(UNVERIFIED):
        return Phrase("not_in_source", source=given.source.removesuffix(UNVERIFIED))
    if given.guessed:
        return Phrase("guessed")
    return Phrase("from_you") if given.source == USER else Phrase("from_source", source=given.source)
