"""The user's language: which it is, and the daemon's own words in it.

    with speaking("de"):
        _("It has spent %(amount)s.", amount=...)

Layouts have the same `_` and `ngettext`. Whatever is marked with them is gathered into the catalogues beside this file.
"""

import datetime as dt
import gettext
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
TRANSLATED = ("de", "es", "fr", "ja", "pt", "zh")

_spoken = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Word everything in a language, such as `de` or `pt-BR`: in this block, and in the tasks that it starts."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    return _spoken.get()


@cache
def locale_of(language: str) -> "Locale":
    from babel import Locale  # Every command loads this module, and few need Babel.

    return Locale.parse(language, sep="-")


def later(message: str) -> str:
    """Mark a constant for the catalogues. Whoever uses it passes it to `_`, once the language is known."""
    return message


def _(message: str, /, **values: object) -> str:
    """A whole sentence or label, with `%(name)s` where each value goes."""
    words = message and catalogue(spoken()).gettext(message)  # The empty message stands for a catalogue's header.
    return filled(words, values) if values else words


def ngettext(one: str, many: str, number: int, /, **values: object) -> str:
    """The same for words that depend on a number, which is `%(num)s`."""
    return filled(catalogue(spoken()).ngettext(one, many, number), {"num": number, **values})


def filled(words: str, values: Mapping[str, object]) -> str:
    return words % {name: day(value) if type(value) is dt.date else value for name, value in values.items()}


def day(date: dt.date) -> str:
    """A date inside a sentence. English gets 2027-03-04, since its speakers disagree on any other order."""
    from babel.dates import format_date

    return date.isoformat() if spoken() == ENGLISH else format_date(date, "long", locale_of(spoken()))


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """A language's words, or the English if it has none. The first call takes a moment, so a worker makes it."""
    name = language.partition("-")[0]
    if name not in TRANSLATED:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with files(__name__).joinpath(f"{name}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
