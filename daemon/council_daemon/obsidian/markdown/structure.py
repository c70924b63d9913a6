"""The structure of a note's body, as a parser sees it: a heading or a box inside a fence or a comment is neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from textwrap import dedent
from typing import TYPE_CHECKING

from council_daemon.obsidian.line_ends import with_plain_line_ends
from council_daemon.obsidian.markdown.comments import comments_blanked
from council_daemon.obsidian.markdown.task_plugins import without_stamps

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BOX = re.compile(r"\[(.?)\](?:\s+|$)(.*)", re.DOTALL)
_TICKED = re.compile(r"^([ \t]*+)(?:[-+*]|\d+[.)]) +\[[^ \]]\](?: .*)?$(?:\n\1[ \t].*)*\n?", re.MULTILINE)
_JSON_FENCE = re.compile(r"^(?:> ?)*+```+json\s*?$", re.MULTILINE)
_CALLOUT = re.compile(r"[\s>]*+\[!(?P<kind>[^\]\n]*+)\].*(?:\n>.*)*")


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
    mark: str
    paragraph: str
    """The label and the lines that run on from it, over which a formatter may have wrapped it."""
    text: str
    """The paragraph and what is indented under it, except other boxes: each answers for itself."""
    lines: range
    """Where the paragraph stands."""


@dataclass(frozen=True)
class Outline:
    lines: Sequence[str]
    headings: Sequence[Heading]
    boxes: Sequence[Box]
    shown: Sequence[str]
    """The same lines without their comments."""

    def end_of(self, heading: Heading) -> int:
        """The line after the last of a heading's section."""
        later = (other.line for other in self.headings if other.line > heading.line and other.level <= heading.level)
        return next(later, len(self.lines))


@lru_cache(maxsize=16)  # Each look at a session reads all of its controls, and at most one has changed.
def outline(body: str) -> Outline:
    body = with_plain_line_ends(body)  # So that our line numbers are the parser's.
    shown = comments_blanked(body)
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


def without_ticked(text: str) -> str:
    """Text less each box that holds any mark, and what is indented under it. It is quick on megabytes."""
    return _TICKED.sub("", text)


def opening_callout(text: str) -> tuple[str, str]:
    """The kind of the callout that a text opens with, or nothing, and the text after it."""
    callout = _CALLOUT.match(text)
    return (callout["kind"].lower(), text[callout.end() :]) if callout else ("", text)


def json_block(text: str) -> str | None:
    """The content of the note's last `json` fence. The prose above it may be a whole session's, and is not parsed."""
    start = max((opening.start() for opening in _JSON_FENCE.finditer(text)), default=0)
    fences = (token for token in reversed(parser().parse(text[start:])) if token.type == "fence")
    return next((fence.content for fence in fences if fence.info.strip() == "json"), None)


def comparable(text: str) -> str:
    """Text without what a formatter, or a change of letter case, would alter."""
    return " ".join(re.sub(r"[\\*_]", "", text).casefold().split())


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Here, because `list` and `--help` parse nothing.

    # HTML blocks are off because a typed <tag> would swallow the box on the next line, which Obsidian still shows.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
