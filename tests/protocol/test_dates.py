import datetime as dt

import pytest

from council_daemon.faults import Fault
from council_daemon.protocol.gates.dates import read_date, read_future_date

TODAY = dt.date(2027, 1, 31)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-04",
        " 2027-3-4 ",
        "2027/03/04",
        "2027.03.04",
        "20270304",
        "2027-03-04T23:30",
        "2027-03-04T23:30:00-08:00",
        "4 March 2027",
        "4. March 2027",
        "march 4th, 2027",
        "Thursday, 4 Mar 2027",
        "4th of March 2027",
        "[[2027-03-04]]",
        "[[Daily/2027/2027-03-04|that day]]",
    ],
)
def test_a_date_is_read_as_people_type_it(text):
    assert read_date(text) == dt.date(2027, 3, 4)


@pytest.mark.parametrize(("text", "day"), [("13/04/2027", 13), ("04/13/2027", 13), ("13.4.2027", 13), ("4/4/2027", 4)])
def test_either_order_is_read_when_only_one_day_fits(text, day):
    assert read_date(text) == dt.date(2027, 4, day)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2027", "could be 2027-03-04 or 2027-04-03"),
        ("3.4.2027", "could be"),
        ("27-03-04", "year in full"),
        ("0202-03-04", "year in full"),
        ("0002-03-04", "year in full"),
        ("March 2027", "lacks"),
        ("4 March", "lacks"),
        ("Friday", "lacks"),
        ("2027", "lacks"),
        ("2027-02-30", "not a date"),
        ("2027-13-04", "not a date"),
        ("after the exams", "not a date"),
        ("9" * 400, "not a date"),
    ],
)
def test_an_unclear_date_is_refused_with_its_reason(text, cause):
    with pytest.raises(Fault, match=cause):
        read_date(text)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Tomorrow", "2027-02-01"),
        ("10 days", "2027-02-10"),
        ("in six weeks.", "2027-03-14"),
        ("In a month", "2027-02-28"),
        ("next year", "2028-01-31"),
        ("1 Feb 2027", "2027-02-01"),
    ],
)
def test_a_wait_counts_from_today(text, date):
    assert read_future_date(text, TODAY).isoformat() == date


@pytest.mark.parametrize("text", ["2027-01-31", "2026-03-04", "in 0 days"])
def test_a_wait_cannot_end_before_tomorrow(text):
    with pytest.raises(Fault, match="not in the future"):
        read_future_date(text, TODAY)
