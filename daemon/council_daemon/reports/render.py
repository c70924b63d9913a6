"""Filling in a note's layout. Every value is made inert on its way in, unless code has built it as `Markup`."""

import datetime as dt
import re
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ClassVar

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.runtime import Macro
from markupsafe import Markup

from council_daemon import language
from council_daemon.language import _, ngettext, numbers, typed
from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown.links import WIKILINK, is_linkable, wikilink
from council_daemon.reports.figures import figure

_LABELLED = re.compile(r"\[([^\[\]]+)\]\((\w+)\)")


@dataclass(frozen=True)
class Report:
    """All that one note shows, with every decision made. Its fields are the variables of its layout."""

    layout: ClassVar[str]
    cites_originals: ClassVar[bool] = False
    """Whether a citation leads to the user's own note, and so gives it a backlink, or to the session's copy."""


@dataclass(frozen=True, init=False)
class Phrase:
    """A passage that Python chose: the name of the macro that words it, and the facts to give that macro."""

    macro: str
    facts: dict[str, object]

    def __init__(self, macro: str, /, **facts: object) -> None:
        vars(self).update(macro=macro, facts=facts)


_links: ContextVar[object] = ContextVar("links")


class _LinksOfTheNote:
    """What layouts know as `to`.

    As a global it is seen by macros that are imported without context, which Jinja builds once and not for each note.
    Only a file that reads a report's fields, or translates outside a macro, is imported `with context`.
    """

    def __getattr__(self, name: str) -> object:
        return getattr(_links.get(None), name)


def lay_out(report: Report, to: object = None) -> str:
    """The text of a note. A session's notes also need its `Links`, which layouts know as `to`."""
    before = _links.set(to)
    try:
        text = _environment.get_template(f"{report.layout}.md").render(vars(report))
    finally:
        _links.reset(before)
    return re.sub(r"\n\n\n+", "\n\n", text).lstrip().rstrip("\n") + "\n"  # An empty box needs its last space.


def has_macro(layout: str, name: str) -> bool:
    return isinstance(getattr(_environment.get_template(f"{layout}.md").module, name, None), Macro)


def warm() -> None:
    """Compile every layout now, rather than between a tick and its first call."""
    for name in _environment.list_templates():
        _environment.get_template(name)


def link(target: str, label: object = "", *, heading: str = "", cell: bool = False) -> Markup:
    """A wikilink, or plain text if the name would break out of one. In a table's `cell` the bar must be escaped."""
    if not (is_linkable(target) and is_linkable(heading)):
        return Markup(inert.line(str(label) or target))
    return Markup(wikilink(f"{target}#{heading}" if heading else target, inert.label(str(label)), cell=cell))


def properties(**values: Any) -> Markup:
    """Write a note's frontmatter. A value of None leaves a property out."""
    plain = {name: _property(value) for name, value in values.items() if value is not None}
    text = yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**20)
    return Markup(f"---\n{text}---")


def dollars(amount: float) -> str:
    return _("under %(amount)s", amount=numbers.dollars(0.01)) if 0 < amount < 0.005 else numbers.dollars(amount)


def _property(value: Any) -> Any:
    if isinstance(value, Markup):
        return str(value) if value.startswith("[[") else inert.value(str(value))
    if isinstance(value, str):
        return inert.value(value)
    if isinstance(value, dict):
        return {_property(key): _property(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_property(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, value: str) -> yaml.Node:
        """Obsidian's YAML reads a bare 1e3 or 09 as a number, so only words go without quotes."""
        bare = re.fullmatch(r"[a-z][a-z0-9_-]*", value)
        node: yaml.Node = self.represent_scalar("tag:yaml.org,2002:str", value, style=None if bare else '"')
        return node


_Dumper.add_representer(str, _Dumper.text)


def _inert(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup(value if isinstance(value, int | dt.date) else inert.line(str(value)))


def _gettext(message: str, /, **values: object) -> Markup:
    return _filled(_(message), values) if values else Markup(_(message))


def _ngettext(one: str, many: str, number: int, /, **values: object) -> Markup:
    return _filled(language.catalogue(language.spoken()).ngettext(one, many, number), {"num": number, **values})


def _filled(words: str, values: dict[str, object]) -> Markup:
    """The words are ours, and may hold Markdown. The values are made inert, where Jinja's own would escape for HTML.

    In `See [the votes](votes).` the value `votes` is a link, and takes its label from the sentence.
    """
    safe: dict[str, object] = {
        name: value if type(value) is dt.date else _inert(value) for name, value in values.items()
    }
    for wording, name in _LABELLED.findall(words):
        label = language.filled(wording, values)
        bare = str(safe[name])
        target = bare.removeprefix("[[").removesuffix("]]").partition("|")[0]
        safe[name] = wikilink(target, inert.label(label)) if WIKILINK.fullmatch(bare) else label
    return Markup(language.filled(_LABELLED.sub(r"%(\2)s", words), safe))


def _joined(values: Iterable[object], separator: str = ", ") -> Markup:
    return Markup(separator.join(map(_inert, values)))


def _quoted(text: Markup) -> Markup:
    """Prefix each line with `>`, for the inside of a callout."""
    return Markup(
        "\n".join(f"> {line}".rstrip() for line in re.sub(r"\n\n\n+", "\n\n", str(_inert(text)).strip()).split("\n"))
    )


def _web_link(title: str, address: str) -> Markup:
    url = inert.url(address)
    words = inert.line(title)
    if not url:
        return Markup(words)
    return Markup(f"[{words if len(words) > 1 else inert.line(url)}]({url})")  # After a bullet, [x] would be a box.


def _in_quotes(text: str) -> Markup:
    """Quote an option or a fact without its full stop, since the sentence around it has one."""
    return Markup(_("“%(words)s”", words=inert.line(text.rstrip().removesuffix(".").removesuffix("。"))))


def _before_colon(label: str) -> str:
    """A label without a colon of its own at the end. With the layout's, the two would make a Dataview field."""
    return label.rstrip(": ")


def _advice(remedy: str) -> Markup:
    """Put a fault's remedy on one line, keeping its commands and settings as code."""
    return Markup(inert.block(" ".join(remedy.split()).replace("*", "＊").replace("](", "] (")))


def _code(text: str) -> Markup:
    return Markup(inert.phrase("`{}`".format(text.replace("`", "'"))))


def _bar(conviction: int) -> Markup:
    cells = (conviction + 5) // 10
    return Markup(f"`{'█' * cells}{'░' * (10 - cells)}`")


def _worded(phrase: Phrase, macros: object) -> Markup:
    """A phrase in the words of an imported layout."""
    return Markup(getattr(macros, phrase.macro)(**phrase.facts).strip())


def _size(count: int) -> str:
    if count < 1000:
        return ngettext("%(num)s byte", "%(num)s bytes", count)
    return f"{numbers.number(count / 1e3, 1)} kB" if count < 1e6 else f"{numbers.number(count / 1e6, 1)} MB"


# Autoescape is on so that macros return Markup. `finalize` runs first, so its HTML escaping never has anything to do.
_environment = Environment(
    loader=PackageLoader("council_daemon.reports", "layouts"),
    autoescape=True,
    finalize=_inert,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals |= {
    "to": _LinksOfTheNote(),
    "_": _gettext,
    "ngettext": _ngettext,
    "word": typed.shown,
    "properties": properties,
    "link": link,
    "web_link": _web_link,
    "line_break": Markup("  "),  # Holds even with Obsidian's strict line breaks on.
}
_environment.filters |= {
    "join": _joined,
    "quoted": _quoted,
    "in_quotes": _in_quotes,
    "before_colon": _before_colon,
    "advice": _advice,
    "bar": _bar,
    "dollars": dollars,
    "figure": figure,
    "percent": lambda share: numbers.percent(numbers.number(share * 100, 0)),
    "in_100": lambda count: numbers.percent(numbers.number(count)),
    "number": numbers.number,
    "date": numbers.date,
    "listed": lambda items, either=False: Markup(numbers.listed(list(map(_inert, items)), either=either)),
    "code": _code,
    "worded": _worded,
    "of": lambda key, table: table[key],
    "size": _size,
    "day": language.day,
    "block": lambda text: Markup(inert.block(text)),
    "json_block": lambda text: Markup(inert.json_block(text)),
}
