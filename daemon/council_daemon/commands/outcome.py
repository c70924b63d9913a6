"""`council-daemon show`, `promote` and `share`: read a session's outcome, keep it, and pass it on."""

from dataclasses import asdict
from typing import Any

import council_daemon
from council_daemon.commands.options import JsonOption, SessionArgument, SessionOrLatest, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json, wrapped


def show(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show a session's reply, or what it waits for.

    \b
    Examples:
      council-daemon show
      council-daemon show email --json
    """
    report = council_daemon.read_session(vault, session)
    outcome = _flat(report.outcome) if report.outcome else None
    if as_json:
        say_json(asdict(report.summary) | {"question": report.question, "outcome": outcome})
        return
    lines = [wrapped(one_line(report.title)), one_line(f"{report.summary.id} · {report.summary.status}")]
    if later := report.summary.superseded_by:
        lines += ["", one_line(f"Superseded. For the verdict that stands: council-daemon show {later}")]
    if report.outcome:
        for flaw in report.outcome.blocking_flaws:
            lines += ["", wrapped(one_line(f"Do not act on this yet. {flaw.problem}"))]
        if facts := report.outcome.facts:
            holds = "The verdict holds." if report.outcome.holds else "The verdict may no longer hold."
            lines += ["", f"{holds} Since the reply below, you have reported:"]
            lines += [wrapped(one_line(fact), "  ") for fact in facts]
        lines += ["", wrapped(report.outcome.reply), "", f"In full: {report.outcome.path}"]
    else:
        lines += ["", f"It has no outcome. Its status: {report.folder / 'status.md'}"]
    if report.waiting_on:
        lines.append(f"It waits on: {report.waiting_on}")
    say("\n".join(lines))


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


def _flat(outcome: "council_daemon.Outcome") -> dict[str, Any]:
    """The outcome's own fields and those of its synthesis, side by side."""
    own = {name: value for name, value in vars(outcome).items() if name != "synthesis"}
    own |= {name: [each.model_dump() for each in own[name]] for name in ("corrections", "blocking_flaws")}
    return (outcome.synthesis.model_dump() if outcome.synthesis else {}) | own
