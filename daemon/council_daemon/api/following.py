"""Following a request that has just been written to its session, and to its answer."""

import time
from collections.abc import Generator
from pathlib import Path

from council_daemon.api.reading import SessionReport, read_session
from council_daemon.faults import Fault
from council_daemon.host.listening import listening
from council_daemon.host.ownership import serving_host
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.settings import Settings
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.paths import Vault

_GLANCE_SECONDS = 0.05
_GLANCES_TO_A_LOOK = 6
"""A look at the session itself costs far more than one at the text."""


def first_session(receipts: Receipts, request: str) -> str | None:
    """The one that the request at a vault path started, before any edit of it, Reconsider or Ask again."""
    return next((row.session for row in receipts.rows if row.path == request and row.started), None)


def session_of(vault: Vault, request: Path, settings: Settings | None = None) -> SessionReport | None:
    """None until the request has started one."""
    id = first_session(read_receipts(vault) or Receipts(), vault.relative(request))
    return read_session(vault.root, id, settings=settings) if id else None


def answer_as_it_grows(vault: Vault, request: Path, settings: Settings) -> Generator[str, None, None]:
    """The whole answer so far, again and again, and last as it was filed. Raises Fault if none can come."""
    with listening(vault.root, vault.relative(request)) as so_far:
        while (answer := _filed_answer(vault, request, settings)) is None:
            for _ in range(_GLANCES_TO_A_LOOK):
                yield so_far()
                time.sleep(_GLANCE_SECONDS)
    yield answer


def _filed_answer(vault: Vault, request: Path, settings: Settings) -> str | None:
    is_served = serving_host(vault)  # Before reading, in case the daemon answers and then stops.
    if report := session_of(vault, request, settings):
        if report.outcome:
            return report.outcome.reply
        if report.waiting_on:
            raise Fault("The session waits for you.", f"Answer {report.waiting_on}")
        if report.summary.status in ("paused", "cancelled"):
            raise Fault(f"The session is {report.summary.status}.", f"See {report.folder / 'status.md'}")
    if not is_served:
        raise Fault("The daemon has stopped. The request is kept.", "Start it again: council-daemon run")
    return None
