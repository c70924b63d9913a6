"""The request note that `ask` writes."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from council_daemon.reports.render import Report


@dataclass(frozen=True)
class NewRequest(Report):
    layout = "request"

    question: Markup
    """The user's own Markdown, which is written as it is."""
    options: dict[str, Any]
    draft: bool
    base: Markup
