"""The prompt templates. A missing variable raises."""

import re
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from council_daemon.protocol.audit import audit
from council_daemon.protocol.debate import findings
from council_daemon.protocol.opening import briefing, interview, research
from council_daemon.protocol.steps import steps
from council_daemon.protocol.sums import facts, odds, sums
from council_daemon.protocol.sums.numerals import in_handy_unit, rounded
from council_daemon.protocol.talk import reconsidering, talk

_environment = Environment(
    loader=PackageLoader("council_daemon.roles", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals |= {
    "clarifications": briefing.clarifications,
    "unseen_by_winner": briefing.unseen_by_winner,
    "typed_at": briefing.typed_at,
    "is_retold_whole": briefing.is_retold_whole,
    "is_held": interview.is_held,
    "research_notes": research.topics,
    "findings": findings.raised,
    "audit": audit,
    "worked_out": sums.at_verdict,
    "facts": facts,
    "in_handy_unit": in_handy_unit,
    "in_ten": odds.in_ten,
    "talk": talk,
    "steps": steps,
    "earlier_answers": reconsidering.earlier_answers,
}
_environment.filters["without_first_opinion"] = partial(re.compile(r"<first_opinion>.*</first_opinion>", re.S).sub, "")
_environment.filters["rounded"] = rounded
_environment.filters["number"] = lambda value: f"{round(value, 4):,.10g}"


def template(name: str) -> Template:
    return _environment.get_template(f"{name}.md")


def warm() -> None:
    """Compile them all now, rather than between a tick and its first call."""
    for name in _environment.list_templates():
        _environment.get_template(name)
