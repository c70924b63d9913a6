"""Which vault and which settings the caller means."""

import os
from pathlib import Path

from council_daemon.faults import Fault
from council_daemon.host.spelling import as_in_the_vault, as_on_disk
from council_daemon.settings import Settings
from council_daemon.vault.council_folder import find_council, is_blank
from council_daemon.vault.paths import Vault

VaultPath = str | os.PathLike[str] | None
"""None means the `vault` setting, or else the vault around the current folder."""


class NeedsAnEdit(Fault):
    """An argument or a setting is wrong. Trying again cannot help, so a command exits 2 and systemd gives up."""


def read_settings(*, provider: str | None = None) -> Settings:
    from council_daemon.settings.loading import load_settings

    try:
        return load_settings(provider=provider)
    except Fault as fault:
        raise NeedsAnEdit(fault.cause, fault.remedy) from None


def open_vault(path: VaultPath, settings: Settings | None = None) -> Vault:
    settings = settings or read_settings()
    root = Path(path) if path else settings.vault or vault_around(Path.cwd())
    if root is None:
        raise NeedsAnEdit(
            "No vault was named.", "Give its path (with --vault, for most commands), or set `vault` in the settings."
        )
    root = full_path(root)
    if is_blank(root) and was_served(root):
        raise Fault(
            f"The vault at {root} is gone or empty, though it was served before.",
            "Mount it or put it back. To start afresh there, run `council-daemon init` on it.",
        )
    if not root.is_dir():
        raise Fault(f"There is no folder at {root}.", "Check the path, or make a vault with `council-daemon init`.")
    return vault_at(root, settings)


def vault_at(root: Path, settings: Settings) -> Vault:
    """With its council in the folder that the settings name, or wherever that folder went."""
    return find_council(Vault(root, as_in_the_vault(root, settings.folder)))


def full_path(typed: Path) -> Path:
    try:
        return as_on_disk(typed.expanduser().resolve())
    except RuntimeError:  # An unknown ~user, or a loop of symbolic links.
        raise NeedsAnEdit(f"The path {typed} leads nowhere.", "Write it in full, or from ~/.") from None


def vault_around(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".obsidian").is_dir()), None)


def was_served(root: Path) -> bool:
    from council_daemon.host.lock import vault_state_dir

    return vault_state_dir(root).is_dir()
