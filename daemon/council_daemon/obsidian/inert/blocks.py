"""What may stay of untrusted text, line by line: paragraphs, lists, quotations, tables, code and formulas.

It works from a list of what may stay instead of parsing and printing Markdown again: Obsidian's dialect is no parser's,
and parsers drop deeply nested text and slow down on hostile input.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from council_daemon.obsidian.inert import code, maths
from council_daemon.obsidian.inert.escapes import escaped, flat, without_opener
from council_daemon.obsidian.inert.spans import safe_spans
from council_daemon.obsidian.markdown.links import WIKILINK

_MAX_LIST_DEPTH = 6
_MAX_FORMULA_LINES = 30
_CODE_INDENT = 4

_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*)")
_RULE = re.compile(r"[-=*_|: ]{3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)[ :|]*+-[ :|-]*+")
_CELL = re.compile(rf"\|(?P<cell>(?:{WIKILINK.pattern}|`[^`]{{1,300}}+`|\\\||[^|])*+)")
_HEADING = re.compile(r"#{1,6} (.+)")
_ITEM = re.compile(r"([-+*]|[0-9]{1,9}[.)]) (.+)")
_QUOTE = re.compile(r" *+>(?: |$)")
_FORMULA_ENDS = {"$$": "$$", "\\[": "\\]"}


def safe_lines(lines: Iterable[str], citations: Mapping[str, str], *, is_quoted: bool = False) -> Iterator[str]:
    items: list[tuple[int, str]] = []  # For each open list item: its indent as given, and the margin of its content.
    unread = deque(lines)
    previous = ""
    while unread:
        raw = unread.popleft()
        content, indent = flat(raw), _indent(raw)
        is_set_off, previous = not previous or previous.endswith(":"), content
        if not content:
            yield ""
            continue
        depth = len(items)
        while items and items[-1][0] >= indent:
            items.pop()
        margin = items[-1][1] if items else ""
        item = _ITEM.fullmatch(content)
        code_indent = _CODE_INDENT + (items[-1][0] + 2 if items else 0)

        if whole := _code_or_formula(content, unread):
            yield from _set_off(whole, margin)
        elif is_set_off and indent >= code_indent and not item:
            yield from _set_off(code.fenced([raw, *_indented(unread, code_indent)]), margin)
        elif _RULE.fullmatch(content):
            yield ""
        elif "|" in content and not _QUOTE.match(content) and unread and _TABLE_RULE.fullmatch(flat(unread[0])):
            items = []
            yield from _set_off(_table(content, unread, citations), "")
        elif heading := _HEADING.fullmatch(content):
            items = []
            words = safe_spans(re.sub(r" #++$", "", heading[1]).replace("**", "").strip("*_ "), citations, keep="")
            yield from ("", f"**{words}**" if words else "", "")
        elif _QUOTE.match(raw) and not is_quoted:
            yield from [""] * (len(items) < depth)
            yield from (f"{margin}> {line}".rstrip() for line in _quotation(raw, unread, citations))
        elif item and len(items) < _MAX_LIST_DEPTH:
            if len(items) == depth and item[1][:-1] not in ("", "1"):
                yield ""  # Only a list that starts at 1 may interrupt a paragraph.
            prefix = f"{margin}{item[1]} "
            items.append((indent, " " * len(prefix)))
            whole = _code_or_formula(item[2], unread)
            yield prefix + ("…" if whole else _paragraph_line(item[2], citations) or "…")
            yield from _set_off(whole, items[-1][1])
        else:
            yield from [""] * (len(items) < depth)  # Or it would run on in the item above.
            yield (margin + _paragraph_line(content, citations)).rstrip()


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _paragraph_line(text: str, citations: Mapping[str, str]) -> str:
    return without_opener(safe_spans(text, citations, keep="*_"))


def _set_off(lines: list[str], margin: str) -> list[str]:
    return ["", *(line and margin + line for line in lines), ""] if lines else []


def _indented(unread: deque[str], least: int) -> Iterator[str]:
    while unread and (not unread[0].strip() or _indent(unread[0]) >= least):
        yield unread.popleft()


def _quotation(first: str, unread: deque[str], citations: Mapping[str, str]) -> list[str]:
    lines = [first]
    while unread and _QUOTE.match(unread[0]):
        lines.append(unread.popleft())
    inner = (line.lstrip(" ")[2:] for line in lines)
    return "\n".join(safe_lines(inner, citations, is_quoted=True)).strip("\n").split("\n")


def _code_or_formula(first: str, unread: deque[str]) -> list[str]:
    """The fenced block or displayed formula that this line opens, taken from `unread`. Nothing if it opens neither."""
    if opener := _FENCE.fullmatch(first):
        lines = []
        while unread and not _closes(line := unread.popleft(), opener[1]):
            lines.append(line)
        language, _, title = opener[2].strip().partition(" ")
        if language and not code.is_language(language):
            language, title = "text", opener[2].strip()
        return [without_opener(escaped(title.strip())), *code.fenced(lines, language)]
    if end := _FORMULA_ENDS.get(first[:2]):
        lines = [first[2:]]
        following = map(flat, islice(unread, _MAX_FORMULA_LINES))
        while end not in lines[-1] and (line := next(following, "")):
            lines.append(line)
        tex = [*lines[:-1], lines[-1].removesuffix(end)]
        is_escaped_bracket = end != "$$" and not re.search(r"[\\=^]", "".join(tex))
        if lines[-1].endswith(end) and not is_escaped_bracket and (formula := maths.display(tex)):
            for _ in lines[1:]:
                unread.popleft()
            return formula
    return []


def _closes(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def _table(first: str, unread: deque[str], citations: Mapping[str, str]) -> list[str]:
    """The header is made as wide as the widest row, whose last cells would otherwise not be shown."""

    def cell(text: str) -> str:
        written = _paragraph_line(text.strip().replace("\\|", "|"), citations)
        return re.sub(r"(?<!\\)\|", r"\\|", written)  # The bar in a citation or in code.

    def cells(row: str) -> list[str]:
        inner = re.sub(r"(?<=[^\\])\|$", "", row).removeprefix("|")
        return [cell(found["cell"]) for found in _CELL.finditer(f"|{inner}")]

    unread.popleft()
    header, body = cells(first), []
    while unread and (unread[0].lstrip().startswith("|") if first.startswith("|") else "|" in unread[0]):
        body.append(cells(flat(unread.popleft())))
    width = max(map(len, (header, *body)))
    return [f"| {' | '.join(row)} |" for row in (header + [""] * (width - len(header)), ["---"] * width, *body)]
