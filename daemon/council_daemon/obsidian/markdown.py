"""The structure of a note's body, as a real parser sees it: a heading or a box inside a fence is neither."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from council_daemon.faults import Fault

_BOX = re.compile(r"\[(.?)\](?:\s+|$)(.*)")
_PLUGIN_ADDITIONS = re.compile(r"[✅❌➕] ?\d{4}-\d\d-\d\d|[\[(]completion::[^\])]{0,40}[\])]|\s\^[A-Za-z0-9-]+\s*$")
_CODE_OR_COMMENT = re.compile(
    r"""
      ^[ ]{0,3} (?P<fence>`{3,}+|~{3,}+) .{1,20000}? ^[ ]{0,3} (?P=fence)
    | (?P<ticks>`++) (?: [^\n]{1,1000}? (?<!`)(?P=ticks)(?!`) )?
    | (?P<comment> %%.*?%% | <!--.*?--> ) | (?P<unclosed> %% | <!-- )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Heading:
    line: int
    level: int
    text: str


@dataclass(frozen=True)
class Box:
    line: int
    ticked: bool
    """Only x and X count. Themes use the other marks for cancelled, unsure and the like."""
    label: str
    """Its first line, without what task plugins add."""


@dataclass(frozen=True)
class Outline:
    lines: list[str]
    headings: list[Heading]
    boxes: list[Box]

    def end_of(self, heading: Heading) -> int:
        """The line after the last of a heading's section."""
        later = (other.line for other in self.headings if other.line > heading.line and other.level <= heading.level)
        return next(later, len(self.lines))


def outline(body: str) -> Outline:
    tokens = parser().parse(body.replace("\u00a0", " "))  # Phone keyboards type these.
    headings, boxes = [], []
    for index, token in enumerate(tokens):
        if token.type != "inline" or token.map is None:
            continue
        opener = tokens[index - 1]
        if opener.type == "heading_open" and opener.level == 0:
            headings.append(Heading(token.map[0], int(opener.tag[1]), token.content))
        elif tokens[index - 2].type == "list_item_open" and (box := _BOX.match(token.content.partition("\n")[0])):
            boxes.append(Box(token.map[0], box[1] in ("x", "X"), _PLUGIN_ADDITIONS.sub("", box[2]).strip()))
    return Outline(body.split("\n"), headings, boxes)


def json_block(text: str) -> str | None:
    """The content of the note's last `json` fence."""
    fences = (token for token in reversed(parser().parse(text)) if token.type == "fence")
    return next((fence.content for fence in fences if fence.info.strip() == "json"), None)


def comparable(text: str) -> str:
    """Text without what a formatter, or a change of letter case, would alter."""
    return " ".join(re.sub(r"[\\*_]", "", text).casefold().split())


def without_comments(text: str) -> str:
    """Code holds no comment."""

    def kept(found: re.Match[str]) -> str:
        if found["unclosed"]:
            raise Fault(
                "A comment in it (%% or <!--) is never closed, and would hide the rest.", "Close it, or remove it."
            )
        return "" if found["comment"] else found[0]

    return _CODE_OR_COMMENT.sub(kept, text)


def without_links(text: str) -> str:
    """Text with each link reduced to the words that Obsidian shows for it."""
    text = re.sub(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]", r"\1", text)
    return re.sub(r"!?\[([^\[\]\n]*+)\]\([^()\n]*+\)", r"\1", text)


@cache
def parser() -> MarkdownIt:
    # HTML blocks are off because a typed <tag> would swallow the box on the next line, which Obsidian still shows.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
