"""Dates as people type them. One that could mean two days is refused, never guessed."""

import datetime as dt
import re

from dateutil import parser

from council_daemon.faults import Fault

_REMEDY = "Write it as year-month-day, like 2027-03-04."
_YEAR_FIRST = re.compile(r"\d{4}\D")
_UNLIKE = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2))


def read_date(text: str) -> dt.date:
    text = text.strip().strip("[]")  # Daily-note users write dates as links.
    try:
        # Whatever the text leaves out comes from the default, so two unlike defaults expose it.
        month_first, again = (parser.parse(text, default=default, ignoretz=True).date() for default in _UNLIKE)
        day_first = parser.parse(text, dayfirst=not _YEAR_FIRST.match(text), ignoretz=True).date()
    except (ValueError, OverflowError):
        raise Fault(f'"{text[:40]}" is not a date.', _REMEDY) from None
    if month_first != again:
        raise Fault(f'"{text[:40]}" lacks a day, a month or a year.', _REMEDY)
    if month_first != day_first:
        raise Fault(f'"{text[:40]}" could be {month_first} or {day_first}.', _REMEDY)
    return month_first
