"""`council-daemon calendar`: the steps and reviews of every open decision, in one file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import council_daemon
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json


def calendar(
    file: Annotated[Path | None, typer.Argument(help="By default, calendar.ics in the council's folder.")] = None,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the steps and reviews of all open decisions to one calendar file.

    \b
    Example:
      council-daemon calendar ~/decisions.ics
    """
    written = council_daemon.calendar(vault, file)
    if as_json:
        say_json(asdict(written))
        return
    for notice in written.notices:
        say(one_line(notice), error=True)
    say(f"Wrote {written.events} event{'s' * (written.events != 1)} to {written.path}")
