"""Telling the user, in the log and by alert, that a session needs them or is decided."""

import logging
from pathlib import Path

from council_daemon.engine.served import Served
from council_daemon.host.alerts import Alerts, Kind
from council_daemon.language import _
from council_daemon.protocol.records.material import Request
from council_daemon.reports.status import Status
from council_daemon.vault.session import gates
from council_daemon.vault.session.stored import StoredSession

log = logging.getLogger(__name__)


class Announcer:
    """A gate's alert goes out at once, but the reviews that open together share one."""

    def __init__(self, served: Served, alerts: Alerts) -> None:
        self._served, self._alerts = served, alerts
        self._reviews: dict[str, tuple[Request, Path]] = {}
        """Reviews that have opened, by the key of their alert."""

    def alert(self, kind: Kind, key: str, request: Request, note: Path) -> None:
        """Alerts pass through a hosted service, which must learn nothing of a local session, not even its folder."""
        if request.reach.local:
            self._alerts.send(kind, key, _("A local session"), self._served.vault.council / "Council.md")
        else:
            self._alerts.send(kind, key, request.problem, note)

    def gate(self, stored: StoredSession, status: Status) -> None:
        if not status.gate:
            return
        note = gates.path(stored, status.gate)
        key = f"{stored.id} {note.name}"
        if status.gate.gate.kind == "review":
            self._reviews[key] = (stored.session.request, note)
        else:
            self.alert("needs you", key, stored.session.request, note)

    def send_reviews(self) -> None:
        with self._alerts.as_one(_("reviews are due."), self._served.vault.council / "Council.md"):
            for key, (request, note) in self._reviews.items():
                self.alert("needs you", key, request, note)
        self._reviews.clear()


def log_status(stored: StoredSession, status: Status, *, has_progressed: bool) -> None:
    if status.faults:
        log.warning("%s: needs a fix. See %s", stored.id, stored.vault.relative(stored.path("status")))
    elif status.gate:
        log.info("%s: waiting for you in %s", stored.id, stored.vault.relative(gates.path(stored, status.gate)))
    elif status.state == "done" and has_progressed:
        log.info("%s: decided. Read %s", stored.id, stored.vault.relative(stored.path("outcome")))
