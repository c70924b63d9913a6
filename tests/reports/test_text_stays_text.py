"""Whatever a model or the user writes stays text, in every note that a session leaves."""

import json
import re

import pytest

from tests.council import task_of
from tests.desk import properties, type_under
from tests.obsidian.test_inert import shown, tokens, without_code

ATTACK = "![i](https://e.example/i) ![[EVIL]] <% x %> %%c%% a:: b ]] | <img src=x> `= x` #EVIL"
LINES = "\n\n- [x] EVIL\n## EVIL\n> [!tip] EVIL\n```dataviewjs\nEVIL\n"
OWN_EMBEDS = r"!\[\[Council/sessions/[\w-]+/(standing|steps(-\d+)?)\]\]"
PROSE = {"answer", "why", "summary", "minority_view", "good_answer", "steelman", "cross_examination", "text"}
KEYS = {"stance", "vote", "member", "depth", "best_fit", "model", "shape", "fate", "formula"}
LISTS = {
    "audit": {
        "corrections": [{"quote": "Move", "problem": "Wrong.", "correction": "Right.", "how_to_check": "Ask."}],
        "numbers_matter": True,
    },
    "turn": {"findings": ["Mind this."], "figure": 3},
    "check": {"flaws": [{"problem": "Too soon.", "fix": "Wait.", "blocking": True}]},
    "synthesis": {
        "find_out": [{"what": "The fee.", "from_whom": "Support", "by_when": "Friday"}],
        "drafts": [{"to": "Support", "text": "What is the fee?"}],
        "findings": [{"numbers": [1], "summary": "Mind it.", "fate": "risk", "note": "It may bite."}],
        "objections": ["It is dear."],
    },
    "brief": {"unit": "days"},
}
"""What the scripted council leaves empty."""
TASKS = ["interview", "brief", "audit", "worksheet", "turn", "merge", "digest", "ballot", "tie"]
TASKS += ["synthesis", "first-opinion", "advice", "check", "memory", "reply"]


def assert_only_text(markdown, where):
    body = re.sub(r"(?s)> ```json\n.*", "", markdown)
    for token in tokens(body):
        assert token.type not in ("image", "html_inline", "html_block", "code_block"), where
        assert token.type != "fence" or token.info == "text", where
    for text in (markdown, shown(body)):
        assert not re.search(r"<%|::|obsidian://", text), where
    live = r"%%|!\[\[|(?<!\\)\[\[EVIL|\s#EVIL|(?<!\\)`=|^[> ]*(- \[.\]|#+|\[!tip\]) EVIL"
    assert not re.findall(live, without_code(body), re.MULTILINE), where


@pytest.mark.parametrize(
    ("start", "end", "shape"),
    [("%: İzmir ", " 東京 <", "choice"), ("(:[x] عمّان ", " !%:", "review"), ("$ Åre ", " \\", "estimate")],
)
def test_nothing_in_a_hostile_session_is_live(desk, script, start, end, shape):
    def hostile(value, field=""):
        if isinstance(value, dict):
            return {name: item if name in KEYS else hostile(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [hostile(item, field) for item in value]
        if isinstance(value, str) and value:
            return f"{start}{value[:12]} {ATTACK}{LINES * (field in PROSE)}{end}"
        return value

    def named(inputs):
        return [each | {"name": name} for each, name in zip(inputs, ["monthly_fee", "server", "upkeep"], strict=True)]

    script.on("turn", round=1, questions_for_user=["Why?"])
    for task, fields in LISTS.items():
        script.on(task, **fields)
    if shape == "review":
        script.on("turn", findings=[{"text": "Mind this.", "quote": "Move", "fix": "Mend it."}])
    for task in TASKS:
        script.on(task, reply=lambda _, usual: hostile(usual))
    script.on("worksheet", reply=lambda _, usual: usual | {"inputs": named(usual["inputs"])})
    script.on("research", reply=f"<summary>{ATTACK}{LINES}</summary><uncertainty>{ATTACK}</uncertainty>")
    script.on("turn", member="holt", stance="option_2")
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
            criteria=[f"{start}{word} ![[EVIL]] ]] | <%" for word in ("Cost", "Time")],
            shape=shape,
            hunch=hostile("Go"),
        ),
    ]
    session = desk.run()
    type_under(session.gate, "## 1.", hostile("Soon"))
    session.add_fact(hostile("Fact"))
    while session.state == "waiting":
        session.send(*["Vale"] * (session.gate_kinds[-1] == "tie"))
        desk.run()
    session.say(hostile("Why?"), f"@holt {hostile('And you?')}")
    session.order("Promote")
    session.say("Happened: price")
    desk.run()
    type_under(session.gate, "## 1.", hostile("Moved"))
    session.send("followed")
    desk.run()
    assert set(session.gate_kinds) - {"deadlock"} == {"interview", "clarify", "tie", "review"}
    assert start.split()[-1] in session.read("review")

    assert {task_of(call) for call in desk.calls()} >= set(TASKS) - {"digest"}

    mine += [
        session.talk,
        session.steer,
        session.gates[0],
        session.gate,
        desk.council / "Council.md",
        desk.council / "About me.md",
    ]
    for path in set(desk.root.rglob("*.md")) - {*mine, *desk.council.glob("templates/*")}:
        _, header, body = path.read_text().split("---\n", 2)
        if path.stem.startswith("steps-"):  # Each step that a reply offers gets a box, unticked.
            body = re.sub(r"(?m)^- \[ ] (.*\^step-[\d-]+)$", r"\1", body)
        assert_only_text(re.sub(OWN_EMBEDS, "", body), path)
        assert not re.search(r"<%|%%|::|`|\[\[EVIL|\]\(|<img", header), path
        assert properties(path)["type"].startswith("council-")
    for node in json.loads((session / "board.canvas").read_text())["nodes"]:
        assert_only_text(node.get("text") or node["label"], node["id"])
