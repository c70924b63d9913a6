import json
from itertools import combinations

import pytest

from tests.council import SELF_HOST, TEN

OPTIONS = ["Use Fastmail, on your own domain; keep the old address for a year.", SELF_HOST, "今のままにする"]


def edges(node):
    return node["x"], node["y"], node["x"] + node["width"], node["y"] + node["height"]


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def holds(a, b):
    return a[0] <= b[0] and a[1] <= b[1] and a[2] >= b[2] and a[3] >= b[3]


@pytest.mark.parametrize(("cast", "seats"), [(["holt"], 1), (TEN[:3], 3), ([*TEN, "ada", "bo"], 12)])
def test_the_canvas_is_valid_and_nothing_overlaps(desk, script, cast, seats):
    for slug in ("ada", "bo"):
        desk.write(f"Council/members/{slug}/persona", f"---\ntype: council-member\nname: {slug}\n---\nCounts.\n")
    script.stances = {"holt": {1: SELF_HOST, 2: OPTIONS[0]}, "okafor": OPTIONS[2]}
    board = json.loads(
        (
            desk.decide(cast=cast, options=OPTIONS, web=False, depth="deep" if seats == 1 else "standard")
            / "board.canvas"
        ).read_text()
    )
    nodes = {node["id"]: node for node in board["nodes"]}
    groups, cards = ([edges(n) for n in board["nodes"] if n["type"] == kind] for kind in ("group", "text"))

    assert len(nodes) == len(board["nodes"])
    assert all(type(number) is int for box in (*groups, *cards) for number in box)
    assert (len(groups), sum(id.startswith("member-") for id in nodes)) == (3, seats)
    assert not any(overlap(a, b) for boxes in (groups, cards) for a, b in combinations(boxes, 2))
    assert all(edges(nodes["verdict"])[3] < group[1] for group in groups)
    assert sum(holds(group, card) for group in groups for card in cards) == len(cards) - 1
    assert all(edge["fromNode"] in nodes and edge["toNode"] in nodes for edge in board["edges"])
    [move] = [edge for edge in board["edges"] if edge["toNode"] == "member-holt"]
    assert SELF_HOST in nodes[move["fromNode"]]["text"]
