"""`worksheet.md`: every input with whose word it is, and every formula."""

from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.citations.marking import UNVERIFIED
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.sums.inputs import RULE, USER, Input
from council_daemon.protocol.sums.numerals import rounded
from council_daemon.protocol.sums.worksheet import Row, Sums
from council_daemon.reports import parts
from council_daemon.reports.figures import in_own_unit
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase, Report
from council_daemon.reports.sums.sums import SumsReport, report


@dataclass(frozen=True)
class InputLine:
    input: Input
    value: str
    origin: Phrase
    range: Phrase | None


@dataclass(frozen=True)
class WorksheetNote(Report):
    layout = "worksheet"
    cites_originals = True

    frontmatter: dict[str, Any]
    title: str
    sums: SumsReport
    inputs: list[InputLine]
    rows: tuple[Row, ...]


def worksheet(session: Session, to: Links, sums: Sums) -> WorksheetNote:
    return WorksheetNote(
        frontmatter=parts.transcript_frontmatter("council-worksheet", session, to),
        title=session.request.title,
        sums=report(sums, sums.rows, list(sums.break_evens)),
        inputs=[input_line(each) for each in sums.inputs],
        rows=sums.rows,
    )


def input_line(given: Input) -> InputLine:
    return InputLine(given, shown(given), _origin(given), _range(given))


def shown(given: Input) -> str:
    return in_own_unit(rounded(given.value, 4) if given.formula else given.value, given.unit)


def _origin(given: Input) -> Phrase:
    if given.source.endswith(UNVERIFIED):
        claimed = given.source.removesuffix(UNVERIFIED).strip()
        return Phrase("not_from_you") if claimed == USER else Phrase("not_in_source", source=claimed)
    match given.origin:
        case "source":
            return Phrase("from_source", source=given.source)
        case "rule":
            return Phrase("from_rule", rule=given.source.removeprefix(RULE).strip())
        case "worked_out":
            return Phrase("worked_out", formula=given.formula)
    return Phrase(given.origin)


def _range(given: Input) -> Phrase | None:
    if not given.has_range:
        return None
    stated = "your_range" if given.origin == "yours" else "its_range"
    whose = "plain_range" if given.guessed else "guessed_range" if given.range_guessed else stated
    return Phrase(whose, low=in_own_unit(given.low, given.unit), high=in_own_unit(given.high, given.unit))
