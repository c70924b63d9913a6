"""The structure of a note's body, as a parser sees it: a heading or a box inside a fence or a comment is neither."""

import re
from dataclasses import dataclass
from functools import cache
from textwrap import dedent

from markdown_it import MarkdownIt

from council_daemon.faults import Fault
from council_daemon.obsidian.task_plugins import without_stamps

_BOX = re.compile(r"\[(.?)\](?:\s+|$)(.*)", re.DOTALL)
_CODE_OR_COMMENT = re.compile(
    r"""
      ^[ ]{0,3} (?P<fence>`{3,}+|~{3,}+) .{1,20000}? ^[ ]{0,3} (?P=fence)
    # A fence in a callout or a list:
    | ^(?P<margin>[ >]++) (?P<inner>`{3,}+) [^`\n]*+ (?:\n(?>(?P=margin)[^\n]*+|[ >]*+)){0,2000}?
      \n(?P=margin)(?P=inner)
    | (?P<ticks>`++) (?: [^\n]{1,1000}? (?<!`)(?P=ticks)(?!`) )?
    | (?P<comment> %%.*?%% | <!--.*?--> )
    | (?P<unclosed> (?P<endless> (?<![^\n]) (?:%%|<!--) .* ) | %% | <!-- )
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
    mark: str = " "
    paragraph: str = ""
    """The label and the lines that run on from it, over which a formatter may have wrapped it."""
    text: str = ""
    """The paragraph and what is indented under it, except other boxes: each answers for itself."""
    lines: range = range(0)
    """Where the paragraph stands."""


@dataclass(frozen=True)
class Outline:
    lines: list[str]
    headings: list[Heading]
    boxes: list[Box]
    shown: list[str]
    """The same lines without their comments."""

    def end_of(self, heading: Heading) -> int:
        """The line after the last of a heading's section."""
        later = (other.line for other in self.headings if other.line > heading.line and other.level <= heading.level)
        return next(later, len(self.lines))


def outline(body: str) -> Outline:
    shown = _CODE_OR_COMMENT.sub(_shown, body)
    tokens = parser().parse(shown.replace("\u00a0", " "))  # Phone keyboards type these.
    headings, tasks = [], []
    for index, token in enumerate(tokens):
        if token.type != "inline" or token.map is None:
            continue
        opener, item = tokens[index - 1], tokens[index - 2]
        if opener.type == "heading_open" and opener.level == 0:
            headings.append(Heading(token.map[0], int(opener.tag[1]), token.content))
        elif item.type == "list_item_open" and item.map and (box := _BOX.match(token.content)):
            tasks.append((box, range(*token.map), item.map[1]))
    lines, taken, boxes = shown.split("\n"), set[int](), []
    for box, paragraph, end in reversed(tasks):  # Inner boxes first, so that an outer one gets what they leave.
        under = [lines[number] for number in range(paragraph.stop, end) if number not in taken]
        taken.update(number for number in range(paragraph.start, end) if lines[number].strip())
        boxes.append(_box(box[1], box[2], paragraph, under, quotes=lines[paragraph.start].partition("[")[0].count(">")))
    return Outline(body.split("\n"), headings, boxes[::-1], lines)


def _box(mark: str, words: str, lines: range, under: list[str], quotes: int) -> Box:
    paragraph = "\n".join(filter(None, map(str.strip, without_stamps(words).split("\n"))))
    rest = dedent("\n".join(re.sub(rf"^(?: *>){{0,{quotes}}}", "", line).rstrip() for line in under))
    text = f"{paragraph}\n{rest}".strip()
    return Box(lines.start, mark in ("x", "X"), paragraph.partition("\n")[0], mark, paragraph, text, lines)


def _shown(found: re.Match[str]) -> str:
    """Of a comment only the line ends remain."""
    return "\n" * found[0].count("\n") if found["comment"] or found["endless"] else found[0]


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

    return _CODE_OR_COMMENT.sub(kept, text) if "%%" in text or "<!--" in text else text


def without_links(text: str) -> str:
    """Text with each link reduced to the words that Obsidian shows for it."""
    text = re.sub(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]", r"\1", text)
    return re.sub(r"!?\[([^\[\]\n]*+)\]\([^()\n]*+\)", r"\1", text)


@cache
def parser() -> MarkdownIt:
    # HTML blocks are off because a typed <tag> would swallow the box on the next line, which Obsidian still shows.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
