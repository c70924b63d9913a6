"""The arguments that several commands take: a vault, a session, `--json`."""

from pathlib import Path
from typing import Annotated

import typer

_VAULT_HELP = "The vault. Default: the `vault` setting, or the vault around this folder."
_SESSION_HELP = "Its id, part of that, words of its question, verdict or tags, or the path of one of its notes."

VaultArgument = Annotated[Path | None, typer.Argument(help=_VAULT_HELP, show_default=False)]
VaultOption = Annotated[Path | None, typer.Option("--vault", help=_VAULT_HELP, show_default=False)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SessionArgument = Annotated[str, typer.Argument(help=_SESSION_HELP, show_default=False)]
SessionOrLatest = Annotated[
    str | None, typer.Argument(help=f"{_SESSION_HELP} Default: the latest.", show_default=False)
]
