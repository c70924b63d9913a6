"""What several commands take: a vault, a session, `--json`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon.faults import Fault
from council_daemon.vault.layout import Vault

if TYPE_CHECKING:
    from council_daemon.settings import Settings

_VAULT_HELP = "The vault. Default: the `vault` setting, or the vault around this folder."

VaultArgument = Annotated[Path | None, typer.Argument(help=_VAULT_HELP, show_default=False)]
VaultOption = Annotated[Path | None, typer.Option("--vault", help=_VAULT_HELP, show_default=False)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SessionArgument = Annotated[str, typer.Argument(help="A session's folder name, or any part of it that is unique.")]


def open_vault(path: Path | None, settings: "Settings") -> Vault:
    here = Path.cwd()
    around = (folder for folder in (here, *here.parents) if (folder / ".obsidian").is_dir())
    root = path or settings.vault or next(around, None)
    if root is None:
        raise Fault("No vault was named.", "Give its path, or set `vault` in the settings.")
    root = root.expanduser().resolve()
    if not root.is_dir():
        raise Fault(f"There is no folder at {root}.", "Check the path, or make a vault with `council-daemon init`.")
    return Vault(root, settings.folder)
