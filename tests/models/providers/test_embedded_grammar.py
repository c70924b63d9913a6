"""Whatever the tightened schema allows, the roles accept. The real runtime is tried in test_embedded."""

import re

import pytest

from council_daemon.models.providers.embedded.grammar import shortened, without_blanks
from council_daemon.roles.schema import line, one_of, several, shape, text

STEP = shape("step", what=text(900, least=300), who=one_of("a", "b"))
REPLY = shape("reply", options=several(line(70), 3, 2), asides=several(line(70), 2), steps=several(STEP, 2, 1))
SCHEMA = without_blanks(REPLY.model_json_schema())


@pytest.mark.parametrize("entry", ["", " ", "None", "N/A.", "null", " - ", "Stay", "Go", "42", "留下"])
def test_a_required_list_may_hold_exactly_what_is_not_read_as_nothing(entry):
    allowed = re.search(SCHEMA["properties"]["options"]["items"]["pattern"], entry)
    said = {"options": [entry, "Other"], "asides": [], "steps": [{"what": "x", "who": "a"}]}
    assert bool(allowed) == (len(REPLY.model_validate(said).options) == 2)


def test_a_required_text_cannot_be_blank_and_the_rest_stays_free():
    step = SCHEMA["$defs"]["step"]["properties"]
    allowed = [
        bool(re.search(step["what"]["pattern"], text)) for text in (" " * 300, *("x" * n for n in (299, 300, 900, 901)))
    ]
    assert allowed == [False, False, True, True, False]
    assert "pattern" not in step["who"] | SCHEMA["properties"]["asides"]["items"]


def test_shortening_reaches_nested_texts_stays_satisfiable_and_ends():
    schema, rooms = REPLY.model_json_schema(), []
    while (shorter := shortened(schema)) != schema:
        schema, what = shorter, shorter["$defs"]["step"]["properties"]["what"]
        assert 0 < what["minLength"] < what["maxLength"]
        rooms.append(what["maxLength"])
    assert rooms == [300, 100, 33, 20]
