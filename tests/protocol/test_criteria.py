"""Weights give the same shares however people type them."""

import pytest

from council_daemon.faults import Fault
from council_daemon.vault.intake.requests import parse_request


def shares(typed):
    note = parse_request(f"---\ntype: council-request\ncriteria: {typed}\n---\nWhich?\n")
    return {each.name: round(each.weight, 3) for each in note.options()["criteria"]}


@pytest.mark.parametrize(
    "typed",
    [
        "\n  - cost: 3\n  - time: 1",
        "\n  cost: 3\n  time: 1",
        "{cost: 3, time: 1}",
        '["cost: 3", time]',
        "[cost (75%), time (25%)]",
        "[cost (75 %), time]",
        "cost (75%), time (25%)",
        "cost 75%; time 25%",
        "[75% cost, 25% time]",
        "[cost = 0.75, time]",
        '["cost: 1,5", "time: 0,5"]',
        "[cost x3, time x1]",
        "[cost - 3, time - 1]",
        "[cost (weight 3), time (1)]",
        "cost 3, time 1",
        "[cost (60%), time (20%)]",
    ],
)
def test_weights_as_people_type_them(typed):
    assert shares(typed) == {"cost": 0.75, "time": 0.25}


def test_a_plain_list_is_weighted_equally_and_a_number_in_a_name_is_no_weight():
    assert shares("[runs Windows 11, cost]") == {"runs Windows 11": 0.5, "cost": 0.5}
    assert shares("[fees under 1%, cost]") == {"fees under 1%": 0.5, "cost": 0.5}
    assert shares("cost") == {"cost": 1}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ('["cost: -1", time]', "below zero"),
        ('["cost: 0", "time: 0"]', "none above"),
        ("[cost (100%), time]", "leave nothing"),
        ("[cost, Cost]", "twice"),
        ("[a, b, c, d, e, f, g, h, i]", "the most is 8"),
    ],
)
def test_weights_that_make_no_sense_are_refused(typed, cause):
    with pytest.raises(Fault, match=cause):
        shares(typed)
