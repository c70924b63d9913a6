"""One calendar for every open decision. It needs no daemon."""

import datetime as dt
from dataclasses import dataclass, replace
from pathlib import Path

from council_daemon.api.listing import newest_first
from council_daemon.api.vaults import NeedsAnEdit, VaultPath, open_vault
from council_daemon.faults import Fault, Waiting
from council_daemon.protocol.records.rulings import Record
from council_daemon.protocol.review.review import date_in_force
from council_daemon.protocol.steps.steps import is_open, to_record
from council_daemon.reports.steps import PRODUCT, Day, days
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import controls, sessions, steps


@dataclass(frozen=True)
class Calendar:
    path: Path
    events: int
    notices: list[str]
    """Each session that could not be read, and why."""


def calendar(vault: VaultPath, to: Path | str | None = None, *, settings: Settings | None = None) -> Calendar:
    """Write the steps and reviews of all open decisions to an iCalendar file: by default, the council's own."""
    opened = open_vault(vault, settings)
    path = Path(to).expanduser().resolve() if to else opened.council / "calendar.ics"
    if path.suffix.lower() != ".ics" or not path.parent.is_dir():
        raise NeedsAnEdit(f"{path} cannot be the calendar.", "Name a file that ends in .ics, in a folder that exists.")
    if path.is_file() and path.stat().st_size and PRODUCT.encode() not in path.read_bytes():
        raise NeedsAnEdit(f"{path} is another program's calendar.", "Name a new file.")
    found, notices = list[Day](), []
    for row in newest_first(opened):
        try:
            found += [] if row.superseded_by or row.status == "cancelled" else _days_of(opened, row.id)
        except (Fault, Waiting) as fault:
            notices.append(f"{row.id} is left out. {fault}")
    steps.write_calendar(path, found)
    return Calendar(path, len(found), notices)


def _days_of(vault: Vault, id: str) -> list[Day]:
    """The notes are read as they stand, since the daemon may not have seen the latest edit."""
    stored = sessions.load(vault, id, dt.date.today())
    session, verdict = stored.session, stored.session.verdict
    if not (verdict and is_open(session)):
        return []
    wishes, unclear = controls.read_outcome(stored.path("outcome"), session.controls, verdict.review_on)
    wishes, unread = steps.read(stored, wishes)
    if fault := unclear or unread:
        raise fault
    session = replace(session, controls=wishes)
    unseen = {step.name: Record(step.name, step.data, dt.datetime.now(dt.UTC)) for step in to_record(session)}
    session = replace(session, records={**session.records, **unseen})
    return days(session, date_in_force(session))
