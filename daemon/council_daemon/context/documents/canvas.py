"""An Obsidian canvas, as text."""

import json
from typing import Any

from council_daemon.context.documents.reading import Converted


def read(content: bytes) -> Converted:
    """The cards from top to bottom, and then the arrows. A card that shows a file becomes an embed."""
    board = json.loads(content)
    nodes = sorted(board.get("nodes", []), key=lambda node: (node.get("y", 0), node.get("x", 0)))
    numbers = {node["id"]: number for number, node in enumerate(nodes, start=1)}
    groups = [node for node in nodes if node.get("type") == "group"]
    paragraphs = []
    for node in nodes:
        shown = (
            f"![[{node['file']}{node.get('subpath', '')}]]" if "file" in node else node.get("text") or node.get("url")
        )
        within = "".join(f", in {numbers[group['id']]}" for group in groups if _holds(group, node))
        kind = "Group" if node in groups else "Card"
        paragraphs.append(f"{kind} {numbers[node['id']]}{within}:\n{shown or node.get('label', '')}")
    for edge in board.get("edges", []):
        if edge["fromNode"] in numbers and edge["toNode"] in numbers:
            paragraphs.append(
                f"{numbers[edge['fromNode']]} → {numbers[edge['toNode']]} {edge.get('label', '')}".strip()
            )
    return Converted(text="\n\n".join(paragraphs))


def _holds(group: dict[str, Any], node: dict[str, Any]) -> bool:
    return node is not group and all(
        group[start] <= node[start] and node[start] + node[extent] <= group[start] + group[extent]
        for start, extent in (("x", "width"), ("y", "height"))
    )
