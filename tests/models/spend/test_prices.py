import pytest
from hypothesis import given
from hypothesis import strategies as st

from council_daemon.models.spend.prices import Catalogue, estimate_tokens, most_tokens, newest
from council_daemon.settings import Settings
from council_daemon.settings.values import Price


def test_the_default_models_are_the_newest_of_their_lines():
    settings = Settings()
    defaults = [settings.debate_model, settings.member_model, settings.scribe_model]
    assert [newest(line) for line in ("Opus", "sonnet", "haiku", "sonata")] == [*defaults, None]


def test_a_price_in_the_settings_admits_a_new_model():
    model = Catalogue({"claude-new": Price(input=8, output=40)}).model("claude-new-20270101")
    assert model.cost(input_tokens=1e6, cache_write_tokens=1e6, searches=100) == pytest.approx(8 + 10 + 1)


def test_a_price_in_the_settings_overrides_only_the_price():
    model = Catalogue({"claude-opus-4-7": Price(input=1, output=2, cache_read=0)}).model("claude-opus-4-7")
    assert (model.output, model.cache_read, model.cache_minimum, model.thinks) == (2, 0, 2048, True)


@given(st.text())
def test_money_is_reserved_for_at_least_the_typical_count(text):
    assert estimate_tokens(text) <= most_tokens(text) <= len(text.encode())
