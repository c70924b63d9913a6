"""`council-daemon list`: one line for each session."""

from dataclasses import asdict
from typing import Annotated

import typer

import council_daemon
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json


def list_sessions(
    words: Annotated[list[str] | None, typer.Argument(help="Words of the question, verdict or tags.")] = None,
    unpromoted: Annotated[bool, typer.Option("--unpromoted", help="Only outcomes that can still be promoted.")] = False,
    due: Annotated[bool, typer.Option("--due", help="Only sessions whose review is due.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the sessions, newest first.

    \b
    Examples:
      council-daemon list --vault ~/Notes
      council-daemon list --due
      council-daemon list email
      council-daemon list --unpromoted --json
    """
    rows = council_daemon.list_sessions(vault, " ".join(words or ()), unpromoted=unpromoted, due=due)
    if as_json:
        say_json([asdict(row) for row in rows])
    elif not rows:
        nothing = "Nothing waits to be promoted." if unpromoted else "There are no sessions yet."
        say("No session has those words." if words else "No review is due." if due else nothing, error=True)
    else:
        width = max(len(row.id) for row in rows)
        state_width = max(len("cancelled"), *(len(_state(row)) for row in rows))
        # The question comes last, where wide and right-to-left scripts cannot push a column aside.
        say("\n".join(f"{one_line(r.id):<{width}}  {_state(r):<{state_width}}  {_question(r)}" for r in rows))


def _state(row: "council_daemon.SessionSummary") -> str:
    if row.superseded_by:
        return "superseded"
    return one_line(f"{row.status}, review due" if row.review_due else row.status)


def _question(row: "council_daemon.SessionSummary") -> str:
    return one_line(f"{row.problem} (see {row.superseded_by})" if row.superseded_by else row.problem)
