"""What is kept of a session: its outcome as a decision, and its entries in the members' memory."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from council_daemon.api.listing import read_summary
from council_daemon.api.naming import open_session, session_named, vault_of
from council_daemon.api.vaults import VaultPath
from council_daemon.faults import Fault, Waiting, not_waiting
from council_daemon.obsidian import notes
from council_daemon.settings import Settings
from council_daemon.vault import memory
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import filing


@dataclass(frozen=True)
class Promoted:
    id: str
    path: Path
    created: bool
    """False if the decision was there already. It is then left alone."""


@dataclass(frozen=True)
class Forgotten:
    id: str
    removed_from: list[str]
    """The memory notes that changed, from the vault's root."""
    still_open: bool
    """The session has not ended, so the members may yet write about it."""


@not_waiting()
def promote(vault: VaultPath, session: str, *, settings: Settings | None = None) -> Promoted:
    """File a session's outcome among the decisions."""
    pages = open_session(session, vault, settings)
    return Promoted(pages.id, pages.vault.decision(pages.id), created=filing.promote(pages))


@not_waiting()
def forget(vault: VaultPath, session: str, *, settings: Settings | None = None) -> Forgotten:
    """Remove a session from every member's memory. Its own notes stay, and it works after they are deleted too."""
    opened = vault_of(session, vault, settings)
    receipts = read_receipts(opened)
    received = (receipt.session for receipt in (receipts.rows if receipts else ()))
    id = session_named(session, {*opened.session_ids(), *received, *_remembered(opened)})
    changed = [opened.relative(path) for path in memory.forget(opened, id)]
    summary = read_summary(opened, id)
    return Forgotten(id, changed, summary.status in ("running", "waiting", "paused") and summary.phase != "done")


def _remembered(vault: Vault) -> set[str]:
    ids = set()
    for path in vault.members.glob("*/*.md"):
        with suppress(OSError, Fault, Waiting):  # `memory.forget` names a note that cannot be read.
            sections = memory.sections(notes.read_text(path, limit=path.stat().st_size))
            ids |= {id for section in sections if (id := section.session(vault))}
    return ids
