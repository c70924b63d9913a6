import pytest

from council_daemon.protocol.citations.marking import Citable
from council_daemon.protocol.sums.numerals import states
from council_daemon.protocol.sums.origins import doubts, with_true_origin
from tests.protocol.test_worksheet import number, sheet


@pytest.mark.parametrize(
    ("text", "gives", "does_not_give"),
    [
        ("It costs $120,000.", [120000], [1200, 120, 0, 12]),
        ("Rent is 1,850 a month", [1850], [850, 1, 1.85, 18.5]),
        ("Die Miete ist 1.850 €, bei 3,5 % Zins", [1850, 3.5, 0.035], [850, 1.85, 35, 3, 5]),
        ("120.000 €", [120000], [120, 1200]),
        ("1\u202f200,50 € ou 120 000 €", [1200.5, 120000], [200.5, 120, 50]),
        ("CHF 1'250.50", [1250.5], [250.5, 1250]),
        ("₹1,20,000 or 5 lakh", [120000, 500000], [20000, 5]),
        ("$1.2 million, or 80k", [1200000, 80000], [1.2, 80, 2, 1]),
        ("1,2 Mio. Euro", [1200000], [1.2, 12000000]),
        ("年収は５００万円", [5000000], [500]),
        ("3万5000円と1億2千万円", [35000, 120000000], [5000, 30000, 2000]),
        ("١٢٠٬٠٠٠", [120000], [120]),
        ("two million, five hundred or twenty-six", [2000000, 500], [2, 5, 6]),
        ("between 12 and 15k", [12000, 15000], [15]),
        ("at 6.125% on $300,000", [6.125, 0.06125], [6125, 125]),
        ("at 6.125%", [6.125], [6125]),
        ("14 cents a kWh, or .5 off", [14, 0.14, 0.5], [5]),
        ("due 2026-03-15 at 10:30, or 4.5.2027", [], [3, 15, 30, 4.5]),
        ("£52,000¹ for three years", [52000, 3], [520001, 1]),
        ("sizes 10,20,30", [10, 20, 30], [102030]),
    ],
)
def test_a_number_is_read_whole(text, gives, does_not_give):
    assert [value for value in (*gives, *does_not_give) if states(text, value)] == gives


def test_a_unit_may_carry_the_scale():
    assert states("I earn $80,000", 80, "$k") and not states("I earn $80,000", 80, "$")


def judged(given, said="I pay 1,200 a month. The roof will be 8,000 to 12,000. Wir bleiben drei Jahre. I am 1500."):
    return with_true_origin(given, Citable(texts={"Quote": "It comes to 14,500."}), [said])


@pytest.mark.parametrize(
    ("given", "origin", "has_guessed_range"),
    [
        (number("x", 1200, source="user"), "yours", False),
        (number("x", 1200, 1200, 1500, source="user"), "yours", True),
        (number("x", 10000, 8000, 12000, source="user"), "yours", False),
        (number("x", 3, source="user", in_words="drei Jahre"), "yours", False),
        (number("x", 4, source="user", in_words="vier Jahre"), "guessed", False),
        (number("x", 200, source="user", in_words="1,200 a month"), "guessed", False),
        (number("x", 14500, 14000, 16000, source="Quote"), "source", True),
        (number("x", 14500, source="[[Quote|the quote]]"), "source", False),
        (number("x", 500, source="Quote"), "guessed", False),
        (number("x", 7.65, source="Rule: US payroll tax"), "rule", False),
        (number("x", 0, source="guess", formula="12 * rent"), "worked_out", False),
        (number("x", 14400, source="user", formula="12 * 1200"), "worked_out", False),
        (number("x", 9324, source="guess", formula="12 * 777"), "guessed", False),
        (number("x", 12, 6, 24, source="guess", formula="12"), "guessed", True),
    ],
)
def test_an_input_and_its_range_are_labelled_truly(given, origin, has_guessed_range):
    assert (judged(given).origin, judged(given).has_guessed_range) == (origin, has_guessed_range)


@pytest.mark.parametrize(
    ("said", "gives_both_ends"),
    [("Ca. 800 bis ca. 900.", True), ("It was 800; next year 900.", False), ("“It is 800.” Or 900.", False)],
)
def test_a_range_is_the_users_only_if_one_clause_gives_it(said, gives_both_ends):
    assert judged(number("x", 800, 800, 900, source="user"), said).has_guessed_range != gives_both_ends


def test_a_misplaced_figure_and_a_guess_with_no_range_are_sent_back():
    inputs = [number("a", 500, source="Quote"), number("b", 5, source="guess"), number("c", 5, 4, 6, source="guess")]
    assert [doubt.subject for doubt in doubts(sheet(*map(judged, inputs), A="a"))] == ["a", "b"]
