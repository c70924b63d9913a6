"""A number with its unit, as a person would write it."""

import re
from decimal import Decimal

from council_daemon.language import numbers, spoken
from council_daemon.protocol.sums.numerals import in_handy_unit

_SIGNS = {"usd": "$", "dollar": "$", "dollars": "$", "eur": "€", "euro": "€", "euros": "€", "gbp": "£", "jpy": "¥"}
_MONEY = re.compile(rf"([A-Z]{{0,2}}[$€£¥₹₩₺₪₽]|(?i:{'|'.join(_SIGNS)})\b)(.*)")
_PERCENT = re.compile(r"(?:%|per ?cent\b)(.*)", re.IGNORECASE)
_JOINS_ITS_NUMBER = re.compile(r"[x×]$|[/\u3040-\u9fff]")
_PLURAL = re.compile(r"^(second|minute|hour|day|night|week|month|year|mile|point|time|unit)s\b")


def is_money(unit: str) -> bool:
    return bool(_MONEY.fullmatch(unit.strip()) or re.match(r"[A-Z]{3}\b|kr\b|zł|[万千]?[円元]", unit.strip()))


def figure(value: float, unit: str = "") -> str:
    """Such as $12,400, 4.5% or 7 months. It is plain text: the unit is a model's, and is not escaped here."""
    return in_own_unit(*in_handy_unit(value, unit))


def in_own_unit(value: float, unit: str = "") -> str:
    """As `figure`, but half a year stays 0.5 years. It is for a figure that the user may type over."""
    unit = " ".join(unit.split())
    size = abs(value) if abs(value) >= 1e-9 else 0.0  # What is left of 0.1 + 0.2 - 0.3.
    sign = "−" if value < 0 and size else ""
    digits = _digits(size)
    if money := _MONEY.fullmatch(unit):
        is_scaled = money[2][:1].isalpha()  # As in $k.
        has_cents = 1 <= size < 100 or re.search(rf"\{numbers.decimal_mark(spoken())}\d$", digits)
        if has_cents and not is_scaled:
            digits = numbers.number(size, 2 if round(size, 2) % 1 else 0)
        scale, rest = re.split(r"(?=\W|$)", money[2], maxsplit=1)
        return f"{sign}{numbers.money(digits + scale, _SIGNS.get(money[1].lower(), money[1]))}{rest}"
    if percent := _PERCENT.fullmatch(unit):
        return f"{sign}{numbers.percent(digits)}{percent[1]}"
    if unit in ("year", numbers.span_name(1, "year")) and 1900 < value < 2200:
        return f"{value:.0f}"
    if digits == "1":
        unit = _PLURAL.sub(r"\1", unit)
    return f"{sign}{digits}{'' if _JOINS_ITS_NUMBER.match(unit) else ' '}{unit}".rstrip()


def _digits(size: float) -> str:
    """A short number, such as 6.125, was probably given, and stays. A long one was worked out, and is rounded."""
    if size >= 1e15:
        return f"{size:.3g}"
    if size >= 1e9:
        return numbers.large_number(size)
    short = Decimal(f"{size:.12g}")
    if len(short.as_tuple().digits) > 5:
        short = Decimal(round(size)) if size >= 100 else Decimal(f"{size:.3g}")
    return numbers.number(short)
