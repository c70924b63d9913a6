"""The prompt templates. A missing variable raises."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from council_daemon.protocol import briefing, interview, research

_environment = Environment(
    loader=PackageLoader("council_daemon.roles", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals |= {
    "clarifications": briefing.clarifications,
    "typed_at": briefing.typed_at,
    "is_held": interview.is_held,
    "findings": research.findings,
}


def template(name: str) -> Template:
    return _environment.get_template(f"{name}.md")


def warm() -> None:
    """Compile them all now, rather than between a tick and its first call."""
    for name in _environment.list_templates():
        _environment.get_template(name)
