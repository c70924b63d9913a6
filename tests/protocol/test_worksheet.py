import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_daemon.protocol.sums.comparison import Comparison
from council_daemon.protocol.sums.formulas import Formula
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.worksheet import Result, Worksheet, work_out

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def number(name, value, low=None, high=None, unit="$", **more):
    low, high = value if low is None else low, value if high is None else high
    return Input(**{"label": name, "source": "", **more}, name=name, value=value, low=low, high=high, unit=unit)


def sheet(*inputs, higher_is_better=True, **formulas):
    results = [
        Result(label="Pay", option=option, formula=formula, unit="$", higher_is_better=higher_is_better)
        for option, formula in formulas.items()
    ]
    return Worksheet(inputs=inputs, results=results)


def flips(sums):
    return [(each.input.name, each.side, each.value, each.leader) for each in sums.break_evens]


OFFER = sheet(
    number("raise_", 5000, 4000, 6000),
    number("bonus", 20000, 0, 30000),
    number("salary", 100000, 90000, 110000),
    Go="salary + raise_ + bonus",
    Stay="salary + 13000",
)


def test_the_table_swings_and_break_even_of_a_job_offer():
    sums = work_out(OFFER)
    assert [cell.value for cell in sums.deciding.cells] == [125000, 113000]
    assert (sums.options, sums.deciding.leader, sums.deciding.margin) == (("Go", "Stay"), "Go", 12000)
    assert [(swing.input.name, swing.at_low, swing.at_high) for swing in sums.swings] == [
        ("bonus", -8000, 22000),
        ("raise_", 11000, 13000),
        ("salary", 12000, 12000),
    ]
    assert (flips(sums), sums.problems) == ([("bonus", "below", 8000, "Stay")], ())


def test_a_what_if_may_leave_the_range_but_not_name_a_stranger():
    sums = work_out(OFFER, {"raise_": -20000, "tips": 5})
    assert (sums.deciding.leader, sums.deciding.margin) == ("Stay", 13000)
    assert [problem.subject for problem in sums.problems] == ["tips"]


def test_the_first_row_that_compares_decides_however_it_is_spelled():
    rows = [("Rate", "", "3"), ("Cost", "Buy", "9"), ("Fun", "buy ", "2"), ("cost ", "Rent", "7"), ("Fun", "Rent", "1")]
    results = [Result(label=a, option=b, formula=c, unit="", higher_is_better=a == "Fun") for a, b, c in rows]
    sums = work_out(Worksheet(results=results))
    assert [(row.label, row.leader) for row in sums.rows] == [("Rate", ""), ("Cost", "Rent"), ("Fun", "Buy")]
    assert (sums.deciding.label, sums.deciding.margin, sums.options) == ("Cost", 2, ("Buy", "Rent"))


def test_a_lone_result_swings_itself():
    sums = work_out(sheet(number("x", 2, -1, 3), **{"": "10 * x"}))
    assert (sums.swings[0].at_low, sums.swings[0].at_high, sums.break_evens) == (-10, 30, ())


@pytest.mark.parametrize(
    ("formulas", "expected"),
    [
        ({"A": "4 - (x - 5)**2", "B": "0"}, [("below", 3, "B"), ("above", 7, "B")]),
        ({"A": "(x - 7) * (x - 8)", "B": "0"}, [("above", 7, "B"), ("above", 8, "A")]),
        ({"A": "6", "B": "x", "C": "3 * x - 12.02"}, [("above", 6, "B"), ("above", 6.01, "C")]),
        ({"A": "1 if x < 9 else -1", "B": "0"}, [("above", 9, "B")]),
        ({"A": "1 / (7.5 - x)", "B": "0"}, [("above", 7.5, "B")]),
        ({"A": "x", "B": "5"}, [("below", 5, "B"), ("above", 5, "A")]),
        ({"A": "x", "B": "0"}, []),
    ],
)
def test_every_change_of_leader_is_found(formulas, expected):
    assert [flip[1:] for flip in flips(work_out(sheet(number("x", 5, 0, 10), **formulas)))] == expected


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("round(300000 * 0.005 / (1 - 1.005**-360), 2)", 1798.65),
        ("min(1, 200) + max(0,100) + abs(-2) + floor(1.9) + ceil(0.1)", 105),
        ("sqrt(16) + log(exp(2)) + round(2.5) + round(1250, -2)", 1309),
        ("(3 if 1 < 2 <= 2 and not 0 else 1 / 0) × 2\n− 1", 5),
    ],
)
def test_arithmetic(formula, value):
    assert work_out(sheet(A=formula)).deciding.margin == pytest.approx(value)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1 if 1 else rent", "called rent"),
        ("max", "unknown name"),
        ("1 / (2 - 2)", "divides by zero"),
        ("9**9**9", "power"),
        ("4000000**400000", "power"),
        ("2^3", "Write **"),
        ("max(1,200 * 12, 5)", "comma"),
        ("10 * 5% + 3", "0.05"),
        ("min(1e300 * 1e300, 5)", "finite"),
        ("1e999", "finite"),
        ("(-8)**0.5", "root"),
        ("min(1)", "too few"),
        ("rand()", "calls rand"),
        pytest.param("1+" * 300 + "1", "too long", id="long"),
        ("", "no formula"),
        *((text, "not plain arithmetic") for text in ('"a" * 3', "(1).real", "x = 1", "1; 2", "$5", "[1][0]", "1j")),
    ],
)
def test_a_broken_formula_is_named_and_its_row_has_no_leader(formula, cause):
    sums = work_out(sheet(number("x", 1, 0, 9), Go=formula, Stay="x", Wait="2"))
    (problem,) = sums.problems
    assert problem.subject == "Pay (Go)" and cause in problem.cause
    assert [cell.value for cell in sums.deciding.cells] == [None, 1, 2]
    assert (sums.deciding.leader, sums.swings, sums.break_evens) == ("", (), ())


@pytest.mark.parametrize(
    ("inputs", "cause", "value"),
    [
        ([number("x", 1), number("x", 2)], "More than one", None),
        ([number("x", math.nan)], "not a finite", None),
        *(([number(name, 1)], "not legal", None) for name in ("my rent", "if", "min", "2x", "")),
        ([number("x", 1, 2, 0)], "above its high", 1),
        ([number("x", 1, 2, 3)], "outside its range", 1),
        ([number("x", 1, 0, 2)], "divides by zero", 1),
    ],
)
def test_a_bad_input_is_named_and_has_no_swing(inputs, cause, value):
    sums = work_out(sheet(*inputs, A="1 / x"))
    assert cause in sums.problems[0].cause
    assert (sums.deciding.margin, sums.swings) == (value, ())


@pytest.mark.parametrize("change", [{"unit": "€"}, {"option": "go"}, {"option": ""}, {"higher_is_better": False}])
def test_a_row_of_unlike_things_has_no_leader(change):
    go, stay = OFFER.results
    sums = work_out(Worksheet(inputs=OFFER.inputs, results=[go, stay.model_copy(update=change)]))
    assert ([problem.subject for problem in sums.problems], sums.deciding.leader) == (["Pay"], "")


formulas = st.recursive(
    st.sampled_from(["x", "y", "0", "2", "1e300", "z"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(["({}+{})", "({}-{})", "{}*{}", "{}/{}", "{}**{}", "round({}, {})", "log({}, {})", "({}<{})"]),
        part,
        part,
    ),
    max_leaves=6,
) | st.text(max_size=12)
wild_sheets = st.builds(
    lambda x, y, label, a, b: sheet(number("x", x[1], x[0], x[2], label=label, unit=label), number("y", *y), A=a, B=b),
    st.lists(st.floats(), min_size=3, max_size=3).map(sorted),
    st.tuples(st.floats(), st.floats(), st.floats()),
    st.text(),
    formulas,
    formulas,
)


@seeded
@given(wild_sheets)
def test_every_figure_is_finite_or_named_as_a_problem(worksheet):
    sums = work_out(worksheet)
    for cell in sums.deciding.cells:
        if cell.value is None:
            assert f"Pay ({cell.option})" in [problem.subject for problem in sums.problems]
            assert not sums.deciding.leader
        else:
            assert math.isfinite(cell.value)
    assert all(each.input.low <= each.value <= each.input.high for each in sums.break_evens)


@seeded
@given(st.integers(-50, 50).filter(bool), st.integers(-500, 500), st.integers(-20, 20), st.booleans())
def test_a_break_even_is_where_algebra_puts_it(slope, level, value, higher_is_better):
    comparison = Comparison(
        {"A": Formula(f"{slope} * x"), "B": Formula(str(level))}, higher_is_better, {"x": value}, {}
    )
    found = [each for end in (-20, 20) for each in comparison.break_evens(number("x", value, -20, 20), end)]
    assert found or abs(level / slope) >= 20
    for each in found:
        assert each.value == pytest.approx(level / slope, abs=1e-6)
        beyond = each.value + (0.001 if each.side == "above" else -0.001)
        assert comparison.leader(comparison.figures({"x": beyond})) == each.leader
