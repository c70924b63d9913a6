"""Links as Obsidian reads them: which ones a text holds, the file each leads to, and the part of a note it names."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import parse_qs, unquote

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.obsidian import markdown, notes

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


def find(text: str) -> list[Link]:
    """Links and embeds, in order and once each. Web addresses are not among them. Code and comments hold none."""
    return list(dict.fromkeys(link for link, _ in _occurrences(text)))


def embeds(text: str) -> list[Link]:
    """Those whose target Obsidian shows in place."""
    return list(dict.fromkeys(link for link, is_embed in _occurrences(text) if is_embed))


class Files:
    """The files of a vault by name and by alias. Each list is made when it is first needed, and not refreshed."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def path_of(self, link: Link, origin: str) -> str | None:
        """The vault path that a link leads to. `origin` is the note that holds it."""
        if link.foreign or self.is_in_another_vault(link):
            return None
        return _best(link.target, origin, self._by_name) if link.target else origin

    def is_in_another_vault(self, link: Link) -> bool:
        return folded(link.vault) not in ("", folded(self._root.name))

    def with_alias(self, alias: str) -> list[str]:
        return self._by_alias.get(folded(alias), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths_by_name = defaultdict(list)
        folders = [""]
        while folders:
            folder = folders.pop()
            for entry in _visible(f"{self._root}/{folder}"):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                else:
                    name = placeholders.real_name(entry.name)
                    paths_by_name[folded(name)].append(folder + name)
        return paths_by_name

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        paths_by_alias = defaultdict(list)
        for path in (path for name, paths in self._by_name.items() if name.endswith(".md") for path in paths):
            for alias in _aliases(self._root / path):
                paths_by_alias[alias].append(path)
        return paths_by_alias


def resolve(root: Path, links: Sequence[Link], origin: str) -> dict[Link, str]:
    """The vault path of each link that leads to a file by its name, from one walk."""
    files = Files(root)
    return {link: path for link in links if (path := files.path_of(link, origin))}


def excerpt(body: str, part: str) -> str | None:
    """The section or block that `part` names, if the note has it."""
    return _block(body, part[1:]) if part.startswith("^") else _section(body, part.split("#"))


def folded(name: str) -> str:
    """A name without what Obsidian ignores when it compares two: letter case, and how accents are encoded."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def _occurrences(text: str) -> Iterator[tuple[Link, bool]]:
    """Each link, with whether it is an embed."""
    if "[" not in text and "<" not in text and "://" not in text:
        return
    comment_end = ""
    for token in markdown.parser().parse(text):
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


def _aliases(file: Path) -> set[str]:
    try:
        if not file.is_file():
            return set()
        with file.open("rb") as opened:
            head = opened.read(notes.MAX_PROPERTY_BYTES)
        if b"alias" not in head.lower():
            return set()
        note = notes.parse(head.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
    except (OSError, Fault):
        return set()
    aliases = note.values("aliases") + note.values("alias")
    return {folded(alias.strip()) for value in aliases for alias in (value, *value.split(","))}


def _visible(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from (entry for entry in entries if not placeholders.real_name(entry.name).startswith("."))
    except OSError:  # A link into a folder that cannot be listed is reported as leading nowhere.
        return


def _best(target: str, origin: str, paths_by_name: dict[str, list[str]]) -> str | None:
    """The exact path first; then the shortest that ends that way, below the linking note's folder before elsewhere."""
    if "." not in posixpath.basename(target) or folded(posixpath.basename(target)) not in paths_by_name:
        target += ".md"
    here = posixpath.dirname(origin)
    anchored = target.startswith(("/", "./", "../"))
    if target.startswith(("./", "../")):
        target = posixpath.normpath(posixpath.join(here, target))
    target = target.lstrip("/")
    key = folded(target)

    def distance(path: str) -> tuple[bool, bool, int, bool, str]:
        return folded(path) != key, not path.startswith(f"{here}/"), len(path), not path.endswith(target), path

    candidates = paths_by_name.get(posixpath.basename(key), [])
    fitting = (
        path for path in candidates if folded(path) == key or (not anchored and folded(path).endswith(f"/{key}"))
    )
    return min(fitting, key=distance, default=None)


def _section(body: str, names: list[str]) -> str | None:
    outline = markdown.outline(body)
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
    tokens = markdown.parser().parse(body)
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
