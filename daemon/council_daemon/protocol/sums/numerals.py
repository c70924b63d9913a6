"""Numbers as people write them: read whole, as the writer's locale has it, and rounded."""

import math
import re
import unicodedata
from collections.abc import Iterator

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
_SCALE = {word: scale for scale, words in _SCALES.items() for word in words.split()}
_ALSO_UNITS = ("m", "mm", "b")
_HUNDREDTHS = re.compile(r"\s?(?:%|¢|(?:per ?cent|prozent|pour ?cent|por ciento|cents?|ct|pence|p)\b)")
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve"

_DATE_OR_TIME = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1(?:\d{4}|\d\d)|\d\d?:\d\d)\b")
_NUMBER = re.compile(
    r"(?<!\d)(?P<digits>(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+|\d+|(?<![\w.])(?=\.\d))(?:[.,]\d+)*)"
    r"(?= ?(?P<word>[千万萬億亿兆천만억]|[^\W\d_]+(?!\d))?)"
)
_UP_TO = re.compile(r" ?(?:[-–]|to|and|bis|und|à|a|y|et) ?[$€£¥]?")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"}


def states(text: str, value: float, unit: str = "", decimal_mark: str = "") -> bool:
    """Whether a text gives this figure. It may write 120,000, 120.000 or 120k, but none of those gives 120 or 1200."""
    scale = max((scale_of(word) for word in re.findall(r"[^\W\d_]+", unit)), default=1)
    stated = numbers_in(text, decimal_mark)
    return any(math.isclose(size, number) for size in (abs(value), abs(value) * scale) for number in stated)


def rounded(value: float, digits: int = 2) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")


def scale_of(word: str) -> float:
    return _SCALE.get(word.casefold(), 1)


def numbers_in(text: str, decimal_mark: str = "") -> set[float]:
    """Without their signs. `decimal_mark` settles what 1.850 is, where the text's other numbers do not."""
    text = re.sub(r"[²³¹⁰-⁹]", " ", text)  # A footnote's mark would be normalised to a digit.
    text = _DATE_OR_TIME.sub("|", unicodedata.normalize("NFKC", text).casefold().replace("٫", ".").replace("٬", ","))
    found = [each for each in _NUMBER.finditer(text) if 0 < len(each["digits"]) < 30]
    shown = {marks[0] for each in found if len(marks := _decimal_marks(each["digits"])) == 1 and _has_mark(each[0])}
    usual = shown.pop() if len(shown) == 1 else decimal_mark

    numbers = {float(number) for number, word in enumerate(_SPELLED.split()) if re.search(rf"\b{word}\b", text)}
    for each, following in zip(found, [*found[1:], None], strict=False):
        word, is_hundredths = each["word"] or "", bool(_HUNDREDTHS.match(text, each.end()))
        scales = {scale_of(word), *((1,) if word in _ALSO_UNITS else ()), *((0.01,) if is_hundredths else ())}
        if following and _UP_TO.fullmatch(text, each.end(), following.start()):  # 12 to 15k.
            scales.add(scale_of(following["word"] or ""))
        is_small = is_hundredths or scale_of(word) > 1e4
        numbers |= {size * scale for size in _readings(each["digits"], usual, is_small=is_small) for scale in scales}
    return numbers


def _has_mark(digits: str) -> bool:
    return "." in digits or "," in digits


def _decimal_marks(digits: str) -> list[str]:
    """The decimal marks with which these digits make a well-formed number."""
    digits = re.sub(r"[ '’]", "", digits)
    parts = ((mark, group, *digits.partition(mark)) for mark, group in (".,", ",."))
    return [
        mark
        for mark, group, whole, _, fraction in parts
        if not _has_mark(fraction) and (group not in whole or _GROUPED[group].fullmatch(whole))
    ]


def _readings(digits: str, usual: str, *, is_small: bool) -> Iterator[float]:
    marks = _decimal_marks(digits)
    if len(marks) == 2 and _has_mark(digits):  # One mark, and three digits after it.
        mark, other = ".," if "." in digits else ",."
        if is_small:  # 6.125% or 1,250 million.
            marks = [usual or mark]
        else:
            marks = [usual] if usual else [other] if mark == "," or digits.endswith("0") else marks
    for mark in marks:
        yield float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", "."))
    if not marks and "," in digits:  # A list with no spaces.
        yield from (float(part) for part in digits.split(",") if re.fullmatch(r"\d+(\.\d+)?", part))
