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


def test_a_layout_that_is_built_once_keeps_no_words_of_the_first_language_spoken():
    trees = {layout.name: Environment().parse(layout.read_text(encoding="utf-8")) for layout in LAYOUTS}
    imports = [each for tree in trees.values() for each in tree.find_all(nodes.Import)]
    built_once = {each.template.value for each in imports if not each.with_context}
    assert "parts.md" in built_once
    for name in built_once:
        outside_macros = [part for part in trees[name].body if not isinstance(part, nodes.Macro | nodes.Import)]
        assert not [each for part in outside_macros for each in part.find_all((nodes.Call, nodes.Filter))], name
