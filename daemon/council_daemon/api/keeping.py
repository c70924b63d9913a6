"""What is kept of a session: its outcome as a decision or a page to share, and its entries in the members' memory."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from council_daemon.api.listing import read_summary
from council_daemon.api.naming import open_session, session_named, vault_of
from council_daemon.api.vaults import VaultPath
from council_daemon.context.origins import origins_of
from council_daemon.faults import Fault, Waiting, not_waiting
from council_daemon.obsidian import notes
from council_daemon.settings import Settings
from council_daemon.vault import memory
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import filing
from council_daemon.vault.session.session_folders import original_id
from council_daemon.vault.session.share import write as write_page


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
    """The session has not ended. The members will not remember it when it does."""


@not_waiting()
def promote(vault: VaultPath, session: str, *, settings: Settings | None = None) -> Promoted:
    """File a session's outcome among the decisions."""
    pages = open_session(session, vault, settings)
    return Promoted(pages.id, pages.vault.decision(pages.id), created=filing.promote(pages))


@not_waiting()
def share(vault: VaultPath, session: str, *, settings: Settings | None = None) -> Path:
    """Write the question, the reply, the steps and the sums as one web page, and return its path."""
    return write_page(open_session(session, vault, settings))


@not_waiting()
def forget(vault: VaultPath, session: str, *, settings: Settings | None = None) -> Forgotten:
    """Take a session, and those that followed it, out of memory. Its own notes stay, and need not be there."""
    opened = vault_of(session, vault, settings)
    receipts = read_receipts(opened)
    received = (receipt.session for receipt in (receipts.rows if receipts else ()))
    id = session_named(session, {*opened.session_ids(), *received, *_remembered(opened)})
    name = original_id(opened.session_folders.find(id)) or id
    memory.list_as_forgotten(opened, name)
    paths = {path for each in _with_followers(opened, {id, name}) for path in memory.forget(opened, each)}
    changed = [opened.relative(path) for path in sorted(paths)]
    summary = read_summary(opened, id)
    return Forgotten(id, changed, summary.status in ("running", "waiting", "paused") and summary.phase != "done")


def _with_followers(vault: Vault, names: set[str]) -> set[str]:
    """These sessions and all that read them, through any chain: their entries may retell any of it."""
    read: dict[str, frozenset[str]] = {}
    for id in vault.session_ids():
        with suppress(OSError, Fault, Waiting):  # What cannot be checked is not recalled either.
            origins = origins_of(vault, id)
            read |= dict.fromkeys((id, origins.name), origins.sessions)
    while more := {name for name, earlier in read.items() if earlier & names} - names:
        names |= more
    return names


def _remembered(vault: Vault) -> set[str]:
    ids = set()
    for path in vault.members.glob("*/*.md"):
        with suppress(OSError, Fault, Waiting):  # `memory.forget` names a note that cannot be read.
            sections = memory.sections(notes.read_text(path, limit=path.stat().st_size))
            ids |= {id for section in sections if (id := section.session(vault))}
    return ids
