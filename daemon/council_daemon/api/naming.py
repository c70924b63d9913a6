"""Which session the user means."""

import datetime as dt
import os
from collections.abc import Callable, Collection
from pathlib import Path

from council_daemon.api.listing import newest_first, with_words
from council_daemon.api.vaults import NeedsAnEdit, VaultPath, open_vault, vault_around
from council_daemon.faults import Fault
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.session_folders import original_id
from council_daemon.vault.session.stored import StoredSession

_MOST_NAMED = 5


def open_session(name: str | None, vault_path: VaultPath, settings: Settings | None) -> StoredSession:
    """Load the session with this name, or the latest if there is no name."""
    vault = vault_of(name, vault_path, settings)

    def by_words(words: str) -> list[str]:
        """A verdict that was replaced gives way to the one that stands."""
        rows = with_words(vault, words)
        return [row.id for row in rows if not row.superseded_by] or [row.id for row in rows]

    if name is not None:
        id = name if is_original_id(vault, name) else session_named(name, vault.session_ids(), by_words)
        return sessions.load(vault, id, dt.date.today())
    if not (latest := newest_first(vault)):
        raise Fault(f"There is no session in {vault.root} yet.", "Ask a question, and let the daemon run.")
    return sessions.load(vault, latest[0].id, dt.date.today())


def is_original_id(vault: Vault, name: str) -> bool:
    """Whether a session began with this id, whatever its folder is called now."""
    return bool(name) and original_id(vault.session_folders.find(name)) == name


def vault_of(name: str | None, vault_path: VaultPath, settings: Settings | None) -> Vault:
    """Open the vault that was given or, if the session was named by a path, the vault around that path."""
    if name and vault_path is None and os.path.exists(name):  # noqa: PTH110  Path.exists raises on a long name.
        vault_path = vault_around(Path(name).resolve())
    return open_vault(vault_path, settings)


def session_named(name: str, ids: Collection[str], by_words: Callable[[str], list[str]] | None = None) -> str:
    """By its id or path, by part of its id, or else by its words."""
    path = Path(name).resolve() if name and os.path.exists(name) else Path(name)  # noqa: PTH110
    whole = (name, path.stem.removeprefix("decision-"), *reversed(path.parts))
    if exact := next((part for part in whole if part in ids), None):
        return exact
    matches = sorted((id for id in ids if name.strip() and name.strip().casefold() in id.casefold()), reverse=True)
    if by_words and len(matches) != 1 and name.strip("# \t\n"):
        matches = by_words(name)
    if not matches:
        raise NeedsAnEdit(f'No session matches "{name[:200]}".', "See their ids with `council-daemon list`.")
    if len(matches) > 1:
        some = ", ".join(matches[:_MOST_NAMED]) + (", …" if len(matches) > _MOST_NAMED else "")
        raise NeedsAnEdit(f'"{name}" matches {len(matches)} sessions: {some}.', "Give more words, or the id.")
    return matches[0]
