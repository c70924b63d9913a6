"""Nothing invented looks sourced: what a model cites is checked, and what fails is marked where it stands.

A quotation is checked only if it is attributed. Scare quotes, wording that the user might use, and code are left alone.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from council_daemon.language import _
from council_daemon.obsidian.markdown.comments import blank, code_blanked
from council_daemon.obsidian.markdown.links import WIKILINK, note_name
from council_daemon.obsidian.markdown.web_links import addresses_in, mentions
from council_daemon.protocol.citations.attributions import Attributions, Quotation
from council_daemon.protocol.citations.quotations import Wording, words
from council_daemon.protocol.citations.web_addresses import page

UNVERIFIED = " (unverified)"


def _mark() -> str:
    return " " + _("(unverified)")


@dataclass(frozen=True)
class Citable:
    """All that a model could honestly cite in a session."""

    texts: Mapping[str, str] = field(default_factory=dict)
    """By the name that it is cited as."""
    opaque: Collection[str] = ()
    """Sources whose text code cannot see, such as images. What is quoted from them is not called false."""
    other_texts: Collection[str] = ()
    """The question, the answers and the members' words, which may be quoted but have no name."""
    addresses: Collection[str] = ()
    """What a search or the user supplied. Addresses in `texts` count too."""

    def named(self, link: str) -> list[str]:
        """The sources that a link's target means: a note is meant by any of its headings, and the other way round."""
        return self._names.get(note_name(link), [])

    def may_hold(self, quote: str, names: Collection[str] | None = None) -> bool:
        """Whether the quotation is in one of these sources or, without names, anywhere. Or could be, unseen."""
        if names is None:
            everything = (*self._wordings.values(), *self._other_wordings)
            return bool(self.opaque) or any(wording.holds(quote) for wording in everything)
        return any(name in self.opaque or self._wordings[name].holds(quote) for name in names)

    def supplied(self, address: str) -> bool:
        return page(address) in self._pages

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in (*self.texts, *self.opaque):
            names.setdefault(note_name(name), []).append(name)
        return names

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return {name: Wording(text) for name, text in self.texts.items()}

    @cached_property
    def _other_wordings(self) -> list[Wording]:
        return [Wording(text) for text in self.other_texts]

    @cached_property
    def _pages(self) -> set[str]:
        marks = (f"`{UNVERIFIED}", f"`{_mark()}")  # An earlier outcome may be a source.
        in_texts = (
            mention.address
            for text in self.texts.values()
            for mention in mentions(text)
            if not text.startswith(marks, mention.end)
        )
        return {page(address) for address in (*self.addresses, *in_texts)}


def marked(text: str, citable: Citable) -> str:
    """The text, with (unverified) after each quotation, source and web address that does not check out.

    Such a source is no longer a link, and such an address becomes code, which cannot be clicked.
    """
    prose = code_blanked(text)
    attributions = Attributions(prose)
    edits: dict[tuple[int, int], str] = {}
    for quotation in attributions.quotations():
        quote = text[quotation.start : quotation.end]
        names = [name for link in quotation.links for name in citable.named(link.target)]
        anywhere = quotation.is_loose or not names
        if words(quote) and not citable.may_hold(quote, None if anywhere else names):
            edits |= _without_credit(text, quotation)

    def mark(position: int) -> str:
        """Words for the user to say or send must stay ready to copy."""
        return "" if attributions.is_quoted(position) else _mark()

    for link in attributions.links:
        if not citable.named(link.target):
            edits[link.start, link.end] = link.plain + mark(link.start)
    for mention in mentions(WIKILINK.sub(blank, prose)):
        if not citable.supplied(mention.address):
            # Words that are themselves an address would be clickable.
            has_words = mention.words and not addresses_in(mention.words)
            said = text[mention.start : mention.end].partition("](")[0].lstrip("![") if has_words else ""
            edits[mention.start, mention.end] = f"{said} `{mention.address}`{mark(mention.start)}".lstrip()
    return _edited(text, edits)


def _without_credit(text: str, quotation: Quotation) -> dict[tuple[int, int], str]:
    """The edits for a quotation that is not in its source. What may be words to say only loses the links after it."""
    start, end = quotation.end, quotation.links[-1].end if quotation.links else quotation.end
    if quotation.may_be_speech:
        return {(start, end + ("(" in text[start:end] and text.startswith(")", end))): ""}
    mark = "" if text.startswith((UNVERIFIED, _mark()), start) else _mark()
    return {(start, start): mark} | {(link.start, link.end): link.plain for link in quotation.links}


def _edited(text: str, edits: Mapping[tuple[int, int], str]) -> str:
    pieces, position = [], 0
    for (start, end), replacement in sorted(edits.items()):
        pieces += [text[position:start], replacement * (start >= position)]
        position = max(position, end)
    return "".join(pieces) + text[position:]
