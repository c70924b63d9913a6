"""The catalogues keep up with the code. After rewording, run `make catalogues` and translate what is empty."""

import re

import pytest
from babel.messages import Message

from council_daemon.language import TRANSLATED, _, speaking
from tests.language import catalogues


def test_the_catalogues_hold_what_is_marked_and_nothing_else():
    marked = {message.id for message in catalogues.marked()}
    for language in TRANSLATED:
        assert {message.id for message in catalogues.read(language)} == marked, "Run `make catalogues`."


def test_nothing_is_marked_inside_an_f_string_where_babel_would_miss_it():
    sources = {path: path.read_text(encoding="utf-8") for path in catalogues.PACKAGE.rglob("*.py")}
    assert [name for name, text in sources.items() if re.search(r"\bf['\"].*\{(_|ngettext)\(['\"]", text)] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_is_complete_and_keeps_what_the_code_relies_on(language):
    catalogue = catalogues.read(language)
    messages = [message for message in catalogue if message.id]

    assert "Model-translated" in catalogue.header_comment
    assert [each.id for each in messages if each.fuzzy or not catalogues.is_translated(each)] == []
    assert [(each.id, flaw) for each in messages for flaw in catalogues.flaws(each, language)] == []


@pytest.mark.parametrize(
    ("english", "german"),
    [
        ("Round %(number)s", "Runde %(nummer)s"),
        ("Half of %(all)s", "50% von %(all)s"),
        ("See [the votes](votes).", "Siehe [die Stimmen](stimmen)."),
        ("Raise `session_cap`.", "Erhöhe `sitzungs_grenze`."),
        ("Write `Reconsider:`.", "Schreibe `Nochmal:`."),
        ("steer.md has lost its boxes.", "steuern.md hat keine Kästchen mehr."),
        ("- [ ] Done ^step-1", "- [ ] Erledigt ^schritt-1"),
        ("Votes", "Stimmen | Voten"),
    ],
)
def test_a_translation_that_would_break_a_note_is_caught(english, german):
    assert list(catalogues.flaws(Message(english, german), "de"))


@pytest.mark.parametrize(("language", "words"), [("de", "Optionen"), ("de-AT", "Optionen"), ("it", "Options")])
def test_a_region_gets_its_language_and_any_other_language_gets_english(language, words):
    with speaking(language):
        assert _("Options") == words
