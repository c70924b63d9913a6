"""Which language is meant: the one that the user names, or the one that a text is written in."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from babel import Locale, UnknownLocaleError

from council_daemon.language import ENGLISH

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_RECOGNISED = "ar ca cs da de el en es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
"""With more to choose from, a short question is too often taken for a small language that is close to its own."""
_SURE_ENOUGH = 0.6
_ONLY_ENGLISH = re.compile(
    r"\b(?:should|shall|would|could|does|what|which|how|when|where|why|whether|the|this|that|and|with|from|about|than"
    r"|if|you|your|our|they|their|worth)\b",
    re.IGNORECASE,
)
_PLAINLY_ENGLISH = 0.08
"""The share of such words at which the classifier, which takes a second and 95 MB to load, need not be asked."""


def named(typed: str) -> str:
    """A language's code, from `de`, `pt_BR`, `German` or `Deutsch`. The ValueError completes "Make it ..."."""
    name = typed.strip().casefold()
    for code in _RECOGNISED.split() if len(name) > 3 or not name.isascii() else ():
        if name in (Locale(ENGLISH).languages[code].casefold(), Locale(code).languages[code].casefold()):
            return code
    if re.fullmatch(r"[a-z]{2,3}([-_]\w{2,4}){0,2}", name):
        with suppress(ValueError, UnknownLocaleError):
            return str(Locale.parse(name.replace("-", "_"))).replace("_", "-")
    raise ValueError("a language's code, such as de, ja or pt-BR")


def language_of(text: str) -> str:
    """Empty if the text is too short to tell."""
    text = re.sub(r"https?://\S+", "", text[:2000])
    if len(_ONLY_ENGLISH.findall(text)) > _PLAINLY_ENGLISH * len(re.findall(r"[a-zA-Z]+|[^\W\d]{2}", text)):
        return ENGLISH
    language, chance = _classifier().classify(text)
    return str(language) if chance >= _SURE_ENOUGH else ""


@cache
def _classifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages(_RECOGNISED.split())
    return classifier
