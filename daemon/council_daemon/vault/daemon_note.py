"""`Daemon.md`: the daemon's health, what it did not start, and which machine serves the vault."""

from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.reports.daemon import DaemonNote, Owner, WaitingNote
from council_daemon.reports.render import lay_out
from council_daemon.vault.paths import Vault


def read_owner(vault: Vault) -> Owner | None:
    note = notes.read_or_blank(vault.daemon_note)
    since = note.text("council_claim")
    owner = Owner(note.text("host"), int(since) if since.isdecimal() else 0, note.text("serving").lower() == "true")
    return owner if owner.host else None


def sessions_counted(vault: Vault) -> int:
    """How many receipts there were when the note was written. Fewer in `Requests.md` show that sync is behind."""
    count = notes.read_or_blank(vault.daemon_note).text("council_sessions")
    return int(count) if count.isdecimal() else 0


def write_daemon_note(vault: Vault, report: DaemonNote) -> None:
    files.replace(vault.daemon_note, lay_out(report), within=vault.council)


def waiting_note(vault: Vault) -> Path:
    """Where the daemon says why it waits, when a change to `Daemon.md` would be in git's way."""
    return vault.council / "Daemon is waiting.md"


def write_waiting_note(vault: Vault, fault: Fault) -> None:
    files.create(waiting_note(vault), lay_out(WaitingNote(fault)), within=vault.council)


def remove_waiting_note(vault: Vault) -> None:
    if notes.read_or_blank(waiting_note(vault)).type == "council-waiting":
        files.remove(waiting_note(vault))
