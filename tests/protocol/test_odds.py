from statistics import NormalDist

import pytest

from council_daemon.protocol.sums.worksheet import work_out
from tests.protocol.test_worksheet import number, sheet

END = NormalDist().inv_cdf(0.95)


def bell(name, mean, deviation, **more):
    """An input that crosses zero, and so is drawn from a plain normal curve."""
    return number(name, mean, mean - END * deviation, mean + END * deviation, **more)


def test_the_odds_of_two_normal_inputs_are_those_of_their_sum():
    odds = work_out(sheet(bell("x", 100, 300), bell("y", 150, 400), Go="x + y", Stay="0")).odds
    total = NormalDist(250, 500)
    assert odds.shares["Go"] == pytest.approx(1 - total.cdf(0), abs=0.02)
    assert (odds.low, odds.high) == pytest.approx((total.inv_cdf(0.1), total.inv_cdf(0.9)), abs=30)
    assert (odds.favourite, odds.too_close) == ("Go", ())


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_finding_out_is_worth_what_the_normal_loss_function_says(higher_is_better):
    worksheet = sheet(bell("x", 0, 300), bell("y", 200, 400), Go="x + y", Stay="0", higher_is_better=higher_is_better)
    found, curve = work_out(worksheet).odds.find_out, NormalDist()
    assert found.input.name == "y"
    assert found.worth == pytest.approx(400 * (curve.pdf(0.5) - 0.5 * curve.cdf(-0.5)), rel=0.1)


def test_a_lead_that_no_single_input_overturns_may_still_be_too_close_to_call():
    guesses = [bell(f"x{place}", 0, 1000) for place in range(30)]
    sums = work_out(sheet(*guesses, Buy="1920 + " + "+".join(each.name for each in guesses), Rent="0"))
    assert (sums.deciding.leader, sums.break_evens) == ("Buy", ())
    assert (sums.odds.too_close, sums.ahead) == (("Buy", "Rent"), "")


def test_nothing_is_worth_finding_out_if_it_cannot_change_the_choice():
    assert work_out(sheet(bell("x", 0, 10), Go="100 + x", Stay="0")).odds.find_out is None


def test_no_worth_is_shown_that_a_dummy_would_match():
    """Neither input says anything alone, so all the worth that slicing finds is chance."""
    assert work_out(sheet(bell("x", 0, 10), bell("y", 0, 10), Go="x * y", Stay="0")).odds.find_out is None


def test_options_that_are_always_level_are_too_close_to_call():
    odds = work_out(sheet(bell("x", 0, 10), Go="x", Stay="x")).odds
    assert (odds.shares, odds.too_close) == ({"Go": 0.5, "Stay": 0.5}, ("Go", "Stay"))


def test_the_draws_do_not_depend_on_the_order_of_the_inputs():
    x, y = bell("x", 1, 3), bell("y", 1, 4)
    assert work_out(sheet(x, y, Go="x + y", Stay="0")).odds == work_out(sheet(y, x, Go="x + y", Stay="0")).odds


def test_fixed_figures_have_a_leader_and_no_odds():
    sums = work_out(sheet(number("x", 3), bell("unused", 0, 1), Go="x", Stay="2"))
    assert (sums.odds, sums.ahead) == (None, "Go")


@pytest.mark.parametrize(
    ("given", "ends"),
    [
        (number("x", 0, -10, 20, guessed=True), (-14, 28)),
        (number("x", 0, -10, 20, range_guessed=True), (-14, 28)),
        (number("x", 0, -10, 20), (-10, 20)),
        (number("x", 5, 1, 10, guessed=True), (1, 12)),
        (number("x", 50, 0, 90, unit="%", guessed=True), (0, 100)),
        (number("x", 5, 5, 6, guessed=True), (5, 6.4)),
    ],
)
def test_only_a_guessed_range_is_widened_and_never_into_nonsense(given, ends):
    (used,) = work_out(sheet(given, A="x")).inputs
    assert (used.low, used.high) == ends


def test_an_input_that_is_worked_out_follows_those_that_it_rests_on():
    worksheet = sheet(number("rent", 100, 50, 150), number("year", 0, formula="12 * rent"), Rent="year", Buy="1500")
    sums = work_out(worksheet)
    assert (sums.inputs[1].value, sums.inputs[1].origin) == (1200, "worked_out")
    assert [(each.input.name, each.value) for each in sums.break_evens] == [("rent", 125)]
    assert work_out(worksheet, {"rent": 200}).deciding.margin == 900
    assert work_out(worksheet, {"year": 1000}).deciding.margin == 500
