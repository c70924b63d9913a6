"""`council-daemon list`. It reads only the properties of each `status.md`, and so starts at once."""

import re
from dataclasses import asdict, dataclass
from typing import Annotated

import typer

from council_daemon.commands.options import JsonOption, VaultOption, open_vault, read_settings
from council_daemon.commands.terminal import one_line, say, say_json
from council_daemon.faults import Fault
from council_daemon.vault.paths import Vault


@dataclass(frozen=True)
class Status:
    id: str
    date: str
    status: str
    """`unknown` if the note is missing or cannot be read."""
    phase: str
    problem: str
    waiting_on: str | None
    convergence: int | None
    cost_usd: float | None
    verdict: str | None
    promoted: bool
    promotable: bool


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
    rows = [row for row in statuses(open_vault(vault, read_settings())) if row.promotable or not unpromoted]
    if as_json:
        say_json([asdict(row) for row in rows])
    elif not rows:
        say("Nothing waits to be promoted." if unpromoted else "There are no sessions yet.", error=True)
    else:
        width = max(len(row.id) for row in rows)
        # The question comes last, where wide and right-to-left scripts cannot push a column aside.
        say("\n".join(f"{one_line(r.id):<{width}}  {one_line(r.status):<9}  {one_line(r.problem)}" for r in rows))


def statuses(vault: Vault) -> list[Status]:
    """Newest first."""
    rows = (read_status(vault, id) for id in vault.session_ids())
    return sorted(rows, key=lambda row: (row.date, _opened(vault, row.id), row.id), reverse=True)


def read_status(vault: Vault, id: str) -> Status:
    from council_daemon.obsidian import notes

    try:
        note = notes.read(vault.sessions / id / "status.md")
    except (OSError, Fault):
        note = notes.Note({}, "")
    # With no daemon running, status.md has not heard of a promotion by command.
    promoted = note.text("promoted").lower() == "true" or vault.decision(id).exists()
    waiting_on = note.text("waiting_on").removeprefix("[[").removesuffix("]]")
    dated = re.match(r"\d{4}-\d\d-\d\d", id)
    return Status(
        id=id,
        date=note.text("date") or (dated[0] if dated else ""),
        status=note.text("council_status") or "unknown",
        phase=note.text("phase"),
        problem=note.text("problem"),
        waiting_on=f"{waiting_on}.md" if waiting_on else None,
        convergence=int(percent) if (percent := note.text("convergence")).isdecimal() else None,
        cost_usd=float(cost) if re.fullmatch(r"\d+(\.\d+)?", cost := note.text("cost_usd")) else None,
        verdict=note.text("verdict") or None,
        promoted=promoted,
        promotable=note.text("promotable").lower() == "true" and not promoted,
    )


def _opened(vault: Vault, id: str) -> float:
    """This orders the sessions of one day. The first record is written once, and never touched again."""
    try:
        return (vault.sessions / id / "turns" / "request.md").stat().st_mtime
    except OSError:
        return 0
