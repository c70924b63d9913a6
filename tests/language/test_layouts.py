"""No layout holds a word that the catalogues would miss."""

import re
from importlib.resources import files

import pytest
from jinja2 import Environment, nodes

LAYOUTS = sorted(files("council_daemon.reports").joinpath("layouts").iterdir(), key=lambda path: path.name)

SYNTAX = r"(?s)<style.*?(</style>|$)|<[^>]*(>|$)|^[^<]*\">|\[!\w+\]|```json|type: [\w-]+|\^[\w-]+|&\w+;"
NEVER_TRANSLATED = r"Brier|\(local\)|\(kept to|The user said on|#This request"
"""A name, the marks in members' memory that are read back, and the name of a view."""


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda path: path.name)
def test_every_word_is_marked(layout):
    tree = Environment().parse(layout.read_text(encoding="utf-8"))
    marked = {
        id(argument)
        for call in tree.find_all(nodes.Call)
        if getattr(call.node, "name", "") in ("_", "ngettext", "word") or getattr(call.node, "attr", "") == "council"
        for argument in call.args[: 2 if getattr(call.node, "name", "") == "ngettext" else 1]
    }
    text = " ".join(each.data for each in tree.find_all(nodes.TemplateData))
    constants = [str(each.value) for each in tree.find_all(nodes.Const) if id(each) not in marked]

    assert re.findall(r"[A-Za-z]{2,}", re.sub(f"{SYNTAX}|{NEVER_TRANSLATED}", "", text)) == []
    assert [
        each for each in constants if re.match(r"[A-Z][a-z]*\b", each) and each not in ("True", "False", "None")
    ] == []
