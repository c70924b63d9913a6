import pytest

from council_daemon.language import speaking
from council_daemon.reports.figures import figure


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [
        (12400.37, "$", "$12,400"),
        (-300, "EUR", "−€300"),
        (149.99, "usd per month", "$149.99 per month"),
        (12.5, "£/hour", "£12.50/hour"),
        (100 / 3, "$", "$33.33"),
        (0.004, "$", "$0.004"),
        (1.5, "$k", "$1.5k"),
        (2.5e9, "$", "$2.5 billion"),
        (4.5, "%", "4.5%"),
        (6.125, "percent", "6.125%"),
        (18, "months", "18 months"),
        (0.588, "years", "7 months"),
        (1.25, "years", "15 months"),
        (2.5, "years", "2.5 years"),
        (0.05, "hours/week", "3 minutes/week"),
        (2027, "year", "2027"),
        (1, "months", "1 month"),
        (200 / 3, "kg", "66.7 kg"),
        (0.3 - 0.1 - 0.2, "", "0"),
        (1250000, "CHF", "1,250,000 CHF"),
    ],
)
def test_a_figure_is_written_as_a_person_would(value, unit, written):
    assert figure(value, unit) == written


@pytest.mark.parametrize(
    ("language", "value", "unit", "written"),
    [
        ("de", 13825, "€", "13.825 €"),
        ("de", -12.5, "EUR/Monat", "−12,50 €/Monat"),
        ("de", 4.5, "%", "4,5 %"),
        ("de", 0.588, "Jahre", "7 Monate"),
        ("de", 2027, "Jahr", "2027"),
        ("de", 1.25e9, "€", "1,25 Milliarden €"),
        ("fr", 13825, "€", "13 825 €"),
        ("pt", 13825, "R$", "R$ 13.825"),
        ("ja", 13825, "円", "13,825円"),
        ("it", 13825.4, "km", "13.825 km"),
    ],
)
def test_a_figure_is_written_as_the_language_writes_it(language, value, unit, written):
    with speaking(language):
        assert " ".join(figure(value, unit).split()) == written
