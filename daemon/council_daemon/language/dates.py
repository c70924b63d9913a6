"""A typed date or wait, put into English, so that one reader serves every language."""

import re
from dataclasses import dataclass

from council_daemon.language import locale_of
from council_daemon.language.typed import folded


@dataclass(frozen=True)
class _Words:
    """Each is a pattern for text without case or accents, or several patterns with spaces between them."""

    counts: str
    """One to twelve. "Next" is one."""
    units: str
    """Day, week, month and year."""
    tomorrow: str
    half_a_year: str
    filler: str


_WORDS = {
    "de": _Words(
        counts="ein(?:e[mnr]?)?|nachste[nrs]? zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
        units="tag(?:en?)? wochen? monat(?:en?)? jahr(?:en?)?",
        tomorrow="morgen",
        half_a_year="ein(?:em)? halbe[ns] jahr",
        filler="in|am|den|der",
    ),
    "es": _Words(
        counts="una?|proxim[oa] dos tres cuatro cinco seis siete ocho nueve diez once doce",
        units="dias? semanas? mes(?:es)? anos?",
        tomorrow="manana",
        half_a_year="medio ano",
        filler="dentro|en|del?|el|la",
    ),
    "fr": _Words(
        counts="une?|prochaine? deux trois quatre cinq six sept huit neuf dix onze douze",
        units="jours? semaines? mois ans?|annees?",
        tomorrow="demain",
        half_a_year="un semestre",
        filler="dans|d'ici|le|la|l'",
    ),
    "pt": _Words(
        counts="uma?|proxim[oa] dois|duas tres quatro cinco seis sete oito nove dez onze doze",
        units="dias? semanas? mes(?:es)? anos?",
        tomorrow="amanha",
        half_a_year="meio ano",
        filler="daqui a|dentro|em|de|n[oa]|dia(?= \\d)",
    ),
    "ja": _Words(
        counts="一|来 二 三 四 五 六 七 八 九 十 十一 十二",
        units="日[後間] 週間? [かヶカケヵ箇]月|(?<=来)月 年間?",
        tomorrow="明日|あした",
        half_a_year="半年",
        filler="後|に",
    ),
    "zh": _Words(
        counts="一|下|明 [二两兩] 三 四 五 六 七 八 九 十 十一 十二",
        units="天 [个個]?(?:[周週]|星期) [个個]月|(?<=下)月 年",
        tomorrow="明天",
        half_a_year="半年",
        filler="[以之]?[后後]",
    ),
}
_YEAR_MONTH_DAY = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号號](?: ?\(.\))?")


def date_in_english(text: str, language: str) -> str:
    """29. Dezember 2026 becomes 29. December 2026. Where days come first and are followed by a dot, 3.4. is April."""
    locale, english = locale_of(language), locale_of("en")
    text = folded(text)
    if found := _YEAR_MONTH_DAY.fullmatch(text):
        return "-".join(found.groups())
    dotted = re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", text)
    if dotted and re.match(r"d+\.", locale.date_formats["short"].pattern):
        return f"{dotted[3]}-{dotted[2]}-{dotted[1]}"
    meanings = {re.escape(folded(name)): "" for name in locale.days["format"]["wide"].values()}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                meanings[re.escape(folded(name).rstrip("."))] = english.months["format"]["wide"][number]
    if words := _WORDS.get(locale.language):
        meanings |= {words.filler: "", "1(?:er|o)": "1"}
    return _replaced(text, meanings).strip(", ")


def wait_in_english(text: str, language: str) -> str:
    """Both "in zwei Wochen" and "2週間後" become "2 week"."""
    if not (words := _WORDS.get(locale_of(language).language)):
        return text
    counts = reversed(list(enumerate(words.counts.split(), start=1)))
    meanings = {words.tomorrow: "1 day", words.half_a_year: "6 month"}
    meanings |= dict(zip(words.units.split(), ("day", "week", "month", "year"), strict=True))
    meanings |= {pattern: str(number) for number, pattern in counts} | {words.filler: ""}
    english = _replaced(folded(text), meanings).strip(".。 ")
    return re.sub(r"^([a-z]+) 1$", r"1 \1", english)  # As in "le mois prochain".


def _replaced(text: str, meanings: dict[str, str]) -> str:
    """Each pattern that stands as a whole word gives way to its meaning. Of two that fit, the first counts."""
    words = "|".join(f"({pattern})" for pattern in meanings)
    whole = re.compile(rf"(?<![a-z])(?:{words})(?:(?![a-z])|(?<='))")
    values = list(meanings.values())
    return " ".join(whole.sub(lambda found: f" {values[(found.lastindex or 1) - 1]} ", text).split())
