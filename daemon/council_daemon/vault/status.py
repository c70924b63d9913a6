"""The two notes that the daemon keeps up to date for each session: `status.md` and `brief.md`."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.protocol.gates import Offered
from council_daemon.vault.pages import Pages
from council_daemon.vault.records import FORMAT

State = Literal["running", "waiting", "paused", "done", "cancelled"]


@dataclass(frozen=True)
class Board:
    """What `status.md` shows beyond the records. It holds no clock, so an unchanged session is never rewritten."""

    state: State
    request: str
    """Where the request note is now."""
    gate: Offered | None
    thinking: tuple[str, ...]
    hold: Fault | None
    faults: tuple[Fault, ...]
    activity: str
    promotable: bool
    review_on: dt.date | None
    late_gates: tuple[int, ...]
    question_changed: bool
    format: int = FORMAT


def write_status(pages: Pages, board: Board) -> None:
    if pages.session.has("plan"):
        files.replace(pages.path("brief"), pages.render("brief"), within=pages.folder)
    files.replace(pages.path("status"), pages.render("status", board=board), within=pages.folder)
