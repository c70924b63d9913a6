"""What may stay within one line of untrusted text: citations, honest web links, code and formulas."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from council_daemon.obsidian.inert import code, maths
from council_daemon.obsidian.inert.escapes import escaped, label, url
from council_daemon.obsidian.markdown.links import WIKILINK, Wikilink, folded, folded_part, wikilink

_SPAN = re.compile(
    WIKILINK.pattern
    + r"""
    | !?\[ (?P<words>[^\[\]]{0,300}+) \]\( (?P<address>(?:[^ ()\[]|\([^ ()]{0,100}+\)){1,2000}+) \)
    | (?<![`\\]) (?P<ticks>`{1,3}+)(?!`) (?P<code>.{1,500}?) (?<!`)(?P=ticks)(?!`)
    | (?<![\\$]) \$\$ (?P<displayed>(?:\\.|[^$`\\]){1,500}+) \$\$ (?![$0-9])
    | \\\( (?P<bracketed>(?:\\[^()]|[^$`\\]){1,500}+) \\\)
    | (?<![\\$0-9A-Za-z]) \$ (?![\s,.;:)/])
      (?! [0-9][^$\\]{0,500}?[ (][^\W\d_]{2} | [0-9.,]++[ ][0-9.,]++\$ )   # Prices: $5 (US$), or $5, 6$.
      (?P<tex>(?:\\.|[^$`\\]){1,500}+) (?<!\s) \$ (?![$0-9A-Za-z])
    """,
    re.VERBOSE,
)
_HOST = re.compile(r"(?<![\w-])[\w-]++(?:[.。．][\w-]++)+")
_FUSES = {"![", "^[", "[[", "][", "](", "``", "$$", "=="}
_AUTOLINK = re.compile(r"://|www\.|<", re.IGNORECASE)


class _Kept(NamedTuple):
    """What stays of a span: markup, and plain words on either side of it."""

    before: str = ""
    markup: str = ""
    after: str = ""


def citations_for(links: Mapping[str, str]) -> dict[str, str]:
    """The wikilink to write for each name that may be cited."""
    return {_citation_key(name): wikilink(target, label(name)) for name, target in links.items()}


def safe_spans(text: str, citations: Mapping[str, str], keep: str) -> str:
    """Escape all but the spans that may stay, and the characters in `keep`."""
    written, plain, position = [], [], 0
    for span in _SPAN.finditer(text) if re.search(r"[\[`$\\]", text) else ():
        kept = _kept(span, citations)
        plain += [text[position : span.start()], kept.before]
        position = span.end()
        if kept.markup:
            written += [_words("".join(plain), keep), kept.markup]
            plain = []
        plain.append(kept.after)
    written.append(_words("".join(plain) + text[position:], keep))
    pieces = [piece for piece in written if piece]
    spaced = (p + " " * _would_fuse(p, after) for p, after in zip(pieces, [*pieces[1:], ""], strict=False))
    return "".join(spaced).strip()


def _words(text: str, keep: str = "") -> str:
    return escaped(text.replace("\\$", "$"), keep)


def _would_fuse(piece: str, after: str) -> bool:
    """Neighbours must not make an image, a footnote or another link. Nor may a bare address swallow a backtick."""
    swallows = after.startswith(("`", "$")) and _AUTOLINK.search(piece.rpartition(" ")[2])
    return bool(swallows) or piece[-1] + after[:1] in _FUSES


def _kept(span: re.Match[str], citations: Mapping[str, str]) -> _Kept:
    if span["code"]:
        return _Kept(*code.span(span["code"]))
    if tex := span["tex"] or span["displayed"] or span["bracketed"]:
        formula = maths.inline(tex)
        return _Kept(markup=formula) if formula else _Kept(span[0])
    if span["inside"]:
        link = Wikilink.of(span)
        citation = citations.get(_citation_key(link.target), "")
        return _Kept(markup=citation, after=link.plain.removeprefix(link.target)) if citation else _Kept(link.plain)
    words, address = span["words"].strip(), url(span["address"])
    if not address or not _is_honest(words, address):
        return _Kept(f"{words} ({span['address']})")
    if len(words) < 2 or words.startswith("!"):  # [x] would be a box, and [!x] a callout.
        words = f"{urlsplit(address).hostname} {words}".strip()
    return _Kept(markup=f"[{_words(words)}]({address})")


def _is_honest(words: str, address: str) -> bool:
    """Whether a link's words name no site but the one it leads to."""
    host = f".{urlsplit(address).hostname}"
    named = (name.removeprefix("www.") for name in _HOST.findall(words.lower()) if name[-2:].isalpha())
    return all(host.endswith(f".{name}") for name in named)


def _citation_key(name: str) -> str:
    note, _, part = name.partition("#")
    return f"{folded(note).removesuffix('.md')}#{folded_part(part)}".removesuffix("#")
