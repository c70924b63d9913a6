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


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "4. März 2027"),
        ("de", "am Donnerstag, den 4. marz 2027"),
        ("de", "04.03.2027"),
        ("de", "March 4th, 2027"),
        ("de", "2027-03-04T23:30"),
        ("fr", "le 4 mars 2027"),
        ("es", "el 4 de marzo de 2027"),
        ("pt-BR", "4 de março de 2027"),
        ("ja", "２０２７年３月４日（木）"),
        ("zh", "2027年3月4号"),
        ("pl", "4 marca 2027"),
    ],
)
def test_a_date_is_read_in_the_sessions_language_and_in_english(language, text):
    assert read_date(text, language) == dt.date(2027, 3, 4)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "in zwei Wochen"),
        ("de", "In 14 Tagen."),
        ("de", "in two weeks"),
        ("fr", "d’ici deux semaines"),
        ("es", "dentro de dos semanas"),
        ("pt", "daqui a duas semanas"),
        ("ja", "二週間後"),
        ("ja", "１４日後に"),
        ("zh", "两个星期以后"),
    ],
)
def test_so_is_a_wait(language, text):
    assert read_future_date(text, TODAY, language) == dt.date(2027, 2, 14)


@pytest.mark.parametrize(
    ("language", "text"), [("de", "nächsten Monat"), ("fr", "le mois prochain"), ("ja", "来月"), ("zh", "下个月")]
)
def test_next_month_is_a_wait(language, text):
    assert read_future_date(text, TODAY, language) == dt.date(2027, 2, 28)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "03/04/2027"),
        ("de", "03/04/2027"),
        ("de", "4. März"),
        ("de", "4. März 27"),
        ("de", "vor zwei Wochen"),
        ("de", "im Mai"),
        ("ja", "3月"),
        ("ja", "4日"),
        ("ja", "二十日後"),
        ("zh", "两周前"),
    ],
)
def test_no_language_has_its_unclear_dates_guessed(language, text):
    with pytest.raises(Fault):
        read_future_date(text, TODAY, language)
