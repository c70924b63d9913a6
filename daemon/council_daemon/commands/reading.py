"""`council-daemon list`, `show`, `board` and `timeline`: the commands that only read sessions."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

import council_daemon
from council_daemon.commands.options import JsonOption, SessionOrLatest, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json, wrapped

if TYPE_CHECKING:
    from council_daemon import Board, Outcome, Place, SessionReport, SessionSummary

_OF_A_PLACE = (
    "member", "name", "as_of_round", "stance", "conviction", "headline", "shifted_from", "what_changed", "steelman",
)  # fmt: skip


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


def _state(row: "SessionSummary") -> str:
    if row.superseded_by:
        return "superseded"
    return one_line(f"{row.status}, review due" if row.review_due else row.status)


def _question(row: "SessionSummary") -> str:
    return one_line(f"{row.problem} (see {row.superseded_by})" if row.superseded_by else row.problem)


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


def _flat(outcome: "Outcome") -> dict[str, Any]:
    """The outcome's own fields and those of its synthesis, side by side."""
    own = {name: value for name, value in vars(outcome).items() if name != "synthesis"}
    own |= {name: [each.model_dump() for each in own[name]] for name in ("corrections", "blocking_flaws")}
    return (outcome.synthesis.model_dump() if outcome.synthesis else {}) | own


def board(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show where each member stands now.

    \b
    Examples:
      council-daemon board
      watch council-daemon board email
    """
    report = council_daemon.read_session(vault, session)
    if as_json:
        about = {"id": report.summary.id, "problem": report.problem, "phase": report.phase, "cost_usd": report.cost_usd}
        say_json(about | _as_json(report.board, *_OF_A_PLACE, "votes", "awaited", "absent", "model"))
    else:
        say(board_text(report))


def timeline(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show each member's stance, round by round.

    \b
    Examples:
      council-daemon timeline
      council-daemon timeline email --json
    """
    report = council_daemon.read_session(vault, session)
    if as_json:
        rounds = [_as_json(each, *_OF_A_PLACE) for each in report.rounds]
        say_json({"id": report.summary.id, "problem": report.problem, "rounds": rounds})
        return
    lines = [wrapped(one_line(report.problem))]
    for each in report.rounds:
        lines += ["", wrapped(f"Round {each.round}{_lead(each)}")]
        for place in each.members:
            if place.steelman:
                lines.append(wrapped(one_line(f"{place.name}: argued the other side, as an exercise"), "  "))
            elif place.as_of_round == each.round:
                lines.append(wrapped(one_line(f"{place.name}: {_move(place)} ({place.conviction})"), "  "))
                if place.shifted_from and place.what_changed:
                    lines.append(wrapped(one_line(place.what_changed), "    "))
    say("\n".join(lines if report.rounds else [*lines, "", "No round has begun."]))


def board_text(report: "SessionReport") -> str:
    """The board as plain, inert text that fits the terminal."""
    spent = f"${report.cost_usd:.2f} spent"
    lines = [wrapped(one_line(report.problem)), wrapped(f"{report.phase}{_lead(report.board)} · {spent}"), ""]
    for place in report.board.members:
        remarks = {
            one_line(place.model or ""): place.model and not report.board.only_model,
            f"{place.votes} vote{'s' * (place.votes != 1)}": place.votes,
            "yet to answer": place.awaited,
            "dropped out": place.absent,
        }
        lines.append(wrapped(" · ".join([one_line(place.name), *filter(remarks.get, remarks)])))
        if place.conviction is not None:
            filled = (place.conviction + 5) // 10
            bar = "█" * filled + "░" * (10 - filled)
            lines.append(wrapped(f"{bar} {place.conviction:>3} {_move(place)}", "  "))
            lines.append(wrapped(one_line(place.headline or ""), "  "))
    return "\n".join(lines if report.board.members else [*lines, "Nobody is seated yet."])


def _as_json(board: "Board", *of_a_place: str) -> dict[str, Any]:
    return {
        "round": board.round,
        "leading": board.leading,
        "convergence": board.convergence,
        "mean_conviction": board.mean_conviction,
        "members": [{name: getattr(place, name) for name in of_a_place} for place in board.members],
    }


def _lead(board: "Board") -> str:
    if board.leading is None:
        return ""
    figures = f"convergence {board.convergence}%, mean conviction {board.mean_conviction}"
    return f" · {one_line(board.leading)} leads ({figures})"


def _move(place: "Place") -> str:
    return " → ".join(one_line(stance) for stance in (place.shifted_from, place.stance) if stance)
