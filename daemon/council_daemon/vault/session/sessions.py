"""The session folders: naming a new one, and reading one without running it."""

import datetime as dt
from collections.abc import Callable, Iterable
from itertools import count

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.vault.intake.titles import dated_name
from council_daemon.vault.paths import Vault
from council_daemon.vault.session.records import RecordFolder
from council_daemon.vault.session.session_folders import has_records
from council_daemon.vault.session.stored import StoredSession

_FILLER = ("should", "i", "we", "my", "our", "the", "a", "an", "how", "do", "to")


def new_id(vault: Vault, date: dt.date, problem: str, was_used: Callable[[str], bool]) -> str:
    """An unused name for a session's folder. An empty folder counts as unused: a crash left it behind."""
    stem = dated_name(date, problem, 40, without=_FILLER)
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    unused = (id for id in ids if not was_used(id))
    return next(id for id in unused if not any(placeholders.glob(vault.session_folders.of(id), "**/*.md")))


def load(vault: Vault, id: str, today: dt.date) -> StoredSession:
    """`id` may also be the name that the session had before its folder was renamed."""
    folder = vault.session_folders.find(id)
    turns, known = RecordFolder(folder), 0
    turns.refresh()
    while turns.damage and len(turns.records) > known:  # The loop may be writing, so that we saw a later record first.
        known = len(turns.records)
        turns.refresh()
    if "request" not in turns.records:
        raise Fault(
            f"There is no session {id}, or its records are gone.", "Check the name against the sessions folder."
        )
    if turns.damage:
        raise turns.damage
    later = Session(turns.unbroken, Controls(today)).replaced_by
    return StoredSession(vault, folder.name, Session(turns.unbroken, Controls(today, gone=missing(vault, later))))


def missing(vault: Vault, names: Iterable[str]) -> frozenset[str]:
    """Those of these sessions that are not in the vault. They may be deleted, or only on their way in a sync."""
    return frozenset(name for name in names if not has_records(vault.session_folders.find(name)))
