"""Links as Obsidian reads them: which ones a text holds, the file each leads to, and the part of a note it names."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from council_daemon.obsidian import markdown

_INLINE = re.compile(
    r"""
      (?P<comment>%%)
    | \\. | <!--(?:(?!<!--).)*?-->
    | (?P<ticks>`++) (?: .{1,5000}? (?<!`)(?P=ticks)(?!`) )?
    | \[\[ (?P<wiki>[^\[\]\n]{1,1000}+) \]\]
    | \[ (?:[^\[\]]|\[[^\[\]]*+\]){0,1000}+ \]\( [ ]*+
        (?: <(?P<spaced>[^<>\n]{1,1000}+)> | (?P<bare>(?:[^\s()]|\([^\s()]{0,200}+\)){1,2000}+) )
        (?:[ ]++"[^"\n]{0,300}+")? [ ]*+ \)
    """,
    re.VERBOSE | re.DOTALL,
)
_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:(?! )|//|www\.", re.IGNORECASE)
_HEADING_PUNCTUATION = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\_]""")


@dataclass(frozen=True)
class Link:
    target: str
    """Empty for a link within the same note."""
    part: str = ""
    """What follows the first #: headings, or ^ and a block's id."""


def find(text: str) -> list[Link]:
    """Links and embeds that point into the vault, in order and once each. Code and comments hold none."""
    if "[[" not in text and "](" not in text:
        return []
    found, in_comment = [], False
    for token in markdown.parser().parse(text):
        for match in _INLINE.finditer(token.content if token.type == "inline" else ""):
            if match["comment"]:
                in_comment = not in_comment
            elif not in_comment and (link := _link(match)):
                found.append(link)
    return list(dict.fromkeys(found))


def resolve(root: Path, links: Sequence[Link], origin: str) -> dict[Link, str]:
    """The vault path of each link that leads to a file, from one walk. `origin` is the note that holds the links."""
    wanted = {folded(posixpath.basename(link.target)) + end for link in links if link.target for end in ("", ".md")}
    paths_by_name = _walk(root, wanted) if wanted else {}
    resolved = {link: _best(link.target, origin, paths_by_name) if link.target else origin for link in links}
    return {link: path for link, path in resolved.items() if path}


def excerpt(body: str, part: str) -> str | None:
    """The section or block that `part` names, if the note has it."""
    return _block(body, part[1:]) if part.startswith("^") else _section(body, part.split("#"))


def folded(name: str) -> str:
    """A name without what Obsidian ignores when it compares two: letter case, and how accents are encoded."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def _link(match: re.Match[str]) -> Link | None:
    if match["wiki"]:
        target, _, part = match["wiki"].replace("\\|", "|").partition("|")[0].partition("#")
    elif (address := match["spaced"] or match["bare"]) and not _EXTERNAL.match(address):
        target, _, part = map(unquote, address.partition("#"))
    else:
        return None
    target, part = target.strip(), part.strip("# ")
    return Link(target, part) if (target or part) and "://" not in target else None


def _walk(root: Path, wanted: set[str]) -> dict[str, list[str]]:
    paths_by_name = defaultdict(list)
    folders = [""]
    while folders:
        folder = folders.pop()
        for entry in _visible(f"{root}/{folder}"):
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}{entry.name}/")
            elif (name := folded(entry.name)) in wanted:
                paths_by_name[name].append(folder + entry.name)
    return paths_by_name


def _visible(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from (entry for entry in entries if entry.name[0] != ".")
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
    marker = re.compile(rf"(?:^|\s)\^{re.escape(block_id)}$", re.IGNORECASE)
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
