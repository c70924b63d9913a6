"""`Daemon.md`: the daemon's health, what it did not start, and which machine serves the vault."""

from dataclasses import dataclass
from typing import Any

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.reports.render import render
from council_daemon.vault.paths import Vault

MOST_LISTED = 50


@dataclass(frozen=True)
class Owner:
    host: str
    since: int
    """Counts the changes of owner, so that the later claim wins whatever the clocks say."""
    serving: bool


@dataclass(frozen=True)
class Entry:
    """A note with something wrong."""

    path: str
    fault: Fault
    session: str = ""
    """An earlier session whose Ask again would help."""
    label: str = ""


def read_owner(vault: Vault) -> Owner | None:
    try:
        note = notes.read(vault.daemon_note)
    except (OSError, Fault):
        return None
    since = note.text("council_claim")
    owner = Owner(note.text("host"), int(since) if since.isdecimal() else 0, note.text("serving").lower() == "true")
    return owner if owner.host else None


def write_daemon_note(vault: Vault, owner: Owner, **report: Any) -> None:
    note = render("daemon", owner=owner, sessions=vault.relative(vault.sessions), most=MOST_LISTED, **report)
    files.replace(vault.daemon_note, note, within=vault.council)
