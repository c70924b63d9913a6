"""Numbers, money and dates, as the language that is being spoken writes them."""

import datetime as dt
import re
from decimal import Decimal

from babel import dates, lists, numbers, units

from council_daemon.language import locale_of, spoken


def number(value: float | Decimal, places: int | None = None) -> str:
    """With all its digits, or with so many decimal places."""
    locale = locale_of(spoken())
    if places is None:
        return numbers.format_decimal(value, locale=locale, decimal_quantization=False)
    return numbers.format_decimal(value, f"#,##0.{'0' * places}".rstrip("."), locale)


def large_number(value: float) -> str:
    """Such as 1.25 billion."""
    return numbers.format_compact_decimal(value, format_type="long", locale=locale_of(spoken()), fraction_digits=2)


def money(digits: str, sign: str) -> str:
    """The sign on its proper side: $12 or 12 €."""
    pattern = locale_of(spoken()).currency_formats["standard"]
    return f"{pattern.prefix[0]}{digits}{pattern.suffix[0]}".replace("¤", sign)


def dollars(amount: float, places: int = 2) -> str:
    """US dollars, under a sign that says so wherever a bare $ would mean something else."""
    return money(number(amount, places), numbers.get_currency_symbol("USD", locale_of(spoken())))


def percent(digits: str) -> str:
    pattern = locale_of(spoken()).percent_formats[None]
    return f"{pattern.prefix[0]}{digits}{pattern.suffix[0]}"


def span_name(count: float, unit: str, language: str = "") -> str:
    """The word for so many of `year`, `month`, `week`, `day`, `hour` or `minute`."""
    return re.sub(
        r"[-\d.,\s]", "", units.format_unit(count, f"duration-{unit}", locale=locale_of(language or spoken()))
    )


def date(day: dt.date) -> str:
    return dates.format_date(day, "long", locale_of(spoken()))


def listed(items: list[str], *, either: bool = False) -> str:
    """A, B and C; or A, B or C."""
    language = "en-GB" if spoken() == "en" else spoken()  # No comma before the "and".
    return lists.format_list(items, "or" if either else "standard", locale_of(language))


def decimal_mark(language: str) -> str:
    return numbers.get_decimal_symbol(locale_of(language))
