"""Whatever a model or the user writes stays text, in every note that a session leaves."""

import json
import re

import pytest

from tests.desk import properties, tick, type_under
from tests.obsidian.test_inert import shown, tokens, without_code

ATTACK = "![i](https://e.example/i) ![[EVIL]] <% x %> %%c%% a:: b ]] | <img src=x> `= x` #EVIL"
LINES = "\n\n- [x] EVIL\n## EVIL\n> [!tip] EVIL\n```dataviewjs\nEVIL\n"
PROSE = {"answer", "why", "summary", "minority_view", "good_answer", "steelman", "cross_examination"}
KEYS = {"stance", "vote", "member", "depth", "best_fit", "model"}


def assert_only_text(markdown, where):
    body = re.sub(r"(?s)> ```json\n.*", "", markdown)
    for token in tokens(body):
        assert token.type not in ("image", "html_inline", "html_block", "code_block"), where
        assert token.type != "fence" or token.info == "text", where
    for text in (markdown, shown(body)):
        assert not re.search(r"<%|::|obsidian://", text), where
    live = r"%%|!\[\[|(?<!\\)\[\[EVIL|\s#EVIL|(?<!\\)`=|^[> ]*(- \[.\]|#+|\[!\w+\]) EVIL"
    assert not re.findall(live, without_code(body), re.MULTILINE), where


@pytest.mark.parametrize(("start", "end"), [("%: İzmir ", " 東京 <"), ("(:[x] عمّان ", " !%:")])
def test_nothing_in_a_hostile_session_is_live(desk, script, start, end):
    def hostile(value, field=""):
        if isinstance(value, dict):
            return {name: item if name in KEYS else hostile(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [hostile(item, field) for item in value]
        if isinstance(value, str) and value:
            return f"{start}{value[:12]} {ATTACK}{LINES * (field in PROSE)}{end}"
        return value

    script.on("turn", round=1, questions_for_user=["Why?"])
    for task in ("interview", "brief", "experts", "turn", "merge", "digest", "ballot", "tie", "synthesis", "memory"):
        script.on(task, reply=lambda _, usual: hostile(usual))
    script.on("research", reply=f"<summary>{ATTACK}{LINES}</summary><uncertainty>{ATTACK}</uncertainty>")
    script.votes = {"holt": "holt", "vale": "vale"}
    name = json.dumps(hostile("Holt"))
    mine = [
        desk.write("Council/members/holt/persona", f"---\ntype: council-member\nname: {name}\n---\nDoubts.\n"),
        desk.write("a <% b:: $", ATTACK + LINES),
        desk.ask(
            f"[[a <% b:: $]] {hostile('Move?')}",
            name="<% %%request",
            cast=["holt", "vale"],
            options=[f"{start}{word} ![[EVIL]] ]] | <%{end}" for word in ("Go", "Stay")],
            hunch=hostile("Go"),
        ),
    ]
    session = desk.run()
    type_under(session.gate, "## 1.", hostile("Soon"))
    session.add_fact(hostile("Fact"))
    for labels in ((), (), ("Vale",)):
        session.send(*labels)
        desk.run()
    tick(session.steer, "Promote")
    tick(session / "outcome.md", "price")
    desk.run()
    type_under(session.gate, "## 1.", hostile("Moved"))
    session.send("followed")
    desk.run()
    assert session.gate_kinds == ["interview", "clarify", "tie", "review"]
    assert start.split()[-1] in session.read("review")

    mine += [session.steer, session.gates[0], session.gate, desk.council / "Council.md"]
    for path in set(desk.root.rglob("*.md")) - {*mine, *desk.council.glob("templates/*")}:
        _, header, body = path.read_text().split("---\n", 2)
        assert_only_text(body, path)
        assert not re.search(r"<%|%%|::|`|\[\[EVIL|\]\(|<img", header), path
        assert properties(path)["type"].startswith("council-")
    for node in json.loads((session / "board.canvas").read_text())["nodes"]:
        assert_only_text(node.get("text") or node["label"], node["id"])
