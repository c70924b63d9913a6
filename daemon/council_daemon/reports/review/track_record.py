"""`Track record.md`, its calibration chart, and the small note for each scored member."""

from dataclasses import dataclass

from council_daemon.protocol.review.scores import COIN_FLIP, ENOUGH_FORECASTS, Band, Score, TrackRecord
from council_daemon.reports.render import Report
from council_daemon.reports.review.journal import Journal


@dataclass(frozen=True)
class TrackRecordNote(Report):
    layout = "track-record"

    journal: Journal
    record: TrackRecord
    folder: str
    """What comes before a name in a link to one of the council's notes."""
    debates: int
    debates_changed: int
    coin_flip: float = COIN_FLIP
    enough: int = ENOUGH_FORECASTS


@dataclass(frozen=True)
class ScoreNote(Report):
    layout = "track-record-score"

    score: Score
    folder: str
    coin_flip: float = COIN_FLIP


@dataclass(frozen=True)
class GridLine:
    percent: int
    x: int
    y: int
    label_y: int


@dataclass(frozen=True)
class Dot:
    x: int
    y: int
    count: int
    count_y: int


@dataclass(frozen=True)
class Chart(Report):
    layout = "track-record-chart"

    grid: list[GridLine]
    dots: list[Dot]


def report(record: TrackRecord, folder: str, journal: Journal) -> TrackRecordNote:
    changed = record.changed.total()
    return TrackRecordNote(journal, record, folder, debates=changed + record.kept.total(), debates_changed=changed)


def chart(record: TrackRecord) -> Chart:
    grid = [GridLine(percent, _x(percent), _y(percent), label_y=_y(percent) + 5) for percent in range(0, 101, 20)]
    return Chart(grid, list(map(_dot, record.calibration)))


def _dot(band: Band) -> Dot:
    """The count goes on the side away from the diagonal, unless it would run into the axis there."""
    below = 10 < band.happened < band.said
    return Dot(_x(band.said), _y(band.happened), band.count, _y(band.happened) + (22 if below else -12))


def _x(percent: float) -> int:
    return round(70 + 3 * percent)


def _y(percent: float) -> int:
    return round(330 - 3 * percent)
