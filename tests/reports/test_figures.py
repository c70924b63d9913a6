from xml.etree import ElementTree

import pytest
from hypothesis import given

from council_daemon.protocol.sums.worksheet import work_out
from council_daemon.reports.figures import figure
from council_daemon.reports.sums.tornado import tornado
from tests.protocol.test_worksheet import OFFER, number, seeded, sheet, wild_sheets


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
        (2027, "year", "2027"),
        (1, "months", "1 month"),
        (200 / 3, "kg", "66.7 kg"),
        (0.3 - 0.1 - 0.2, "", "0"),
        (1250000, "CHF", "1,250,000 CHF"),
    ],
)
def test_a_figure_is_written_as_a_person_would(value, unit, written):
    assert figure(value, unit) == written


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall("{*}text")]


def test_the_chart_shows_what_moves_the_lead_largest_first():
    assert words(tornado(work_out(OFFER))) == [
        *("Pay", "Go leads by $12,000", "bonus", "$0", "$30,000", "raise_", "$4,000", "$6,000"),
        *("−$8,000", "$22,000", "the lead", "As it stands", "Another option leads"),
    ]


def test_a_label_stays_short_text():
    label = "<script>&\x00\uffff" + "long " * 40
    shown = words(tornado(work_out(sheet(number("x", 1, 0, 2, label=label, guessed=True), A="x"))))[2]
    assert shown.startswith("<script>&long") and shown.endswith("… (guess)") and len(shown) < 45


def test_there_is_no_chart_of_nothing():
    assert tornado(work_out(sheet(number("x", 1), A="x"))) == tornado(work_out(sheet(A="1 / 0"))) == ""


@seeded
@given(wild_sheets)
def test_any_chart_is_well_formed(worksheet):
    if svg := tornado(work_out(worksheet)):
        assert all(len(text or "") < 45 for text in words(svg))
