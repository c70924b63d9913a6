"""Reading a note as people really save it: its properties as plain text, and its body."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from council_daemon import placeholders
from council_daemon.faults import Fault, Waiting, cannot_open
from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.obsidian.markdown.task_plugins import inline_values

MAX_NOTE_BYTES = 1024 * 1024
MAX_PROPERTY_BYTES = 64 * 1024
MAX_NESTING = 8

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Every scalar stays text: `no` and `12:30` are not converted.
_GUARDS = {"private": ("true", "yes"), "web": ("false", "no", "never"), "provider": ("local",), "council": ("never",)}
_CONFLICT_COPY = re.compile(r"conflicted copy|\.sync-conflict-", re.IGNORECASE)
_CONFLICT_MARKER = re.compile(r"^<{7}( |$).*?^>{7}( |$)", re.MULTILINE | re.DOTALL)


class Unreadable(Fault):
    """A note is there, but cannot be understood."""


@dataclass(frozen=True)
class Note:
    properties: Mapping[str, Any]
    """Names are in lower case, with underscores. Values are text, or lists and maps of text."""
    body: str

    def values(self, name: str) -> list[str]:
        """A property as a list, whether it was typed as one or not. Empty values are left out."""
        return [text for text in _flattened(self.properties.get(name, "")) if text.lower() not in ("", "null", "~")]

    def text(self, name: str) -> str:
        """A property as one value. Obsidian turns it into a one-item list if the name is a list elsewhere."""
        return ", ".join(self.values(name))

    @property
    def type(self) -> str:
        return self.text("type").lower()


def read_text(path: Path, limit: int = MAX_NOTE_BYTES) -> str:
    """A note's text, without a byte-order mark and with plain newlines. A missing note raises FileNotFoundError."""
    try:
        if (size := path.stat().st_size) > limit:
            raise Unreadable(
                _(
                    "It is %(size)s MB, and the limit is %(limit)s MB.",
                    size=number(size / 2**20, 1),
                    limit=number(limit / 2**20),
                ),
                _("Shorten it, or move the long part to another note."),
            )
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(_("It is not saved as UTF-8."), _("Save it again with the UTF-8 encoding.")) from None
    except OSError as error:
        placeholders.require(path)
        if isinstance(error, PermissionError | IsADirectoryError):
            fault = cannot_open(error)
            raise Unreadable(fault.cause, fault.remedy) from None
        raise


def read(path: Path, limit: int = MAX_NOTE_BYTES) -> Note:
    return parse(read_text(path, limit))


def read_or_blank(path: Path) -> Note:
    """A note that is missing, or cannot be read for any reason, has no properties and no body."""
    try:
        return read(path)
    except (OSError, Unreadable, Waiting):
        return Note({}, "")


def read_body(path: Path) -> str:
    """The text below the properties of a note that the user writes in. A missing note has none. Its fault names it."""
    try:
        text = read_text(path)
        refuse_conflict_markers(text)
        return split(text)[1]
    except FileNotFoundError:
        return ""
    except Unreadable as fault:
        raise cannot_read(path.name, fault) from None


def cannot_read(name: str, fault: Fault) -> Unreadable:
    """The same fault, for a reader who must be told which note it is about."""
    return Unreadable(_("%(name)s cannot be read. %(cause)s", name=name, cause=fault.cause), fault.remedy)


def parse(text: str) -> Note:
    """A field in the body that keeps something back, such as `private:: true`, counts as a property, and wins."""
    header, body = split(text)
    guards = {name: words[0] for name, words in _GUARDS.items() if inline_values(body, name).intersection(words)}
    return Note({**_properties(header), **guards}, body)


def split(text: str) -> tuple[str, str]:
    """The text of the properties, unparsed, and the body."""
    handler = YAMLHandler()
    if not handler.detect(text.lstrip()):
        return "", text
    try:
        header, body = handler.split(text.lstrip())
    except ValueError:
        raise Unreadable(_("Its properties are never closed."), _("Put a line with --- after the last one.")) from None
    return header, body


def is_conflict_copy(path: Path) -> bool:
    return bool(_CONFLICT_COPY.search(path.name))


def refuse_conflict_markers(text: str) -> None:
    first = f"\n{text}".find("\n<<<<<<<")  # The first that opens a line.
    if first >= 0 and _CONFLICT_MARKER.match(text, first):
        raise Unreadable(
            _("It holds two versions, between sync conflict markers."),
            _("Keep the version you want, and delete the other with the marker lines."),
        )


@lru_cache(maxsize=128)  # Before each call, every note that it draws on is checked again.
def _properties(header: str) -> Mapping[str, Any]:
    if len(header.encode()) > MAX_PROPERTY_BYTES:
        raise Unreadable(
            _("Its properties are over the limit of 64 KB."), _("Move the long text into the note's body.")
        )
    try:
        _refuse_expansion(header)
        node = yaml.compose(header, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(
            _("Its properties are not valid YAML, near line %(line)s.", line=mark.line + 1)
            if mark
            else _("Its properties are not valid YAML."),
            _("Put quotes around any value that holds a colon or a bracket, and indent with spaces."),
        ) from None
    if node is None:
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise Unreadable(_("Its properties are not a list of names and values."), _("Write each as name: value."))
    properties: dict[str, Any] = {}
    for key, value in node.value:
        name = re.sub(r"[\s-]+", "_", str(_plain(key)).strip().lower())
        if properties.setdefault(name, _plain(value)) != _plain(value):
            raise Unreadable(
                _("It gives the property %(name)s twice, with different values.", name=name), _("Delete one of them.")
            )
    return properties


def _refuse_expansion(header: str) -> None:
    """A few hundred bytes of aliases or brackets can take all the memory, or the stack, once they are built."""
    depth = 0
    for event in yaml.parse(header, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise Unreadable(
                _("Its properties use a YAML alias (*name)."), _("Write the value out, or put it in quotes.")
            )
        if depth > MAX_NESTING:
            raise Unreadable(
                _("Its properties are nested over %(nesting)s deep.", nesting=MAX_NESTING),
                _("Use plain values and lists."),
            )


def _plain(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {str(_plain(key)): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        items = _rejoined(node.value) if node.flow_style else [_plain(item) for item in node.value]
        unquoted_link = node.flow_style and len(items) == 1 and isinstance(items[0], list)
        return f"[[{', '.join(_flattened(items[0]))}]]" if unquoted_link else items
    return node.value


def _rejoined(nodes: list[yaml.Node]) -> list[Any]:
    """The items of `[Rent at $1,200, Buy (3 beds, garden)]`, which YAML cuts at every comma."""
    items: list[Any] = [_plain(node) for node in nodes[:1]]
    for before, node in pairwise(nodes):
        is_bare = all(isinstance(each, yaml.ScalarNode) and not each.style for each in (before, node))
        gap = node.start_mark.index - before.end_mark.index
        if is_bare and gap == 1 and before.value[-1:].isdigit() and node.value[:1].isdigit():
            items[-1] += f",{node.value}"
        elif is_bare and items[-1].count("(") > items[-1].count(")"):
            items[-1] += f", {node.value}"
        else:
            items.append(_plain(node))
    return items if len(items) > 1 else [_plain(node) for node in nodes]  # [100,200] is two.


def _flattened(value: Any) -> list[str]:
    if isinstance(value, dict):  # An unquoted colon in a list item: `- Plan A: stay`.
        return [f"{key}: {', '.join(_flattened(item))}" for key, item in value.items()]
    if isinstance(value, list):
        return [text for item in value for text in _flattened(item)]
    return [value.strip()]
