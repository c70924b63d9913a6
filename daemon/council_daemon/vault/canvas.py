"""`board.canvas`: the options as groups, the members where they ended, their moves as edges, the verdict on top."""

import json
import math
import unicodedata
from itertools import pairwise
from typing import Any

from council_daemon.vault import inert
from council_daemon.vault.memory import without_links
from council_daemon.vault.pages import Pages

_WIDTH, _PADDING, _GAP = 320, 20, 120
_LINE_HEIGHT, _PIXELS_A_LETTER = 26, 9
_WINNING, _MOVED = "4", "2"  # JSON Canvas's green and orange.


def canvas(pages: Pages) -> str:
    session = pages.session
    positions = session.final.positions
    standings = [session.standing(round.number).positions for round in session.rounds]
    paths = {member: [each[member].stance for each in standings if member in each] for member in positions}
    winning = positions[session.winner].stance
    ended = (stance for stance, _ in session.final.weights)
    stances = list(
        dict.fromkeys((winning, *ended, *(s for path in paths.values() for s in path), *session.rounds[-1].options))
    )

    column = _WIDTH + 2 * _PADDING
    whole = max(2 * column, len(stances) * (column + _GAP) - _GAP)
    width = min(whole, 2 * column + _GAP)
    verdict = _card("verdict", pages.render("canvas-verdict"), (whole - width) // 2, 0, width)
    verdict["color"] = _WINNING
    top = verdict["height"] + _GAP

    groups, cards = [], []
    for index, stance in enumerate(stances):
        x, y = index * (column + _GAP), top + _PADDING
        for member in session.final.holders(stance):
            text = pages.render("canvas-member", member=member, position=positions[member])
            cards.append(_card(f"member-{member}", text, x + _PADDING, y, _WIDTH))
            y += cards[-1]["height"] + _PADDING
        box = {"x": x, "y": top, "width": column, "height": max(y - top, 4 * _PADDING)}
        label = inert.value(stance if len(stance) <= 36 else f"{stance[:35]}…")
        colour = {"color": _WINNING} if stance == winning else {}
        groups.append({"id": f"option-{index}", "type": "group", "label": label, **box, **colour})

    edges = [{"id": "verdict-edge", "fromNode": "verdict", "fromSide": "bottom", "toNode": "option-0", "toSide": "top"}]
    for member, path in paths.items():
        for step, (left, _) in enumerate(move for move in pairwise(path) if move[0] != move[1]):
            here, there = stances.index(left), stances.index(path[-1])
            if here != there:
                sides = ("right", "left") if here < there else ("left", "right")
                ends = {"fromNode": f"option-{here}", "fromSide": sides[0], "toNode": f"member-{member}"}
                edges.append({"id": f"move-{member}-{step}", **ends, "toSide": sides[1], "color": _MOVED})
    board = {"nodes": [*groups, verdict, *cards], "edges": edges}
    return json.dumps(board, ensure_ascii=False, indent=1) + "\n"


def _card(id: str, text: str, x: int, y: int, width: int) -> dict[str, Any]:
    letters = (width - 2 * _PADDING) // _PIXELS_A_LETTER
    lines = sum(max(1, math.ceil(_length(line) / letters)) for line in text.splitlines())
    height = lines * _LINE_HEIGHT + 2 * _PADDING
    return {"id": id, "type": "text", "text": text.strip(), "x": x, "y": y, "width": width, "height": height}


def _length(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in without_links(line))
