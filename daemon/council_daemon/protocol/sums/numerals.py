"""Numbers as people write them: read whole, as the writer's locale has it, and rounded."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import zip_longest

from council_daemon.language import ENGLISH, locale_of, spoken
from council_daemon.language.numbers import decimal_mark, span_name

_SCALES = {
    1e3: "k thousand grand tsd tausend mille mil mila duizend tusen tys тыс тысяч тысячи 千 천",
    1e4: "万 萬 만",
    1e5: "lakh lakhs",
    1e6: "m mm mn mln mio mill million millions millionen millón millones milhão milhões milione milioni miljoen "
    "miljon miljoner milion miliony milionów milyon млн миллион миллиона миллионов",
    1e7: "crore crores",
    1e8: "億 亿 억",
    1e9: "b bn billion billions md mrd mld milliard milliards milliarde milliarden miliardo miliardi miljard "
    "bilhão bilhões млрд",
    1e12: "tn trillion 兆",
}
_ALSO_UNITS = ("m", "mm", "b", "t")
_HUNDREDTHS = re.compile(r"\s?(?:%|¢|(?:per ?cent|prozent|pour ?cent|por ciento|cents?|ct|pence|p)\b)")
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_IN_WORDS = re.compile(rf"(?<!ty[ -])\b({'|'.join(_SPELLED)})\b( hundred)?(?= (\w{{4,}})|)")
_MYRIADS = re.compile(r"(?<![\d.,])(?:\d{1,4}[兆億亿억万萬만千천]{1,2}){1,5}\d{1,4}+[億亿억万萬만千천]{0,2}(?![.,]?\d)")
"""Such as 3万5000, which is one number."""

_SMALLER = {"year": ("month", 12, 2), "month": ("day", 30, 1), "week": ("day", 7, 1), "hour": ("minute", 60, 1)}
"""For a span of time: the next unit down, how many of those it holds, and the size below which people use that."""

_DATE_OR_TIME = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1(?:\d{4}|\d\d)|\d\d?:\d\d)\b")
_NUMBER = re.compile(
    r"(?<!\d)(?P<digits>(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+|\d+|(?<![\w.])(?=\.\d))(?:[.,]\d+)*)"
    r"(?= ?(?P<word>[千万萬億亿兆천만억]|[^\W\d_]+(?!\d))?)"
)
UP_TO = re.compile(r"\W? ?(?:[-–]|\b(?:to|and|bis|und|à|a|y|et)\b) ?\W{0,2}")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"}


def states(text: str, value: float, unit: str = "") -> bool:
    """Whether a text gives this figure. It may write 120,000, 120.000 or 120k, but none of those gives 120 or 1200."""
    sizes = (abs(value), abs(value) * _scale_in(unit))
    return any(math.isclose(size, number) for size in sizes for number in _numbers_in(text, spoken()))


def amounts(typed: str, unit: str, mark: str = "") -> list[float]:
    """The numbers typed for one figure, with their signs, in its unit. None if any of them is malformed."""
    text, found = _plain(typed), list[float]()
    for each, word in _numerals(text):
        if not (marks := _decimal_marks(each["digits"])):
            return []
        usual = mark or _decimal_mark(spoken())
        size = _read(each["digits"], usual if usual in marks else marks[0])
        size *= scale_of(word) / _scale_in(unit) if scale_of(word) > 1 else 1
        is_negative = re.search(r"[-−–]\W*$", text[: each.start()]) and not found
        found.append(-size if is_negative else size)
    return found


def rounded(value: float, digits: int = 2) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")


def in_handy_unit(value: float, unit: str) -> tuple[float, str]:
    """7 months for 0.588 years."""
    name, per = re.split(r"(?=[/ ]|$)", unit.strip(), maxsplit=1)
    for span, (smaller, times, below) in _SMALLER.items():
        for language in (ENGLISH, spoken()) if 0 < abs(value) < below and value % 1 and value != 1.5 else ():
            if name in (span_name(1, span, language), span_name(2, span, language)):
                count = round(value * times) or rounded(value * times)
                return count, span_name(count, smaller) + per
    return value, unit


def scale_of(word: str) -> float:
    """1000 for "k", and so on."""
    return _scales(spoken()).get(word.casefold(), 1)


@lru_cache(maxsize=64)
def _numbers_in(text: str, language: str) -> frozenset[float]:
    """Without their signs. What 1.850 is follows from the text's other numbers, or else from the language."""
    text = _DATE_OR_TIME.sub("|", _plain(text))
    found = list(_numerals(text))
    shown = {marks[0] for each, _ in found if len(marks := _decimal_marks(each["digits"])) == 1}
    numbers = {
        _SPELLED.index(word) * (100 if hundred else 1) * scale_of(scale) * 1.0
        for word, hundred, scale in _IN_WORDS.findall(text)
    }
    for each, word in found:
        digits, is_hundredths = each["digits"], bool(_HUNDREDTHS.match(text, each.end()))
        scales = {scale_of(word), *([1] if word in _ALSO_UNITS or word != each["word"] else [])}
        marks = _decimal_marks(digits)
        if len(marks) == 2:
            marks = [*shown] if len(shown) == 1 else [_decimal_mark(language)]
            if not (shown or is_hundredths) and _is_surely_grouped(each):
                marks = ["," if "." in digits else "."]
        sizes = [_read(digits, mark) for mark in marks] or map(float, re.findall(r"(?<![\d.])\d+(?![\d.])", digits))
        numbers |= {size * scale for size in sizes for scale in (*scales, *([0.01] if is_hundredths else []))}
    return frozenset(numbers)


def _plain(text: str) -> str:
    text = re.sub(r"[²³¹⁰-⁹]", " ", text)  # A footnote's mark would be normalised to a digit.
    text = unicodedata.normalize("NFKC", text).casefold().replace("٫", ".").replace("٬", ",")
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    return _MYRIADS.sub(lambda found: str(_sum_of_myriads(found[0])), text)


def _sum_of_myriads(number: str) -> int:
    """In 1億2千万, the 万 multiplies all that stands after the 億."""
    total = group = 0
    for digits, mark in re.findall(r"(\d*)(\D?)", number):
        if (scale := int(scale_of(mark))) > 1000:
            total, group = total + (group + int(digits or 0)) * scale, 0
        else:
            group += int(digits or 0) * scale
    return total + group


def _numerals(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number with the word after it. In "12 to 15k", both have the k."""
    found = [each for each in _NUMBER.finditer(text) if 0 < len(each["digits"]) < 30]
    for each, following in zip_longest(found, found[1:]):
        is_range = following and UP_TO.fullmatch(text, each.end(), following.start())
        shares = is_range and len(each["digits"]) <= len(following["digits"]) + 2
        yield each, (following if shares else each)["word"] or ""


def _is_surely_grouped(number: re.Match[str]) -> bool:
    """Nobody writes 120.000 for 120, or a price of 13.825 € to a tenth of a cent, whatever the language."""
    beside = number.string[max(0, number.start() - 2) : number.end() + 2]
    return number["digits"].endswith("00") or bool(re.search(r"[$€£]", beside) and len(number["digits"]) > 5)


def _decimal_marks(digits: str) -> list[str]:
    """The decimal marks with which these digits make a well-formed number."""
    digits = re.sub(r"[ '’]", "", digits)
    parts = ((mark, group, *digits.partition(mark)) for mark, group in (".,", ",."))
    return [
        mark
        for mark, group, whole, _, fraction in parts
        if not re.search("[.,]", fraction) and (group not in whole or _GROUPED[group].fullmatch(whole))
    ]


def _read(digits: str, mark: str) -> float:
    return float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", "."))


def _scale_in(unit: str) -> float:
    """That of a unit such as $k."""
    return max((scale_of(word) for word in re.findall(r"[^\W\d_]+", unit)), default=1)


def _decimal_mark(language: str) -> str:
    return "," if decimal_mark(language) == "," else "."


@cache
def _scales(language: str) -> dict[str, float]:
    """The common words of several languages, and all of the user's own, which come first: a German Billion is 1e12."""
    scales = {word: scale for scale, words in _SCALES.items() for word in words.split()}
    for by_count in locale_of(language).compact_decimal_formats.values():
        for size, written in (each for patterns in by_count.values() for each in patterns.items()):
            if found := re.fullmatch(r"0\s?([^\W\d_]+)(?:'.')?", written.pattern):
                scales[found[1].casefold()] = float(size)
    return scales
