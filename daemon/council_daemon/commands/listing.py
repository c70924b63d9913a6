"""`council-daemon list`: one line for each session."""

from dataclasses import asdict
from typing import Annotated

import typer

import council_daemon
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json


def list_sessions(
    unpromoted: Annotated[bool, typer.Option("--unpromoted", help="Only outcomes that can still be promoted.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the sessions, newest first.

    \b
    Examples:
      council-daemon list --vault ~/Notes
      council-daemon list --unpromoted --json
    """
    rows = council_daemon.list_sessions(vault, unpromoted=unpromoted)
    if as_json:
        say_json([asdict(row) for row in rows])
    elif not rows:
        say("Nothing waits to be promoted." if unpromoted else "There are no sessions yet.", error=True)
    else:
        width = max(len(row.id) for row in rows)
        # The question comes last, where wide and right-to-left scripts cannot push a column aside.
        say("\n".join(f"{one_line(r.id):<{width}}  {one_line(r.status):<9}  {one_line(r.problem)}" for r in rows))
