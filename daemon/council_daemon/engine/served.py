"""The vault that is being served: where it is, under which settings, and what is known of its sessions."""

import asyncio
import datetime as dt
from collections.abc import Callable
from importlib.metadata import version

from council_daemon import files
from council_daemon.context.privacy import Access
from council_daemon.engine.session.history import History
from council_daemon.engine.session.summaries import Summaries
from council_daemon.host.lock import vault_state_dir
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.protocol.records.material import Request
from council_daemon.settings import Settings
from council_daemon.settings.reloading import LiveSettings
from council_daemon.vault.intake.receipts import read_receipts, write_receipts
from council_daemon.vault.intake.scan import Scan
from council_daemon.vault.paths import Vault

Clock = Callable[[], dt.datetime]


def local_time() -> dt.datetime:
    return dt.datetime.now().astimezone()


class Served:
    """It starts no work and makes no call. A thread may read it, but only the loop changes it."""

    def __init__(self, vault: Vault, live: LiveSettings, now: Clock, *, trust_cache: bool) -> None:
        self.vault, self.scan, self.now, self._live = vault, Scan(vault), now, live
        state, key = vault_state_dir(vault.root), f"{version('council-daemon')} {live.current.auto_promote}"
        self.receipts = Receipts()
        self.history = History(state)
        self.summaries = Summaries(state / "sessions.json", key, trusted=trust_cache)
        self.all_known = asyncio.Event()
        """Set once every session has its receipt, and its spend is in the ledger. No call goes out before."""
        self.left_at: dict[str, float] = {}
        """When the daemon last wrote in each session that is not open. Events from before are its own echo."""
        self._receipts_taken_in = 0
        """The stamp of `Requests.md` when it was last read or written."""
        self._receipts_written: int | None = None

    @property
    def settings(self) -> Settings:
        return self._live.current

    @property
    def today(self) -> dt.date:
        return self.now().date()

    def access(self, request: Request) -> Access:
        """What the session of this request may read."""
        return Access(self.vault, request.reach, self.settings, self.receipts, request.path)

    def load_receipts(self) -> bool:
        """Return False if `Requests.md` is missing or damaged."""
        self._receipts_taken_in, stored = files.stamp(self.vault.receipts_note), read_receipts(self.vault)
        self.receipts = stored or Receipts()
        return stored is not None

    def take_in_receipts(self) -> None:
        """Sync may have brought a `Requests.md` that knows of sessions which this machine never saw."""
        if (stamp := files.stamp(self.vault.receipts_note)) != self._receipts_taken_in:
            for row in (read_receipts(self.vault) or Receipts()).rows:
                if row.started:
                    self.receipts.restore(row)
            self._receipts_taken_in, self._receipts_written = stamp, None

    def save_receipts(self) -> None:
        """Bring `Requests.md` up to date, if it is not."""
        self.take_in_receipts()
        if self.receipts.revision != self._receipts_written:
            write_receipts(self.vault, self.receipts)
            self._receipts_taken_in, self._receipts_written = (
                files.stamp(self.vault.receipts_note),
                self.receipts.revision,
            )

    def move_to(self, vault: Vault) -> None:
        """The council's folder was renamed or moved."""
        self.vault, self.scan = vault, Scan(vault)
        self.receipts.revision += 1
