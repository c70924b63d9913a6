"""What has been spent, by session and month.

A reservation is written as if it were spent, and corrected when its call ends. Only this process knows that it is
still open, so one that a crash orphans counts as spent, until its session is next opened and `settle_orphans` puts a
fair estimate in its place.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from council_daemon import files
from council_daemon.language import _

_NANO = 10**9  # Whole billionths of a dollar add and subtract exactly.
_ROUNDING = 1e-6
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS spend (
        session TEXT, month TEXT, nanodollars INTEGER NOT NULL, PRIMARY KEY (session, month)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_month ON spend (month, nanodollars);
    CREATE TABLE IF NOT EXISTS unrecorded (session TEXT PRIMARY KEY, nanodollars INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS in_flight (
        id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT, month TEXT, margin INTEGER
    );
"""
_ADD = "INSERT INTO spend VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET nanodollars = nanodollars + ?3"
_ADD_UNRECORDED = "INSERT INTO unrecorded VALUES (?1, ?2) ON CONFLICT DO UPDATE SET nanodollars = nanodollars + ?2"
_GIVE_BACK = """
    UPDATE spend SET nanodollars = nanodollars - (SELECT margin FROM in_flight WHERE id = ?1)
    WHERE (session, month) = (SELECT session, month FROM in_flight WHERE id = ?1)
"""


@dataclass(frozen=True, eq=False)
class Reservation:
    session: str
    month: str
    nanodollars: int
    id: int
    margin: int
    """How far the reservation is above a fair estimate for a call that is cut off."""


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

    def reserve(self, session: str, usd: float, *, if_cut_off: float | None = None) -> Reservation:
        """Set money aside. This survives a crash at once, and a power cut after `sync`."""
        month, amount = self._month(), round(usd * _NANO)
        margin = 0 if if_cut_off is None else amount - round(if_cut_off * _NANO)
        with self._transaction():
            self._run(_ADD, session, month, amount)
            self._run(_ADD_UNRECORDED, session, amount - margin)
            self._run("INSERT INTO in_flight VALUES (NULL, ?, ?, ?)", session, month, margin)
            reservation = Reservation(session, month, amount, self._run("SELECT last_insert_rowid()"), margin)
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
        """Replace a reservation with the real cost. If this write is lost, the reservation is an orphan."""
        self._open.remove(reservation)
        with self._transaction():
            self._give_back_margin(reservation.id)
            correction = round(usd * _NANO) - (reservation.nanodollars - reservation.margin)
            self._run(_ADD, reservation.session, reservation.month, correction)
            self._run(_ADD_UNRECORDED, reservation.session, correction)

    def settle_orphans(self, session: str) -> None:
        """Charge the calls that a crash cut off at their estimate. Only the daemon that runs a session may say so."""
        with self._explained():
            rows = self._database.execute("SELECT id FROM in_flight WHERE session = ?", (session,)).fetchall()
        for id in {id for (id,) in rows} - {reservation.id for reservation in self._open}:
            with self._transaction():
                self._give_back_margin(id)

    def note_recorded(self, session: str, usd: float) -> None:
        """A record in the vault now shows this much more of the session's spend."""
        self._run(
            "UPDATE unrecorded SET nanodollars = max(0, nanodollars - ?) WHERE session = ?", round(usd * _NANO), session
        )

    def unrecorded(self, session: str, recorded: float) -> float:
        """What was charged here and never reached a record. Records that went missing later do not count."""
        never = self._run("SELECT nanodollars FROM unrecorded WHERE session = ?", session) / _NANO
        never -= sum(each.nanodollars - each.margin for each in self._open if each.session == session) / _NANO
        usd = min(never, self.spent(session) - recorded)
        return usd if usd > _ROUNDING else 0

    def spent(self, session: str) -> float:
        written = self._run("SELECT sum(nanodollars) FROM spend WHERE session = ?", session)
        return (written - self._reserved(session=session)) / _NANO

    def month(self) -> float:
        month = self._month()
        written = self._run("SELECT sum(nanodollars) FROM spend WHERE month = ?", month)
        return (written - self._reserved(month=month)) / _NANO

    def total(self) -> float:
        """What has been spent in all months."""
        return (self._run("SELECT sum(nanodollars) FROM spend") - self._reserved()) / _NANO

    def reserved(self, session: str | None = None) -> float:
        """What calls in flight have set aside: one session's, or everyone's."""
        return self._reserved(session=session) / _NANO

    def restore(self, session: str, by_month: Mapping[str, float]) -> None:
        """Raise a session's spend to at least what its records show. Months look like "2026-12".

        Only what the total lacks is added: a call that began in December and was recorded in January is here already.
        """
        lacking = round((sum(by_month.values()) - self.spent(session)) * _NANO)
        for month, usd in sorted(by_month.items(), reverse=True):
            written = self._run("SELECT nanodollars FROM spend WHERE session = ? AND month = ?", session, month)
            amount = min(lacking, round(usd * _NANO) - written + self._reserved(session=session, month=month))
            if amount > 0:
                self._run(_ADD, session, month, amount)
                lacking -= amount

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

    def _give_back_margin(self, id: int) -> None:
        self._run(_GIVE_BACK, id)
        self._run("DELETE FROM in_flight WHERE id = ?", id)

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
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise files.WriteFailed(
                _("Could not keep the spend ledger, %(name)s: %(error)s.", name=self._path.name, error=error),
                _("Free some disk space, and check that the daemon's user may write to its state folder."),
            ) from error
