"""Which quotations in a model's text are attributed, and to whom.

Only a claim about a source is attributed: the link follows the quotation at once, or a word such as "says" joins the
two. Scare quotes are not, nor are words for the user to say, whatever links stand near them.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from council_daemon.language.sentences import SENTENCE_END
from council_daemon.obsidian.markdown.links import WIKILINK, Wikilink
from council_daemon.obsidian.markdown.structure import opening_callout
from council_daemon.protocol.citations.quotations import words

_NEAR = 60
"""How many characters may stand between a quotation and the source that it is attributed to."""
_SCARE_QUOTE_WORDS = 3

_PAIRS = {"“": "”", "„": "“”", "«": "»", "»": "«", "‹": "›", "「": "」", "『": "』", "”": "”", "‚": "‘’"}
_QUOTATION = re.compile(
    "|".join(
        [
            *(rf"{start}(?:[^{start}{ends}\n]|\n(?![ \r]*\n))++[{ends}]" for start, ends in _PAIRS.items()),
            r'(?<![A-Za-z0-9])"(?!\s)(?:[^"\n]|\n(?![ \r]*\n))++"',
            r"(?<!\w)['‘](?!\s)(?:[^'‘’\n]|(?<=\w)['’](?=\w))++['’]",
        ]
    )
)
_BLOCK_QUOTE = re.compile(r"(?:^[ \t]*+>.*+\n?)++", re.MULTILINE)
_QUOTED = re.compile(f"{_BLOCK_QUOTE.pattern}|{_QUOTATION.pattern}", re.MULTILINE)

# What may stand between a quotation and a link, or between two links.
_CITED_AS = re.compile(r"(?i)[\s*_,.;:()—–\-。，、（]*+(?:(?:in|from|per|see|source|according to|says)\b[ :]*+)?")
_AND = re.compile(r"(?i)[ ,;、]*+(?:(?:and|or) )?")
_REPORTS = re.compile(
    r"(?i)\b(?:says|said|states?|stated|reads|writes|wrote|notes|calls|puts it|describes|mentions|lists|promises"
    r"|claims|warns|quotes?|according to"
    r"|sagt|steht|heißt es|schreibt|laut|zufolge|dit|indique|précise|stipule|selon|d['’]après|dice|indica|establece"
    r"|según|diz|afirma|segundo|secondo|recita|zegt|staat|volgens|diyor|yazıyor|göre|говорится|сказано|согласно)\b"
    r"|には|によると|によれば|写道|写着|寫道|根据|根據"
)
_LEADS_INTO_SPEECH = re.compile(r"[:：][\s*_]*+$")
_SUGGESTS = re.compile(
    r"(?i)(?:^|[.!?:;,\n]|\b(?:to|so|and|then|just|could|should|can|might|would))[\s*_\-\d]*+"
    r"(?:say|ask|tell|write|reply|answer|send|try|text|email|draft)\b[^.!?,\n\"“”]*+,?[ *_]*+$"
)
_DENIES = re.compile(
    r"(?i)(?:\b(?:not|never|nowhere)|n['’]t) (?:\w+ )?(?:say|state|mention|promise|use)s?(?: the words?)?[ *_]*+$"
)
_USER_SAID = re.compile(
    r"(?i)(?<!if )(?<!had )\b(?:you (?:said|wrote)|your (?:notes?|question|request|answer) (?:says?|said|states?))"
    r"(?: that)?[ ,:*_]*+$"
)


@dataclass(frozen=True)
class Quotation:
    start: int
    end: int
    links: Sequence[Wikilink] = ()
    """Whom it is attributed to. Empty for the user."""
    is_loose: bool = False
    """It only stands near its links, so it may honestly be from elsewhere in the session."""
    may_be_speech: bool = False
    """It is set like words to say, so the link after it may give the reason for saying them, and not their source."""


def _suggests_wording(lead_in: str) -> bool:
    """True for "so tell her", but not for "ask why [[Name]] says"."""
    suggestion = _SUGGESTS.search(lead_in)
    return bool(suggestion and not _REPORTS.search(WIKILINK.sub("", suggestion[0])))


def _sentence_before(text: str) -> str:
    """What there is so far of the sentence that a text ends in."""
    return SENTENCE_END.split(text.rstrip())[-1] if text.strip() else ""


def _leads_into_speech(lead_in: str) -> bool:
    """As in "Sag ihr:", in any language."""
    return bool(_LEADS_INTO_SPEECH.search(lead_in)) and not _REPORTS.search(_sentence_before(lead_in))


class Attributions:
    """A text's links and attributed quotations. Each quotation looks only at what is near it, so time is linear."""

    def __init__(self, prose: str) -> None:
        self._prose = prose
        self.links = [Wikilink.of(found) for found in WIKILINK.finditer(prose)]
        self._starts = [link.start for link in self.links]
        self._quoted = [found.span() for found in _QUOTED.finditer(prose)]

    def quotations(self) -> Iterator[Quotation]:
        position = 0
        for block in _BLOCK_QUOTE.finditer(self._prose):
            yield from self._inline(position, block.start())
            if quotation := self._block(*block.span()):
                yield quotation
            else:  # A draft. Its "you" is whoever it is sent to.
                yield from (inner for inner in self._inline(*block.span()) if inner.links)
            position = block.end()
        yield from self._inline(position, len(self._prose))

    def is_quoted(self, position: int) -> bool:
        """Whether a place is inside quotation marks or a block quote."""
        index = bisect_left(self._quoted, (position + 1, 0)) - 1
        return index >= 0 and position < self._quoted[index][1]

    def _inline(self, start: int, end: int) -> Iterator[Quotation]:
        previous: Quotation | None = None
        taken = start  # Links before here belong to an earlier quotation.
        for found in _QUOTATION.finditer(self._prose, start, end):
            bare = Quotation(*found.span())
            lead_in = self._prose[max(taken, bare.start - 2 * _NEAR) : bare.start]
            if previous and _AND.fullmatch(self._prose, previous.end, bare.start) and not self._cited_after(bare):
                previous = replace(previous, start=bare.start, end=bare.end)
            elif _suggests_wording(lead_in) or _DENIES.search(lead_in):
                previous = None
            else:
                previous = self._cited_after(bare, lead_in) or self._introduced(bare, taken) or self._near_link(bare)
                previous = previous or (bare if _USER_SAID.search(lead_in) else None)
            taken = bare.end
            if previous:
                taken = max([taken, *(link.end for link in previous.links)])
                yield previous

    def _cited_after(self, bare: Quotation, lead_in: str = "") -> Quotation | None:
        """As in: "…" [[Name]]."""
        links = self._links_from(bare.end)
        if not links or not _CITED_AS.fullmatch(gap := self._prose[bare.end : links[0].start]) or "\n\n" in gap:
            return None
        after_a_stop = SENTENCE_END.search(gap) or self._prose[bare.end - 2] in ".!?。"
        opens_a_sentence = after_a_stop and re.match(r" [a-z]|'s|:", self._prose[links[-1].end : links[-1].end + 2])
        is_next_item = re.search(r"\n *[-*] $", gap)
        if opens_a_sentence or is_next_item:
            return None
        may_be_speech = _leads_into_speech(lead_in) or self._prose[bare.start : bare.end - 1].rstrip()[-1] in "?？"
        return replace(bare, links=links, may_be_speech=may_be_speech)

    def _introduced(self, bare: Quotation, earliest: int) -> Quotation | None:
        """As in: [[Name]] says "…"."""
        link = self._link_before(bare.start)
        if not link or not self._speaks(link, bare.start, earliest):
            return None
        return replace(bare, links=[link], is_loose=len(self._prose[link.end : bare.start].split()) > 4)

    def _speaks(self, link: Wikilink, position: int, earliest: int) -> bool:
        """Whether what starts at `position` is given as the words of a link before it.

        In a language whose verbs are not listed, the link opens the sentence, and a colon follows within two words.
        """
        gap = self._prose[link.end : position].rstrip()
        if link.start < earliest or SENTENCE_END.search(gap):
            return False
        before = _sentence_before(self._prose[max(earliest, link.start - _NEAR) : link.start])
        if _REPORTS.search(gap):  # Unless another clause follows, as in "[[Offer]] sagt nichts, also frag:".
            return not re.search(r"[,;]\s*\w.*[:：][*_]*$", gap)
        is_subject = not any(map(str.isalpha, before)) and len(gap.split()) <= 2 and not re.search(r"[,;]", gap[:-1])
        is_introduced = gap.rstrip("*_").endswith((":", "：")) or not gap.strip(" ,*_")
        return bool(is_introduced and (is_subject or (_REPORTS.search(before[-15:]) and len(gap.split()) <= 2)))

    def _near_link(self, bare: Quotation) -> Quotation | None:
        """As in: "…", as you wrote in [[Name]]."""
        links = self._links_from(bare.end)
        if not links or not self._is_long(bare):
            return None
        gap = self._prose[bare.end - 2 : links[0].start]
        is_apart = SENTENCE_END.search(gap[0] + gap[2:]) or _QUOTATION.search(gap[2:])
        return None if is_apart or not _REPORTS.search(gap) else replace(bare, links=links, is_loose=True)

    def _block(self, start: int, end: int) -> Quotation | None:
        """A block quote that ends in its source, is signed with it below, or is introduced by it."""
        text = self._prose[start:end].rstrip()
        if opening_callout(text)[0]:
            return None
        end = start + len(text)
        lead_in = self._prose[max(0, start - 4 * _NEAR) : start].rstrip().rpartition("\n")[2]
        last = self._link_before(end)
        if last and last.start > start and not self._prose[last.end : end].strip(").*_ "):
            while (earlier := self._link_before(last.start)) and _AND.fullmatch(self._prose, earlier.end, last.start):
                last = earlier
            body = self._prose[start : last.start].rstrip(" \t\r\n>—–-(*_").removesuffix("Source:").rstrip(" \r\n>")
            ends_in_inline_quote = body.endswith(('"', "”")) and not body.lstrip(" \t>").startswith(('"', "“"))
            between = self._prose[start + len(body) : last.start]
            if ends_in_inline_quote or not (re.search(r"[\n—–(:-]", between) or body.endswith(tuple('.!?。"”'))):
                return None
            may_be_speech = _leads_into_speech(lead_in) and not re.search(r"[—–:]|--", between)
            return Quotation(start, start + len(body), self._links_from(last.start), may_be_speech=may_be_speech)
        below = self._links_from(end)
        if below and re.fullmatch(r"(?i)\s*+(?:—|–|--|\(|source:) ?", self._prose[end : below[0].start]):
            return Quotation(start, end, below)
        if not lead_in.rstrip("*_").endswith((":", "：", "]]", ",")) or _suggests_wording(lead_in.replace(",", "")):
            return None
        if above := self._link_before(start):
            return Quotation(start, end, [above]) if self._speaks(above, start, start - len(lead_in) - 2) else None
        return Quotation(start, end) if _USER_SAID.search(lead_in) else None

    def _is_long(self, bare: Quotation) -> bool:
        return len(words(self._prose[bare.start : bare.end])) > _SCARE_QUOTE_WORDS

    def _link_before(self, position: int) -> Wikilink | None:
        index = bisect_left(self._starts, position) - 1
        return self.links[index] if index >= 0 and 0 <= position - self.links[index].end <= _NEAR else None

    def _links_from(self, position: int) -> list[Wikilink]:
        """The next link, if it is near, and those listed with it."""
        index = bisect_left(self._starts, position)
        listed: list[Wikilink] = []
        for link in self.links[index : index + 10]:
            if link.start - position > _NEAR or (listed and not _AND.fullmatch(self._prose, position, link.start)):
                break
            listed.append(link)
            position = link.end
        return listed
