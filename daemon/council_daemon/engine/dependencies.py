"""What all the sessions of one running daemon share."""

import asyncio
import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from council_daemon.context.privacy import Access
from council_daemon.engine.session.history import History
from council_daemon.engine.session.pauses import Pauses
from council_daemon.engine.session.summaries import Summaries
from council_daemon.engine.watch.indexer import Indexer
from council_daemon.engine.watch.stillness import Stillness
from council_daemon.engine.workers import Workers
from council_daemon.host.alerts import Alerts, Kind
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.spend.ledger import Ledger
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.protocol.records.material import Request
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault

Clock = Callable[[], dt.datetime]


def local_time() -> dt.datetime:
    return dt.datetime.now().astimezone()


@dataclass
class Dependencies:
    vault: Vault
    """Replaced when the council's folder is renamed."""
    settings: Settings
    now: Clock
    wait_for_provider: bool
    """False for `run --once`, which waits for neither a quiet note nor a provider that is down."""
    ledger: Ledger
    dispatcher: Dispatcher
    alerts: Alerts
    summaries: Summaries
    receipts: Receipts
    pauses: Pauses
    workers: Workers
    indexer: Indexer
    history: History
    stillness: Stillness
    look_at: Callable[[str], None]
    """Have the loop look at a session."""
    changed: Callable[[], None]
    """Have the loop bring its own notes up to date."""
    activity: str = ""
    """What the embedded model is doing, while it downloads or loads."""
    accounts_known: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once every session's spend is in the ledger. No call goes out before."""
    left_at: dict[str, float] = field(default_factory=dict)
    """When the daemon last wrote in each session that is not open. Events from before are its own echo."""
    recalling: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a member's memory is searched. Several such threads at once would starve the loop of Python's time."""

    @property
    def today(self) -> dt.date:
        return self.now().date()

    def access(self, request: Request) -> Access:
        """What the session of this request may read."""
        return Access(self.vault, request.reach, self.settings, self.receipts, request.path)

    def alert(self, kind: Kind, key: str, request: Request, note: Path) -> None:
        """Alerts pass through a hosted service, which must learn nothing of a local session, not even its folder."""
        if request.reach.local:
            self.alerts.send(kind, key, "A local session", self.vault.council / "Council.md")
        else:
            self.alerts.send(kind, key, request.problem, note)
