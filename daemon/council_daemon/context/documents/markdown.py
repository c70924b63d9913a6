"""The last step for Office files and web pages: the converter, and a check of what it gave against what it was given.

The converter, anydoc, is good at tables, lists and number formats, but blind to much else. So each format's module
first mends the file: it takes out what is hidden, and writes out what formatting says.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import anydoc

from council_daemon.context.documents import caveats, looks
from council_daemon.context.documents.reading import Converted, encrypted, too_heavy

_MARKUP = re.compile(r"\]\((?:<[^>]*>|[^)\s]*)\)|\[\^[^]]*\]|<a id=[^>]*></a>|[\\*`~[\]]")
_FIGURE_OR_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")


@dataclass
class Seen:
    """What a person sees in a file, gathered while it is mended."""

    paragraphs: list[str] = field(default_factory=list)
    """What the converter should find."""
    asides: list[tuple[str, str]] = field(default_factory=list)
    """The place and text of what it may pass over, such as a footer."""
    caveats: list[str] = field(default_factory=list)

    def beside(self, place: str, paragraphs: Iterable[str]) -> None:
        self.asides += [(place, text.strip()) for text in paragraphs if text.strip()]


def zipped(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def convert(content: bytes, format: anydoc.Format, seen: Seen) -> Converted:
    """A paragraph that the converter loses is given at the end, and the file is named as partly read."""
    try:
        body = looks.tidy(anydoc.to_markdown_bytes(content, format, ocr="reject"))  # Any other `ocr` would upload it.
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError:
        raise too_heavy() from None
    if lost := missing(seen.paragraphs, body):
        seen.beside("Out of its place", lost)
        seen.caveats.append(caveats.partly(lost[0]))
    asides = [looks.tidy(f"{place}: {text}") for place, text in dict.fromkeys(seen.asides)]
    text = "\n\n".join([body.strip(), *asides]).strip()
    if unreadable := re.search(f".{{0,20}}{looks.UNREADABLE}.{{0,19}}", text):
        seen.caveats.append(caveats.partly(unreadable[0]))
    return Converted(text=text, caveats=tuple(dict.fromkeys(seen.caveats)))


def missing(paragraphs: list[str], markdown: str) -> list[str]:
    """The paragraphs with a word or figure that the Markdown holds less often than the file does."""
    read = _words(markdown.replace("<br>", " "))
    wanted = [(paragraph, _words(looks.tidy(paragraph))) for paragraph in paragraphs]
    lacking = Counter(word for _, words in wanted for word in words) - Counter(read)
    if not lacking:
        return []
    in_order = f" {' '.join(read)} "
    suspects = {paragraph: words for paragraph, words in wanted if not lacking.keys().isdisjoint(words)}
    return [paragraph for paragraph, words in suspects.items() if f" {' '.join(words)} " not in in_order]


def _words(text: str) -> list[str]:
    return _FIGURE_OR_WORD.findall(_MARKUP.sub("", _INVISIBLE.sub("", text)))
