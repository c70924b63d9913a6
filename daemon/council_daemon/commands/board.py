"""`council-daemon board` and `timeline`: where the members stand, and how they got there."""

from typing import TYPE_CHECKING, Any

import council_daemon
from council_daemon.commands.options import JsonOption, SessionOrLatest, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json, wrapped

if TYPE_CHECKING:
    from council_daemon import Board, Place, SessionReport

_OF_A_PLACE = (
    "member", "name", "as_of_round", "stance", "conviction", "headline", "shifted_from", "what_changed", "steelman",
)  # fmt: skip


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
