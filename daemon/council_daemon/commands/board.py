"""`council-daemon board` and `timeline`: where the members stand, and how they got there."""

from typing import TYPE_CHECKING, Any

from council_daemon.commands.naming import open_session
from council_daemon.commands.options import JsonOption, SessionOrLatest, VaultOption
from council_daemon.commands.terminal import one_line, say, say_json, wrapped

if TYPE_CHECKING:
    from council_daemon.protocol.session import Session


def board(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show where each member stands now.

    \b
    Examples:
      council-daemon board
      watch council-daemon board email
    """
    pages = open_session(session, vault)
    if as_json:
        say_json({"id": pages.id, **_board(pages.session)})
    else:
        say(board_text(pages.session))


def timeline(session: SessionOrLatest = None, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show each member's stance, round by round.

    \b
    Examples:
      council-daemon timeline
      council-daemon timeline email --json
    """
    pages = open_session(session, vault)
    rounds = [_round(pages.session, round.number) for round in pages.session.rounds]
    if as_json:
        say_json({"id": pages.id, "problem": pages.session.request.problem, "rounds": rounds})
        return
    lines = [wrapped(one_line(pages.session.request.problem))]
    for round in rounds:
        lines += ["", wrapped(f"Round {round['round']}{_unity(round)}")]
        for member in round["members"]:
            if member["steelman"]:
                lines.append(wrapped(one_line(f"{member['name']}: argued the other side, as an exercise"), "  "))
            elif member["as_of_round"] == round["round"]:
                lines.append(wrapped(one_line(f"{member['name']}: {_move(member)} ({member['conviction']})"), "  "))
                if member["shifted_from"] and member["what_changed"]:
                    lines.append(wrapped(one_line(member["what_changed"]), "    "))
    say("\n".join(lines if rounds else [*lines, "", "No round has begun."]))


def board_text(session: "Session") -> str:
    """Plain, inert text that fits the terminal."""
    board = _board(session)
    spent = f"${board['cost_usd']:.2f} spent"
    lines = [wrapped(one_line(board["problem"])), wrapped(f"{board['phase']}{_unity(board)} · {spent}"), ""]
    for member in board["members"]:
        remarks = {
            f"{member['votes']} vote{'s' * (member['votes'] != 1)}": member["votes"],
            "yet to answer": member["awaited"],
            "dropped out": member["absent"],
        }
        lines.append(wrapped(" · ".join([one_line(member["name"]), *filter(remarks.get, remarks)])))
        if member["stance"]:
            filled = (member["conviction"] + 5) // 10
            bar = "█" * filled + "░" * (10 - filled)
            lines.append(wrapped(f"{bar} {member['conviction']:>3} {_move(member)}", "  "))
            lines.append(wrapped(one_line(member["headline"]), "  "))
    return "\n".join(lines if board["members"] else [*lines, "Nobody is seated yet."])


def _board(session: "Session") -> dict[str, Any]:
    from council_daemon.protocol import progress

    cancelled = session.has("cancel")
    latest = _round(session, len(session.rounds))
    awaited = session.awaited(session.rounds[-1]) if session.rounds and not cancelled else []
    for member in latest["members"]:
        slug = member["member"]
        member.update(votes=session.tally.votes.get(slug, 0), awaited=slug in awaited, absent=slug in session.absent)
    return {
        "problem": session.request.problem,
        "phase": "cancelled" if cancelled else progress.phase(session),
        "cost_usd": round(session.cost_usd, 4),
        **latest,
    }


def _round(session: "Session", number: int) -> dict[str, Any]:
    standing, earlier = session.standing(number), session.standing(max(0, number - 1)).positions
    members = []
    for slug, persona in session.members.items():
        now, before = standing.positions.get(slug), earlier.get(slug)
        members.append(
            {
                "member": slug,
                "name": persona.name,
                "as_of_round": now and now.round,
                "stance": now and now.stance,
                "conviction": now and now.turn.conviction,
                "headline": now and now.turn.headline,
                "shifted_from": before.stance if now and before and before.stance != now.stance else None,
                "what_changed": now and now.turn.what_changed,
                "steelman": bool(now and now.round < number and session.turn(number, slug)),
            }
        )
    return {
        "round": number,
        "leading": standing.leading,
        "convergence": standing.percent,
        "mean_conviction": standing.mean_conviction if standing.positions else None,
        "members": members,
    }


def _unity(round: dict[str, Any]) -> str:
    if round["leading"] is None:
        return ""
    figures = f"convergence {round['convergence']}%, mean conviction {round['mean_conviction']}"
    return f" · {one_line(round['leading'])} leads ({figures})"


def _move(member: dict[str, Any]) -> str:
    return " → ".join(one_line(stance) for stance in (member["shifted_from"], member["stance"]) if stance)
