"""`council-daemon show` and `promote`: read a session's outcome, and keep it."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from council_daemon.commands.listing import read_status
from council_daemon.commands.naming import open_session
from council_daemon.commands.options import JsonOption, SessionArgument, SessionOrLatest, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json, wrapped

if TYPE_CHECKING:
    from council_daemon.vault.pages import Pages

_SECTIONS = {
    "verdict": "Verdict",
    "warnings": "Before you act",
    "first_step": "First step",
    "why": "Why",
    "minority_view": "Minority view",
    "revisit_conditions": "Think again if",
    "open_risks": "Open risks",
}


def show(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show a session's verdict, or what it waits for.

    \b
    Examples:
      council-daemon show
      council-daemon show email --json
    """
    pages = open_session(session, vault)
    request, status = pages.session.request, read_status(pages.vault, pages.id)
    outcome = _outcome(pages) if pages.session.decided else None
    if as_json:
        say_json(asdict(status) | {"question": request.question, "outcome": outcome})
        return
    lines = [wrapped(one_line(request.title)), one_line(f"{pages.id} · {status.status}")]
    if outcome:
        for name, title in _SECTIONS.items():
            if content := outcome.get(name):
                text = content if isinstance(content, str) else "\n".join(f"- {one_line(item)}" for item in content)
                lines += ["", title, wrapped(text, "  ")]
        votes = ", ".join(f"{pages.links.name(member)} {count}" for member, count in outcome["votes"].items())
        lines += ["", "Votes", wrapped(one_line(votes), "  "), "", f"In full: {outcome['path']}"]
    else:
        lines += ["", f"It has no outcome. Its board: {pages.path('status')}"]
    if status.waiting_on:
        lines.append(f"It waits on: {pages.vault.root / status.waiting_on}")
    say("\n".join(lines))


def promote(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """File a session's outcome among the decisions.

    A decision that is there already is left alone.

    \b
    Example:
      council-daemon promote email
    """
    from council_daemon.vault import filing

    pages = open_session(session, vault)
    created, path = filing.promote(pages), pages.vault.decision(pages.id)
    if as_json:
        say_json({"id": pages.id, "path": path, "created": created})
    else:
        say(f"Promoted to {path}" if created else f"It was promoted already: {path}")


def _outcome(pages: "Pages") -> dict[str, Any]:
    session = pages.session
    won, report = session.final.positions[session.winner], session.synthesis
    warnings = {
        "This is a split verdict.": session.final.deadlocked,
        "More votes went to another stance, which lost by splitting them.": session.tally.rival(session.winner),
        "Not everyone voted.": len(session.tally.ballots) < len(session.members),
        "This is hard to undo, and was not debated in depth.": (
            session.interview.irreversible and session.plan.depth != "deep"
        ),
    }
    return {
        "path": pages.path("outcome"),
        "winner": session.winner,
        "stance": won.stance,
        "answer": won.turn.answer,
        "votes": session.tally.votes,
        "warnings": [warning for warning, applies in warnings.items() if applies],
        **(report.model_dump() if report else {"verdict": won.turn.headline}),
    }
