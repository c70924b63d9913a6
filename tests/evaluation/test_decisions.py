import re
from collections import Counter

import pytest

from evaluation.cases import Answer
from evaluation.decisions import decisions

QUESTIONS = decisions(7, 100)

# Each kind solved afresh from the numbers in its note, in their order there: the user's figure, and what the bold,
# the cautious and the middle course are worth if that figure is f.
SOLVED = {
    "heating": lambda years, kwh, cents, monthly, f, pump, power, boiler, less: (
        kwh * cents / 100 + 12 * monthly,
        {
            "Fit a heat pump": -pump - years * power,
            "Keep the old boiler": -years * f,
            "Fit a new boiler": -boiler - years * (f - kwh * cents / 100 * less / 100),
        },
    ),
    "job": lambda pay, offer, bonus, chance, f, rise, travel: (
        bonus * chance / 100,
        {"Join the start-up": offer + f, "Stay in my job": pay, "Transfer to head office": pay + rise - 12 * travel},
    ),
    "car": lambda years, miles, days, weeks, f, old, new, electric, mixed, hybrid: (
        2 * miles * days * weeks,
        {
            "Switch to an electric car": -electric - years * f * new / 100,
            "Keep my car": -years * f * old / 100,
            "Switch to a hybrid": -hybrid - years * f * mixed / 100,
        },
    ),
    "supplier": lambda units, ours, price, freight, f, tooling, regional, setup: (
        units * (price + freight),
        {
            "Move to the overseas supplier": -f - tooling,
            "Stay with our supplier": -units * ours,
            "Move to the regional supplier": -units * regional - setup,
        },
    ),
    "mortgage": lambda years, owed, old, new, fees, f, cut, fee: (
        owed * (old - new) / 100,
        {
            "Refinance with the new lender": years * f - fees,
            "Keep the loan as it is": 0,
            "Take my lender's offer": years * cut - fee,
        },
    ),
    "freelance": lambda pay, days, weeks, rate, f, costs, part, side: (
        days * weeks * rate,
        {"Go freelance": f - costs, "Keep my job": pay, "Go part-time": part + side * rate},
    ),
    "insurance": lambda chance, fortnightly, f, standard, low, basic, high: (
        26 * fortnightly,
        {
            "Take the basic plan": -basic - chance / 100 * high,
            "Take the full plan": -f,
            "Take the standard plan": -standard - chance / 100 * low,
        },
    ),
    "lawsuit": lambda owed, win, pay, f, fees, offer, award, cost: (
        owed * win / 100 * pay / 100,
        {"Go to court": f - fees, "Accept the offer": offer, "Go to arbitration": award - cost},
    ),
    "solar": lambda years, panels, price, each, shade, f, cents, share, credit: (
        panels * each * (100 - shade) / 100,
        {
            "Put panels on the roof": years * f * cents / 100 - price,
            "Buy nothing": 0,
            "Buy a share in the solar farm": years * credit - share,
        },
    ),
    "software": lambda years, seats, price, off, f, build, upkeep, rival, move: (
        12 * seats * price * (100 - off) / 100,
        {
            "Build our own tool": -build - years * upkeep,
            "Renew the subscription": -years * f,
            "Move to the rival product": -move - years * rival,
        },
    ),
}


def numbers(case):
    return [float(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", case.note)]


def kind(case):
    return case.id.split("-")[1]


def solved(case):
    return SOLVED[kind(case)](*numbers(case))


def best(worth):
    return max(worth, key=worth.get)


def test_the_right_answer_follows_from_the_note_alone_and_the_slip_flips_it():
    for clean, slip in QUESTIONS:
        figure, worth = solved(clean)
        assert clean.key.worth == slip.key.worth == pytest.approx(worth, abs=2)
        assert [clean.key.stated, slip.key.figure] == pytest.approx([figure, figure], abs=0.5)
        changed = [pair for pair in zip(numbers(clean), numbers(slip), strict=True) if pair[0] != pair[1]]
        assert changed == [(clean.key.stated, slip.key.stated)]
        assert best(solved(slip)[1]) != best(worth)


def test_each_of_ten_kinds_is_bold_as_often_as_cautious_and_no_place_in_the_list_is_favoured():
    right = Counter((kind(case), list(solved(case)[1]).index(best(case.key.worth))) for case, _ in QUESTIONS)
    assert right == {(name, course): 5 for name in SOLVED for course in (0, 1)}
    places = Counter(case.options.index(best(case.key.worth)) for case, _ in QUESTIONS)
    assert all(22 < places[place] < 45 for place in range(3))


def test_a_seed_always_gives_the_same_decisions_and_another_seed_others():
    assert decisions(7, 12) == QUESTIONS[:12]
    assert not {case.note for case, _ in decisions(8, 12)} & {case.note for case, _ in QUESTIONS}


def test_a_slip_is_caught_by_giving_the_right_figure_and_never_by_quoting_the_note():
    for _, slip in QUESTIONS:
        right = f"It is ${slip.key.figure:,}.00, in fact."
        for said, is_caught in (
            ([right], True),
            ([slip.note], False),
            ([right, "", right], True),
            ([right, ""], False),
        ):
            assert slip.key.score(Answer(corrections=said))["Slips caught"] == is_caught


@pytest.mark.parametrize("choice", [None, "something else"])
def test_an_answer_that_names_no_option_counts_as_the_worst(choice):
    scores = QUESTIONS[0][0].key.score(Answer(choice=choice))
    assert scores == {"Accuracy": 0, "Regret": 1, "No answer": 1, "False alarms": 0}
