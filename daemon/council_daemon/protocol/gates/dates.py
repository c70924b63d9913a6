"""Dates as people type them. One that could mean two days is refused, never guessed."""

import datetime as dt
import re
from functools import reduce

from dateutil import parser
from dateutil.relativedelta import relativedelta

from council_daemon.faults import Fault
from council_daemon.language import ENGLISH, _, later
from council_daemon.language.dates import date_in_english, wait_in_english
from council_daemon.obsidian.markdown.links import WIKILINK, Wikilink, note_name

_REMEDY = later("Write it as year-month-day, like 2027-03-04.")
_YEAR = re.compile(r"(?<!\d)2\d{3}")
_UNLIKE = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2))

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"a": 1, "next": 1} | {word: number for number, word in enumerate(_NUMBERS, start=1)}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_WAIT = re.compile(rf"(?:in )?(\d{{1,3}}|{'|'.join(_COUNTS)}) ?({'|'.join(_UNITS)})s?")


def read_date(text: str, *languages: str) -> dt.date:
    """In any of these languages, or in English."""
    text = WIKILINK.sub(lambda link: note_name(Wikilink.of(link).target), text).strip()  # As in daily notes.
    plain = reduce(date_in_english, (each for each in languages if each != ENGLISH), text)
    try:
        # Whatever the text leaves out comes from the default, so two unlike defaults expose it.
        month_first, again = (parser.parse(plain, default=default, ignoretz=True).date() for default in _UNLIKE)
        day_first = parser.parse(plain, dayfirst=not _YEAR.match(plain), ignoretz=True).date()
    except (ValueError, OverflowError):
        raise Fault(_('"%(text)s" is not a date.', text=text[:40]), _REMEDY) from None
    if month_first != again:
        raise Fault(_('"%(text)s" lacks a day, a month or a year.', text=text[:40]), _REMEDY)
    if str(month_first.year) not in _YEAR.findall(plain):  # 27-03-04, or the 0202 of a year that is half typed.
        raise Fault(_('"%(text)s" does not give the year in full.', text=text[:40]), _REMEDY)
    if month_first != day_first:
        raise Fault(
            _(
                '"%(text)s" could be %(month_first)s or %(day_first)s.',
                text=text[:40],
                month_first=month_first,
                day_first=day_first,
            ),
            _REMEDY,
        )
    return month_first


def read_future_date(text: str, today: dt.date, *languages: str) -> dt.date:
    """A date after `today`, or a wait that starts then, like "in six weeks"."""
    words = " ".join(text.lower().split()).rstrip(".").replace("tomorrow", "next day")
    if wait := _WAIT.fullmatch(words) or _WAIT.fullmatch(reduce(wait_in_english, languages, text)):
        date = today + _UNITS[wait[2]] * (_COUNTS.get(wait[1]) or int(wait[1]))
    else:
        date = read_date(text, *languages)
    if date <= today:
        raise Fault(_("%(date)s is not in the future.", date=date), _("Give a later day."))
    return date
