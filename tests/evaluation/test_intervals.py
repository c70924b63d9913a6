"""The intervals over many more runs than the engine could make in a test."""

from random import Random

import pytest

from evaluation.intervals import paired


def runs(questions, ours, theirs):
    """Three hundred runs between two arms, each of which is right with its own chance."""
    lot = Random(1)
    for _ in range(300):
        yield paired([(lot.random() < ours) - (lot.random() < theirs) for _ in range(questions)], bound=1)


@pytest.mark.parametrize("questions", [3, 20, 60])
@pytest.mark.parametrize(("ours", "theirs"), [(0.5, 0.5), (0.95, 0.95), (0.9, 0.5), (0.1, 0.95)])
def test_about_nineteen_intervals_in_twenty_hold_the_true_difference(questions, ours, theirs):
    assert sum(each.low <= ours - theirs <= each.high for each in runs(questions, ours, theirs)) >= 0.92 * 300


def test_twenty_questions_usually_show_a_gain_of_one_half():
    assert sum(each.low > 0 for each in runs(20, 0.9, 0.4)) > 0.85 * 300


def test_three_wins_in_three_show_nothing():
    assert not paired([1, 1, 1], bound=1).is_shown
