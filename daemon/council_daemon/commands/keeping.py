"""`council-daemon promote`, `share`, `calendar` and `forget`: keep what was decided, pass it on, or let it go."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import council_daemon
from council_daemon.commands.options import JsonOption, SessionArgument, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json


def promote(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """File a session's outcome among the decisions.

    A decision that is there already is left alone.

    \b
    Example:
      council-daemon promote email
    """
    promoted = council_daemon.promote(vault, session)
    if as_json:
        say_json(asdict(promoted))
    else:
        say(f"Promoted to {promoted.path}" if promoted.created else f"It was promoted already: {promoted.path}")


def share(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Write a session's outcome as one web page.

    It is for someone with no Obsidian, and holds no hunch, talk or name of a note.

    \b
    Example:
      council-daemon share email
    """
    path = council_daemon.share(vault, session)
    say_json({"path": path}) if as_json else say(str(path))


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


def forget(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Remove a session, and those that followed it, from every member's memory.

    The session's own notes stay. It works just as well after you have deleted them.

    \b
    Example:
      council-daemon forget 2026-12-25_self-host-email
    """
    forgotten = council_daemon.forget(vault, session)
    if as_json:
        say_json({"id": forgotten.id, "removed_from": forgotten.removed_from})
    elif forgotten.removed_from:
        say("\n  ".join([f"Removed the entry on {forgotten.id} from:", *forgotten.removed_from]))
    else:
        say(f"No member has an entry on {forgotten.id}.")
