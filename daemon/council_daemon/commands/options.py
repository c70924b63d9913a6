"""What several commands take: the settings, a vault, a session, `--json`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon.faults import Fault
from council_daemon.host.spelling import as_on_disk
from council_daemon.vault.paths import Vault

if TYPE_CHECKING:
    from council_daemon.settings import Settings

_VAULT_HELP = "The vault. Default: the `vault` setting, or the vault around this folder."
_SESSION_HELP = "A session's id, a unique part of one, or the path of its folder or of a note in it."

VaultArgument = Annotated[Path | None, typer.Argument(help=_VAULT_HELP, show_default=False)]
VaultOption = Annotated[Path | None, typer.Option("--vault", help=_VAULT_HELP, show_default=False)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SessionArgument = Annotated[str, typer.Argument(help=_SESSION_HELP, show_default=False)]
SessionOrLatest = Annotated[
    str | None, typer.Argument(help=f"{_SESSION_HELP} Default: the latest.", show_default=False)
]


class NeedsAnEdit(Fault):
    """The command line or the settings are wrong. Trying again cannot help, so this exits 2 and systemd gives up."""


def read_settings(*, provider: str | None = None) -> "Settings":
    from council_daemon.settings.loading import load_settings

    try:
        return load_settings(provider=provider)
    except Fault as fault:
        raise NeedsAnEdit(fault.cause, fault.remedy) from None


def open_vault(path: Path | None, settings: "Settings") -> Vault:
    root = path or settings.vault or vault_around(Path.cwd())
    if root is None:
        raise NeedsAnEdit(
            "No vault was named.", "Give its path (with --vault, for most commands), or set `vault` in the settings."
        )
    root = full_path(root)
    if not (root.is_dir() and any(root.iterdir())) and was_served(root):
        raise Fault(
            f"The vault at {root} is gone or empty, though it was served before.",
            "Mount it or put it back. To start afresh there, run `council-daemon init` on it.",
        )
    if not root.is_dir():
        raise Fault(f"There is no folder at {root}.", "Check the path, or make a vault with `council-daemon init`.")
    return Vault(root, as_on_disk(root / settings.folder).relative_to(root).as_posix())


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
