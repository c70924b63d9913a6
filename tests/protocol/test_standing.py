"""What new sums do to a verdict, and how a figure typed over another is read."""

import pytest

from council_daemon.language import speaking
from council_daemon.protocol.sums.facts import compared
from council_daemon.protocol.sums.numerals import amounts, states
from council_daemon.protocol.sums.worksheet import work_out
from tests.protocol.test_worksheet import number, sheet

OFFER = sheet(number("pay", 120), number("luck", 0, -10, 10), Go="pay + luck", Stay="100")


@pytest.mark.parametrize(
    ("chosen", "pay", "standing"),
    [
        ("Go", 115, "holds"),
        ("Go", 101, "doubted"),
        ("Go", 80, "turned"),
        ("stay", 121, "holds"),  # It was chosen in spite of the sums.
        ("Stay", 200, "doubted"),
        ("Stay", 80, "holds"),
        ("Ask for more first", 115, "holds"),
        ("Ask for more first", 80, "turned"),
    ],
)
def test_a_verdict_is_judged_against_the_sums_that_it_was_made_with(chosen, pay, standing):
    assert compared(work_out(OFFER), work_out(OFFER, {"pay": pay}), chosen) == standing


@pytest.mark.parametrize(("days", "standing"), [(24, "holds"), (60, "doubted")])
def test_an_estimate_holds_within_what_was_foreseen(days, standing):
    estimate = sheet(number("days", 20, 10, 30), **{"": "500 * days"})
    assert compared(work_out(estimate), work_out(estimate, {"days": days}), "") == standing


@pytest.mark.parametrize(
    ("language", "typed", "unit", "read"),
    [
        ("en", "$14,500", "$", [14500]),
        ("en", "14.5k", "$", [14500]),
        ("en", "14.5k", "$k", [14.5]),
        ("en", "−$300", "$", [-300]),
        ("en", "12-15k", "$", [12000, 15000]),
        ("en", "$12,000 to $15,000", "$", [12000, 15000]),
        ("en", "4,5 %", "%", [4.5]),
        ("en", "1,2,3", "$", []),
        ("de", "14.500 €", "€", [14500]),
        ("de", "1,859", "€", [1.859]),
    ],
)
def test_a_typed_figure(language, typed, unit, read):
    with speaking(language):
        assert amounts(typed, unit) == read


@pytest.mark.parametrize(
    ("language", "text", "value", "other"),
    [("de", "1.850 Stück", 1850, 1.85), ("en", "1.850 metres", 1.85, 1850), ("tr", "3 milyar", 3e9, 3)],
)
def test_the_language_settles_what_a_text_leaves_open(language, text, value, other):
    with speaking(language):
        assert states(text, value) and not states(text, other)
