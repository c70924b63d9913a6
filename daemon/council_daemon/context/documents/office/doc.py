"""Word's files before 2007. office-oxide reads more of them than anydoc does: margins, boxes, and what is hidden."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

import anydoc
import office_oxide

from council_daemon.context.documents import caveats, pages
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.reading import Converted, encrypted
from council_daemon.faults import Fault
from council_daemon.language import _

_WORD_97 = b"\xec\xa5"
_NUMBERED = re.compile(r"^[-#\s]*(\d[\d.]*\)?|\(?\w{1,4}[.)]) +(.+)", re.MULTILINE)


def read(content: bytes) -> Converted:
    try:
        sections = office_oxide.Document.from_bytes(content, "doc").to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        raise encrypted() if "encrypt" in str(error).lower() else error from None
    page = _Page(content)
    body = [page.html(section["elements"]) for section in sections]
    margins = [
        f"<p>{name.rpartition('_')[2].capitalize()}:</p>{page.html(margin['content'])}"
        for section in sections
        for name, margin in section.items()
        if name.endswith(("header", "footer")) and margin
    ]
    converted = pages.read("".join(["<body>", *body, *dict.fromkeys(margins)]).encode(errors="replace"))

    is_word_97 = any(content.startswith(_WORD_97, sector) for sector in range(0, len(content), 64))
    if not is_word_97 and any(letter.isalpha() and not letter.isascii() for letter in converted.text):
        raise Fault(_("It is from Word 95 or earlier, and does not name its encoding."), _("Export it as PDF or text."))
    for words, caveat in (("FORMCHECKBOX FORMDROPDOWN", caveats.formatting), ("EMBED", caveats.pictures)):
        if any(word.encode(encoding) in content for word in words.split() for encoding in ("ascii", "utf-16-le")):
            page.told.append(caveat())
    return replace(converted, caveats=tuple(dict.fromkeys([*converted.caveats, *page.told])))


class _Page:
    """Writes the library's tree as a web page."""

    def __init__(self, content: bytes) -> None:
        self.told: list[str] = []
        self._numbers = defaultdict(list)
        with suppress(anydoc.ConvertError):  # Only anydoc works out the number of a clause, such as 4.2.
            for number, text in _NUMBERED.findall(anydoc.to_markdown_bytes(content, "doc")):
                self._numbers[_opening(text)].append(number)

    def html(self, nodes: list[dict[str, Any]]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: dict[str, Any]) -> str:
        match node:
            case {"type": "text", "text": text}:
                level, struck = node.get("vertical_align"), bool(node.get("strikethrough"))
                return escape(
                    Look(struck=struck, raised=level == "superscript", lowered=level == "subscript").shown(text)
                )
            case {"type": "paragraph" | "heading", "content": runs}:  # A heading is only the library's guess.
                numbers = self._numbers[_opening("".join(run.get("text", "") for run in runs))]
                return f"<p>{escape(numbers.pop(0)) if numbers else ''} {self.html(runs)}</p>"
            case {"type": "line_break"}:
                return "<br>"
            case {"type": "image"}:
                return "<img>"
            case {"marker": "comment"}:
                self.told.append(caveats.comments())
                return ""
            case {"type": "footnote" | "endnote" as kind, "content": blocks}:
                return f"<p>{kind.capitalize()}:</p>{self.html(blocks)}"
            case {"rows": rows}:
                return f"<table>{self.html(rows)}</table>"
            case {"cells": cells}:
                return f"<tr>{self.html(cells)}</tr>"
            case {"col_span": columns, "row_span": rows}:
                return f'<td colspan="{columns}" rowspan="{rows}">{self.html(node.get("content", []))}</td>'
            case {"items": items}:
                entries = (self.html([*item["content"], *filter(None, [item.get("nested")])]) for item in items)
                return f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"
        return f"<div>{self.html(node.get('content') or [])}</div>"


def _opening(text: str) -> str:
    return re.sub(r"[\W_]", "", text)[:40]
