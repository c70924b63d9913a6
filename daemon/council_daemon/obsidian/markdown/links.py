"""Links as Obsidian reads them: which ones a text holds, the words that each shows, and the part that it names."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qs, unquote

from council_daemon.obsidian.markdown import structure

WIKILINK = re.compile(r"!?\[\[(?P<inside>[^\[\]\n]++)\]\]")
LINK = re.compile(rf"{WIKILINK.pattern}|!?\[(?P<shown>[^\[\]\n]*+)\]\((?P<address>(?:[^()\n]|\([^()\n]*+\))*+)\)")
"""A link of either kind, wherever it stands."""
TARGET = r"(?<=\[\[)[^\[\]|\n]*+\|"
"""The part of a wikilink that its alias hides, for use in a longer pattern."""
ADDRESS = r"\]\([^\s\[)]*+\)"
"""The same for a Markdown link: all that follows its words."""

_UNLINKABLE = re.compile(r"[#^\[\]|`<\\\x00-\x1f]|%%|::")
_INLINE = re.compile(
    r"""
      (?P<comment> %% | <!-- | --> )
    | \\. | (?P<ticks>`++) (?: .{1,5000}? (?<!`)(?P=ticks)(?!`) )?
    | (?P<embed>!)? (?:
          \[\[ (?!\[) (?P<wiki> (?:[^\[\]\n]|\[[^\[\]\n]{0,200}+\]){1,1000}+ ) \] (?:\]|(?!\(|,[ ]?\[))
        | \[ (?P<words> (?:[^\[\]]|\[[^\[\]]*+\]){0,1000}+ ) \]
          \( [ ]*+ (?P<address> <[^<>\n]{1,1000}+>[^()\n]{0,300}+ | (?:[^()\n]|\([^()\n]{0,200}+\)){1,2000}+ ) \)
      )
    | ^\[ (?!\^) [^\[\]\n]{1,200}+ \]: [ ]*+ (?P<defined> <[^<>\n]{1,1000}+> | [^\s\[]{1,1000}\.\w{1,6} ) (?=[ ]++"|$)
    | <(?P<tag>a|img|iframe|embed|audio|video) \s [^<>]{0,1000}? \b(?:href|src)=
      (?P<quote>["']) (?P<attribute>[^<>\n]{1,1000}?) (?P=quote)
    | \b (?P<bare> [a-z][a-z0-9+.-]{1,30}+:// (?:(?!%%)[^\s<>\[\]`"]){1,2000}+ )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_COMMENT_ENDS = {"%%": "%%", "<!--": "-->"}
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ")
"""macOS puts one in the name of every screenshot."""
_TITLE = re.compile(r"""\s(?:"[^"]*"|'[^']*')\s*$""")
_WEB_OR_DATA = re.compile(r"https?:|//|www\.|data:", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?! )", re.IGNORECASE)
_HEADING_PUNCTUATION = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\_]""")


@dataclass(frozen=True)
class Link:
    target: str
    """Empty for a link within the same note."""
    part: str = ""
    """What follows the first #: headings, or ^ and a block's id."""
    vault: str = ""
    """The vault that an obsidian:// address names."""
    foreign: bool = False
    """The target is an address for another program, such as file: or zotero:."""


@dataclass(frozen=True)
class Wikilink:
    """A wikilink where it stands in a text."""

    start: int
    end: int
    target: str
    """With any heading or block."""
    alias: str

    @classmethod
    def of(cls, found: re.Match[str]) -> Self:
        """From a match of `WIKILINK`."""
        target, _, alias = found["inside"].replace("\\|", "|").partition("|")
        return cls(*found.span(), target.strip(), alias.strip())

    @property
    def plain(self) -> str:
        """All that it says, as words that lead nowhere."""
        is_other = folded(self.alias) not in ("", folded(self.target))
        return f"{self.target} ({self.alias})" if is_other else self.target


def wikilink(target: str, alias: str = "", *, cell: bool = False) -> str:
    """The text of a link. In a table's `cell` the bar must be escaped."""
    bar = "\\|" if cell else "|"
    return f"[[{target}{bar}{alias}]]" if alias else f"[[{target}]]"


def is_linkable(target: str) -> bool:
    """Whether a name can stand in a wikilink without breaking out of it."""
    return not _UNLINKABLE.search(target)


def target_of(value: str) -> str:
    """Where a value leads if it is one wikilink, and otherwise the value itself."""
    found = WIKILINK.fullmatch(value.strip())
    return Wikilink.of(found).target if found else value.strip()


def without_links(text: str) -> str:
    """Text with each link reduced to the words that Obsidian shows for it."""
    return LINK.sub(lambda found: found["inside"].split("|", 1)[-1] if found["inside"] else found["shown"], text)


def find(text: str) -> list[Link]:
    """Links and embeds, in order and once each. Web addresses are not among them. Code and comments hold none."""
    return list(dict.fromkeys(link for link, _ in _occurrences(text)))


def embeds(text: str) -> list[Link]:
    """Those whose target Obsidian shows in place."""
    return list(dict.fromkeys(link for link, is_embed in _occurrences(text) if is_embed))


def excerpt(body: str, part: str) -> str | None:
    """The section or block that `part` names, if the note has it."""
    return _block(body, part[1:]) if part.startswith("^") else _section(body, part.split("#"))


def folded(name: str) -> str:
    """A name without what Obsidian ignores: case, the kind of space, and how accents are encoded."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).translate(_PLAIN_SPACES).lower()


def folded_part(part: str) -> str:
    """The same for the headings or the block after a link's #. In a heading, punctuation is ignored too."""
    return folded(part) if part.startswith("^") else "#".join(map(_heading_key, part.split("#")))


def note_name(target: str) -> str:
    """What all links to one note have in common: its folded name, without folder, ending or heading."""
    return folded(target.partition("#")[0].rpartition("/")[2].strip()).removesuffix(".md")


def _occurrences(text: str) -> Iterator[tuple[Link, bool]]:
    """Each link, with whether it is an embed."""
    if "[" not in text and "<" not in text and "://" not in text:
        return
    comment_end = ""
    for token in structure.parser().parse(text):
        for match in _INLINE.finditer(token.content if token.type == "inline" else ""):
            if comment_end:
                comment_end = "" if match["comment"] == comment_end else comment_end
            elif match["comment"]:
                end = _COMMENT_ENDS.get(match["comment"], "")
                comment_end = end if end in text else ""
            else:
                yield from _occurrences(match["words"]) if "](" in (match["words"] or "") else ()
                if (link := _link(match)) and (link.target or link.part):
                    yield link, bool(match["embed"]) or (match["tag"] or "a").lower() != "a"


def _link(match: re.Match[str]) -> Link | None:
    if match["wiki"]:
        target = match["wiki"].replace("\\|", "|").partition("|")[0].strip()
        return _from_address(target) if "://" in target else _from_name(target)
    if match["bare"]:
        return _from_address(_without_closing_punctuation(match["bare"]))
    address = match["address"] or match["defined"] or match["attribute"]
    return _from_address(_TITLE.sub("", address).strip().strip("<>")) if address else None


def _without_closing_punctuation(address: str) -> str:
    """Obsidian leaves the brackets of a file's name unescaped, so one that was opened in the address stays."""
    address = address.rstrip(".,;:!?'*")
    return (
        address[:-1].rstrip(".,;:!?'*")
        if address.endswith(")") and address.count(")") > address.count("(")
        else address
    )


def _from_address(address: str) -> Link | None:
    if _WEB_OR_DATA.match(address):
        return None
    if not _SCHEME.match(address):
        target, _, part = map(unquote, address.partition("#"))
        return Link(target.strip(), part.strip("# "))
    if address.lower().startswith("obsidian://"):
        query = parse_qs(address.partition("?")[2].replace("+", "%2B"))
        if re.match(r"obsidian://(open|adv-uri|advanced-uri)/?\?", address, re.IGNORECASE):
            for file in query.get("file") or query.get("filepath") or ():
                return _from_name(file, query.get("vault", [""])[0])
        if short := re.fullmatch(r"obsidian://vault/([^/]+)/(.+)", address, re.IGNORECASE):
            return _from_name(unquote(short[2]), unquote(short[1]))
    return Link(address, foreign=True)


def _from_name(name: str, vault: str = "") -> Link:
    target, _, part = name.partition("#")
    return Link(target.strip(), part.strip("# "), vault)


def _section(body: str, names: list[str]) -> str | None:
    outline = structure.outline(body)
    start, end = -1, len(outline.lines)
    for name in filter(None, map(_heading_key, names)):
        inside = (heading for heading in outline.headings if start < heading.line < end)
        heading = next((heading for heading in inside if _heading_key(heading.text) == name), None)
        if heading is None:
            return None
        start, end = heading.line, outline.end_of(heading)
    return "\n".join(outline.lines[start:end]).strip() if start >= 0 else None


def _heading_key(text: str) -> str:
    return " ".join(_HEADING_PUNCTUATION.sub(" ", folded(text)).split())


def _block(body: str, block_id: str) -> str | None:
    marker = re.compile(rf"(?:^|\s|(?<=[\])]))\^{re.escape(block_id)}$", re.IGNORECASE)
    tokens = structure.parser().parse(body)
    for index, token in enumerate(tokens):
        if token.type != "inline" or not (found := marker.search(token.content)):
            continue
        blocks = [before.map for before in tokens[:index] if before.map and before.level == 0]
        if found.start() == 0:  # An id on a line of its own names the table, list or quotation above it.
            lines = blocks[-2:][0]
        elif tokens[index - 2].type == "list_item_open":
            lines = tokens[index - 2].map or blocks[-1]
        else:
            lines = blocks[-1]
        return "\n".join(body.split("\n")[lines[0] : lines[1]]).strip()
    return None
