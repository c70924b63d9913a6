"""`Track record.md`, with its chart and one small note per scored member for the Base to read."""

from collections.abc import Sequence
from pathlib import Path

from council_daemon import files
from council_daemon.obsidian import notes
from council_daemon.protocol.review.scores import TrackRecord
from council_daemon.reports.render import lay_out
from council_daemon.reports.review import journal, track_record
from council_daemon.vault.paths import Vault
from council_daemon.vault.reserved_names import refuse_users_own


def track_record_note(vault: Vault) -> Path:
    return vault.council / "Track record.md"


def write_track_record(vault: Vault, record: TrackRecord, decisions: Sequence[journal.Entry] = ()) -> None:
    """Give the newest decision first."""
    folder = vault.council / "track-record"
    prefix = f"{vault.folder}/".removeprefix("./")

    scores = {folder / f"{score.member}.md": score for score in record.scores}
    for path in folder.glob("*.md"):
        if path not in scores and notes.read_or_blank(path).type == "council-score":
            files.remove(path)
    for path, score in scores.items():
        _keep(vault, path, "council-score", lay_out(track_record.ScoreNote(score, prefix)))

    chart = folder / "calibration.svg"
    if record.calibration:
        files.replace(chart, lay_out(track_record.chart(record)), within=vault.council)
    elif chart.is_file():
        files.remove(chart)

    note = lay_out(track_record.report(record, prefix, journal.report(decisions)))
    _keep(vault, track_record_note(vault), "council-track-record", note)


def _keep(vault: Vault, path: Path, type: str, content: str) -> None:
    refuse_users_own(path, type)
    files.replace(path, content, within=vault.council)
