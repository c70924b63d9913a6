"""Web addresses in a text: bare, in angle brackets, or behind the words of a link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_CHARACTER = r"""[^\s\x00<>"`()\[\]|“”„«»\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]"""
_REST = rf"(?:{_CHARACTER}|\({_CHARACTER}{{0,100}}+\))"
_ADDRESS = re.compile(
    rf"""
      !?\[ (?P<words>[^\[\]]{{0,300}}+) \]\( [ <]? (?P<linked>(?i:https?://|www\.){_REST}++) >?
      (?:[ ]"[^"]{{0,200}}+")? [ ]?\)
    | < (?P<angled>(?i:https?://|www\.){_REST}++) >
    | (?P<bare>
        (?: (?i:https?://)
          | (?<![A-Za-z0-9@./-]) (?: (?i:www\.)(?=\w) | (?:[a-z0-9-]++\.){{1,5}}(?:com|org|net|gov|edu|uk)/ ) )
        {_REST}++
      )
    """,
    re.VERBOSE,
)
_SENTENCE_PUNCTUATION = ".,;:!?*_~'’…"


@dataclass(frozen=True)
class Mention:
    """An address where it stands in a text, with the brackets and words of its link if it has one."""

    start: int
    end: int
    address: str
    words: str = ""


def mentions(text: str) -> Iterator[Mention]:
    for found in _ADDRESS.finditer(text):
        if found["bare"]:
            address = found["bare"].rstrip(_SENTENCE_PUNCTUATION)
            yield Mention(found.start(), found.start() + len(address), address)
        else:
            words = found["words"] or ""
            yield Mention(*found.span(), found["linked"] or found["angled"], words)


def addresses_in(text: str) -> tuple[str, ...]:
    """In order, and once each."""
    return tuple(dict.fromkeys(mention.address for mention in mentions(text)))
