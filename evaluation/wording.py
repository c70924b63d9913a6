"""The templates: the decisions' notes, the plain call's prompt, the report and its chart."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from council_daemon.obsidian import inert

_TEMPLATES = Environment(
    loader=PackageLoader("evaluation"),
    undefined=StrictUndefined,
    autoescape=select_autoescape(["svg"]),
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"grouped": "{:,}".format, "usd": "${:,}".format, "as_text": inert.line}


def render(template: str, /, **variables: Any) -> str:
    return _TEMPLATES.get_template(template).render(variables).strip()
