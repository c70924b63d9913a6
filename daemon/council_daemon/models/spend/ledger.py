"""What has been spent, by session and month.

A reservation is written as if it were spent, and corrected when its call ends. Only this process knows that it is
still open, so one that a crash orphans counts as spent with no recovery step.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from council_daemon import files

_NANO = 10**9  # Whole billionths of a dollar add and subtract exactly.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS spend (
        session TEXT, month TEXT, nanodollars INTEGER NOT NULL, PRIMARY KEY (session, month)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_month ON spend (month, nanodollars);
"""
_ADD = "INSERT INTO spend VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET nanodollars = nanodollars + ?3"
_RAISE = "INSERT INTO spend VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET nanodollars = ?3 WHERE nanodollars < ?3"


@dataclass(frozen=True, eq=False)
class Reservation:
    session: str
    month: str
    nanodollars: int


class Ledger:
    def __init__(self, path: Path, today: Callable[[], date]) -> None:
        self._path = path
        self._today = today
        self._open: set[Reservation] = set()
        self._unsynced = False
        self.is_new = True
        """The file was absent or corrupt, so the records must be restored into it."""
        files.make_folder(path.parent, mode=0o700)
        with self._explained():
            if not self._connect():
                self._database.close()
                for suffix in ("-wal", "-shm", ""):
                    files.remove(path.with_name(path.name + suffix))
                self._connect()

    def reserve(self, session: str, usd: float) -> Reservation:
        """Set money aside. This survives a crash at once, and a power cut after `sync`."""
        reservation = Reservation(session, self._month(), round(usd * _NANO))
        self._run(_ADD, session, reservation.month, reservation.nanodollars)
        self._open.add(reservation)
        self._unsynced = True
        return reservation

    async def sync(self) -> None:
        """Put every reservation so far on the disk. Calls that start together share one fsync."""
        await asyncio.sleep(0)
        if self._unsynced:
            self._run("PRAGMA synchronous = FULL")
            self._run("PRAGMA user_version = 1")  # Any write will do: its commit syncs the whole log.
            self._run("PRAGMA synchronous = NORMAL")
            self._unsynced = False

    def settle(self, reservation: Reservation, usd: float) -> None:
        """Replace a reservation with the real cost. If this write is lost, the worst case stands."""
        self._open.remove(reservation)
        self._run(_ADD, reservation.session, reservation.month, round(usd * _NANO) - reservation.nanodollars)

    def spent(self, session: str) -> float:
        written = self._run("SELECT sum(nanodollars) FROM spend WHERE session = ?", session)
        return (written - self._reserved(session=session)) / _NANO

    def month(self) -> float:
        month = self._month()
        written = self._run("SELECT sum(nanodollars) FROM spend WHERE month = ?", month)
        return (written - self._reserved(month=month)) / _NANO

    def reserved(self, session: str | None = None) -> float:
        """What calls in flight have set aside: one session's, or everyone's."""
        return self._reserved(session=session) / _NANO

    def restore(self, session: str, by_month: Mapping[str, float]) -> None:
        """Raise a session's spend to at least what its records show. Months look like "2026-12"."""
        for month, usd in by_month.items():
            self._run(_RAISE, session, month, round(usd * _NANO) + self._reserved(session=session, month=month))

    def close(self) -> None:
        self._database.close()

    def _connect(self) -> bool:
        """Return False if the file is corrupt."""
        self._database = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        try:
            if self._database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                return False
            self.is_new = not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'spend'").fetchall()
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                return False
            raise
        return True

    def _month(self) -> str:
        return f"{self._today():%Y-%m}"

    def _reserved(self, *, session: str | None = None, month: str | None = None) -> int:
        return sum(r.nanodollars for r in self._open if session in (None, r.session) and month in (None, r.month))

    def _run(self, statement: str, *values: str | int) -> int:
        """Run one statement, and return the number it selects, if any."""
        with self._explained():
            rows = self._database.execute(statement, values).fetchall()
        return int(rows[0][0] or 0) if rows else 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise files.WriteFailed(
                f"Could not keep the spend ledger, {self._path.name}: {error}.",
                "Free some disk space, and check that the daemon's user may write to its state folder.",
            ) from error
