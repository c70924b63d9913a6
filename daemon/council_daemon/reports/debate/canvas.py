"""`board.canvas`: the options as groups, the members where they ended, their moves as edges, the verdict on top."""

import json
import math
import unicodedata
from dataclasses import dataclass
from typing import Any

from council_daemon.language import _
from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown import without_links
from council_daemon.protocol.records.session import Session
from council_daemon.reports.debate import views
from council_daemon.reports.links import Links
from council_daemon.reports.outcome import verdict as verdicts
from council_daemon.reports.render import Phrase, Report, lay_out

_WIDTH, _PADDING, _GAP = 380, 20, 160
_COLUMN = _WIDTH + 2 * _PADDING
_LINE_HEIGHT, _PIXELS_A_LETTER = 26, 9
_WINNING, _MOVED, _BLOCKED = "4", "2", "1"  # JSON Canvas's green, orange and red.

Node = dict[str, Any]


@dataclass(frozen=True)
class CardText(Report):
    layout = "canvas"

    text: Phrase


def canvas(session: Session, to: Links) -> str:
    def words(macro: str, **facts: object) -> str:
        return lay_out(CardText(Phrase(macro, **facts)), to)

    positions, tally = session.final.positions, session.tally
    winning, *others = dict.fromkeys((*views.letters(session), *session.rounds[-1].options))
    # Most moves end at the winner, so it stands between the runners-up, where their edges cross no other column.
    stances = [*others[1:2], winning, *others[:1], *others[2:]]
    middle = stances.index(winning)
    moves = [move for round in session.rounds for move in views.moves(session, round.number)]
    movers = {after.member for _before, after in moves}

    headline = words("verdict", title=session.request.title, sentence=verdicts.sentence(session))
    verdict = _card("verdict", headline, _left(middle) - _GAP // 2, 0, _COLUMN + _GAP)
    top = verdict["height"] + _GAP // 2
    groups, cards = [], []
    for index, stance in enumerate(stances):
        holders = sorted(session.final.holders(stance), key=lambda member: member not in movers)
        option = words("option", stance=stance, holders=len(holders), votes=tally.by_stance.get(stance, 0))
        texts = {f"stance-{index}": option}
        for member in holders:
            won, votes = member == session.winner, tally.votes.get(member, 0)
            texts[f"member-{member}"] = words("member", position=positions[member], won=won, votes=votes)
        y = top + _PADDING
        for id, text in texts.items():
            cards.append(_card(id, text, _left(index) + _PADDING, y, _WIDTH))
            y += cards[-1]["height"] + _PADDING
        label = inert.value(stance if len(stance) <= 18 else f"{stance[:17].rstrip()}…")
        box = {"x": _left(index), "y": top, "width": _COLUMN, "height": y - top}
        groups.append({"id": f"option-{index}", "type": "group", "label": label, **box})
    colour = _BLOCKED if verdicts.report(session).blocked else _WINNING
    verdict["color"] = groups[middle]["color"] = colour

    edges = [_edge("verdict-edge", ("verdict", "bottom"), (f"option-{middle}", "top"), color=colour)]
    for before, after in moves:
        here, there = stances.index(before.stance), stances.index(positions[after.member].stance)
        if here != there:
            leaves, arrives = ("right", "left") if here < there else ("left", "right")
            ends = (f"stance-{here}", leaves), (f"member-{after.member}", arrives)
            when = _("round %(number)s", number=after.round)
            edges.append(_edge(f"move-{after.round}-{after.member}", *ends, color=_MOVED, label=when))
    return json.dumps({"nodes": [*groups, verdict, *cards], "edges": edges}, ensure_ascii=False, indent=1) + "\n"


def _left(column: int) -> int:
    return column * (_COLUMN + _GAP)


def _edge(id: str, start: tuple[str, str], end: tuple[str, str], **looks: str) -> Node:
    return {"id": id, "fromNode": start[0], "fromSide": start[1], "toNode": end[0], "toSide": end[1], **looks}


def _card(id: str, text: str, x: int, y: int, width: int) -> Node:
    letters = (width - 2 * _PADDING) // _PIXELS_A_LETTER
    lines = sum(max(1, math.ceil(_length(line) / letters)) for line in text.splitlines())
    height = lines * _LINE_HEIGHT + 2 * _PADDING
    return {"id": id, "type": "text", "text": text.strip(), "x": x, "y": y, "width": width, "height": height}


def _length(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in without_links(line))
