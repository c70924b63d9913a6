"""Telling the user, in the log and by alert, that a session needs them or is decided."""

import logging
from pathlib import Path

from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.session.runner import Runner
from council_daemon.protocol.records.material import Request
from council_daemon.reports.status import Status
from council_daemon.vault.session import gates

log = logging.getLogger(__name__)


class GateAlerts:
    """A gate's alert goes out at once, but the reviews that open together share one."""

    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._reviews: dict[str, tuple[Request, Path]] = {}
        """Reviews that have opened, by the key of their alert."""

    def add(self, runner: Runner, status: Status) -> None:
        if not status.gate:
            return
        note = gates.path(runner.stored, status.gate)
        key = f"{runner.id} {note.name}"
        if status.gate.gate.kind == "review":
            self._reviews[key] = (runner.session.request, note)
        else:
            self._deps.alert("needs you", key, runner.session.request, note)

    def send_reviews(self) -> None:
        deps = self._deps
        with deps.alerts.as_one("reviews are due.", deps.vault.council / "Council.md"):
            for key, (request, note) in self._reviews.items():
                deps.alert("needs you", key, request, note)
        self._reviews.clear()


def log_status(runner: Runner, status: Status) -> None:
    stored = runner.stored
    if status.faults:
        log.warning("%s: needs a fix. See %s", stored.id, stored.vault.relative(stored.path("status")))
    elif status.gate:
        log.info("%s: waiting for you in %s", stored.id, stored.vault.relative(gates.path(stored, status.gate)))
    elif status.state == "done" and runner.records_written:
        log.info("%s: decided. Read %s", stored.id, stored.vault.relative(stored.path("outcome")))
