"""Text from a model, the web or the user stays text, in Obsidian and in its plugins.

Each function is for one kind of place. Whatever could act there is escaped and the rest is left alone, so prose still
reads well in source mode.

Plugins also look inside code, and MathJax can do more than typeset, so these change:

- `<%` becomes `< %` anywhere. `::` becomes `: :` in prose, and in code where it could be a Dataview field.
- Inline code that starts with `=` or `$=` has that sign put before it. A block that does gets a first line, `(code)`.
- A fence in a language that is not known to be only highlighted, such as `dataviewjs` or `mermaid`, becomes a `text`
  fence with the language named above it. Indented code becomes a fence.
- LaTeX's round and square brackets become `$` and `$$`. A formula with a command that is not known to only typeset
  becomes plain text. Prices such as "$5 and $10" stay prices.
"""

import re
import unicodedata
from collections.abc import Mapping
from types import MappingProxyType

from council_daemon.obsidian.inert import code
from council_daemon.obsidian.inert.blocks import safe_lines
from council_daemon.obsidian.inert.escapes import (
    HIDDEN,
    defused,
    escaped,
    flat,
    label,
    terminal,
    url,
    visible,
    with_lone_price,
    without_opener,
)
from council_daemon.obsidian.inert.spans import citations_for, safe_spans
from council_daemon.obsidian.markdown.links import folded

__all__ = ["block", "json_block", "label", "line", "phrase", "tag", "terminal", "url", "value"]

_MAX_TAG_LENGTH = 60

_PROPERTY_SYNTAX = re.compile(r"\[(?=\[)|\](?=[\](])|<(?=[A-Za-z/!?<])|%(?=%)|&(?=#|lt|LT)|^https?:", re.IGNORECASE)
_JSON_PART = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\[(?=\[)')
_JSON_SYNTAX = re.compile(rf"[<>`%$&#^\[\]{HIDDEN}:=~](?:(?<![:=~])|(?<=[:=~]{{2}})|(?<=(?i:obsidian):))")


def line(text: str) -> str:
    """One line that is safe anywhere: at a line's start, in a list item, heading, table cell or bold text."""
    return with_lone_price(without_opener(escaped(flat(text))))


def phrase(text: str, links: Mapping[str, str] = MappingProxyType({})) -> str:
    """One line to follow a bullet or a label, which keeps its code, formulas and links. It is not for a table cell."""
    return with_lone_price(without_opener(safe_spans(code.defused(flat(text)), citations_for(links), keep="")))


def block(text: str, links: Mapping[str, str] = MappingProxyType({})) -> str:
    """Paragraphs that keep their emphasis, lists, tables, quotations, code, formulas and honest web links.

    It must be put at the start of a line, with the same margin before each of its lines. Headings become bold.
    `links` maps the names that may be cited as `[[name]]` to their targets. Other wikilinks become plain text.
    """
    lines = safe_lines(code.defused(visible(text)).split("\n"), citations_for(links))
    return with_lone_price(re.sub(r"\n\n\n+", "\n\n", "\n".join(lines)).strip("\n"))


def value(text: str) -> str:
    """A property's value, before YAML quoting. Nothing is escaped there, but plugins render it as Markdown."""
    return _PROPERTY_SYNTAX.sub(r"\g<0> ", defused(flat(text).replace("`", "'"))).rstrip()


def tag(text: str) -> str:
    """A legal tag without its #, or nothing if the text has no letter."""
    kept = "".join(c if c == "/" or unicodedata.category(c)[0] in "LMN" else " " for c in folded(text))
    name = "/".join("-".join(part.split()) for part in kept.split("/") if part.strip())[:_MAX_TAG_LENGTH].strip("/-")
    return name if any(c.isalpha() for c in name) else ""


def json_block(json_text: str) -> str:
    """The same JSON, with nothing in it that could close its fence or wake a plugin."""

    def inert_part(part: re.Match[str]) -> str:
        return "[ " if part[0] == "[" else _JSON_SYNTAX.sub(lambda match: f"\\u{ord(match[0]):04x}", part[0])

    return _JSON_PART.sub(inert_part, json_text)
