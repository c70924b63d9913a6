"""`first-opinion.md`, which the interview embeds."""

from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.links import Links
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class FirstOpinion(Report):
    layout = "first-opinion"
    cites_originals = True

    frontmatter: dict[str, Any]
    text: str


def report(session: Session, to: Links) -> FirstOpinion:
    return FirstOpinion(parts.transcript_frontmatter("council-first-opinion", session, to), session.first_opinion)
