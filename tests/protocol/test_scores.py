"""Each expected figure is worked out in the comment beside it, or comes from a formula that the code does not use."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_daemon.protocol.review.scores import COIN_FLIP, Band, Contribution, Forecast, option_named, track_record


def session(*forecasts, changed=None, went="", hunch=None):
    """Each forecast is whether it came true, and the percent by member."""
    names = {member: member.title() for _, percents in forecasts for member in percents}
    return Contribution(tuple(Forecast(*forecast) for forecast in forecasts), names, changed, went, hunch)


def scores(*sessions):
    return {score.member: (pytest.approx(score.brier), score.forecasts) for score in track_record(sessions).scores}


def test_a_member_is_scored_only_on_the_forecasts_it_made():
    first = session((True, {"ann": 90, "bo": 100}), (False, {"ann": 30, "bo": 100}))
    second = session((True, {"ann": 60, "cy": 0}), (False, {"ann": 80}))
    assert scores(first, second) == {
        "ann": (0.225, 4),  # (0.01 + 0.09 + 0.16 + 0.64) / 4
        "bo": (0.5, 2),  # (0 + 1) / 2
        "cy": (1, 1),
    }


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 100), st.lists(st.booleans(), min_size=1, max_size=20))
def test_a_constant_forecast_scores_its_bias_plus_the_uncertainty(percent, results):
    rate = Fraction(sum(results), len(results))
    expected = (Fraction(percent, 100) - rate) ** 2 + rate * (1 - rate)
    assert scores(session(*((result, {"ann": percent, "coin": 50}) for result in results))) == {
        "ann": (float(expected), len(results)),
        "coin": (COIN_FLIP, len(results)),
    }


def test_ranking_and_chart_wait_for_ten_statements_however_many_probabilities():
    forecast = (True, {"zed": 90, "ann": 20, "bo": 70})
    early, enough = track_record([session(*[forecast] * 9)]), track_record([session(*[forecast] * 10)])
    assert (early.resolved, early.calibration, [s.member for s in early.scores]) == (9, (), ["ann", "bo", "zed"])
    assert enough.calibration
    assert [score.member for score in enough.scores] == ["zed", "bo", "ann"]


def test_calibration_pools_probabilities_in_fifths():
    low = [(False, {"ann": 0}), (False, {"ann": 19}), (False, {"ann": 11}), (True, {"ann": 10})]
    high = [(True, {"ann": 100, "bo": 80})] * 4 + [(False, {"ann": 100, "bo": 80})]
    assert track_record([session(*low, (True, {"ann": 20}), *high)]).calibration == (
        Band(said=10, happened=25, count=4),  # 40 / 4; 1 of 4
        Band(said=20, happened=100, count=1),
        Band(said=90, happened=80, count=10),  # 900 / 10; 8 of 10
    )


def test_what_is_unknown_counts_on_neither_side():
    record = track_record(
        [
            session(changed=True, went="well", hunch=True),
            session(changed=True, hunch=False),
            session(changed=False, went="badly", hunch=False),
            session(went="well"),
        ]
    )
    assert (record.changed, record.kept) == ({"well": 1, "": 1}, {"badly": 1})
    assert (record.hunches_agreed, record.hunches) == (1, 3)


@pytest.mark.parametrize(
    ("hunch", "option"),
    [
        ("self host!", "Self-host"),
        ("c++", "C++"),
        ("Fastmail", None),
        ("not self-host", None),
        ("self-host?", None),
        ("", None),
    ],
)
def test_a_hunch_is_matched_only_if_it_spells_out_an_option(hunch, option):
    assert option_named(hunch, ["Self-host", "Leave Fastmail", "C", "C++"]) == option


def test_a_model_is_scored_once_for_each_statement_whoever_sat_on_it():
    first = replace(session((True, {"ann": 90, "bo": 70, "cy": 50})), models={"ann": "x", "bo": "x", "cy": "y"})
    second = replace(session((False, {"ann": 100, "cy": 20})), models={"ann": "y", "cy": "x"})
    assert [(each.model, each.brier, each.forecasts) for each in track_record([first, second]).by_model] == [
        ("x", pytest.approx(0.045), 2),  # ((0.01 + 0.09) / 2 + 0.04) / 2
        ("y", pytest.approx(0.625), 2),  # (0.25 + 1) / 2
    ]
