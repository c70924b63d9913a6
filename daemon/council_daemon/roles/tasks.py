"""The table of tasks: all that differs from one kind of call to another, but for when the protocol makes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from council_daemon.language import _, later
from council_daemon.models.profile import Profile
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles import auditor, member, moderator, replying, researcher, scribe, synthesizer
from council_daemon.roles.form import Form
from council_daemon.roles.lineup import Role


@dataclass(frozen=True)
class Length:
    """The tokens that a reply is assumed to take, without thinking. Nobody has measured them on a vendor's API."""

    full: int
    small: int
    """From a small model."""


@dataclass(frozen=True)
class Task:
    """Its prompt is the template in `prompts/` that is named for the call's task."""

    role: Role
    title: str
    """What the notes call it. It may name the %(member)s, the %(number)s of the round, or the %(topic)s."""
    form: Callable[[Session, Call, Profile], Form]
    """Gives the reply's schema, and how to read the reply."""
    length: Length
    max_tokens: int
    """Thinking included. It is what a call reserves, not what it is expected to cost."""
    effort: Literal["low", "medium", "high"] = "low"
    reads: tuple[str, ...] = ()
    """What its prompt holds beside the brief: "sources", and the tasks whose replies it quotes at length."""
    recurs: bool = False
    """The user may well ask for another within minutes, so even a lone call caches what they share."""
    neutral: bool = False
    """It gets the question as the Moderator retold it, and no first opinion, not even an earlier session's."""
    web: bool = False
    """It has web tools, and so is told nothing of the session."""


_SHORT = Length(200, 130)
_PROSE = Length(1000, 450)
_EVIDENCE = ("sources", "audit", "research", "worksheet")
_DEBATE = (*_EVIDENCE, "turn")
_REPLY = Task(
    role="moderator",
    title=later("%(member)s's reply to message %(number)s"),
    form=replying.reply,
    length=Length(300, 150),
    max_tokens=6000,
    effort="medium",
    reads=(*_DEBATE, "advice"),
    recurs=True,
)

TASKS = {
    "first-opinion": Task(
        "synthesizer",
        later("The first opinion"),
        synthesizer.first_opinion,
        _PROSE,
        12_000,
        "medium",
        ("sources",),
    ),
    "interview": Task(
        "moderator",
        later("The Moderator's interview"),
        moderator.interview,
        _SHORT,
        6000,
        "medium",
        ("sources",),
    ),
    "brief": Task(
        "moderator",
        later("The Moderator's brief"),
        moderator.brief,
        Length(450, 250),
        6000,
        reads=("sources",),
    ),
    "experts": Task(
        "moderator", later("The Moderator's choice of experts"), moderator.experts, Length(1400, 730), 8000
    ),
    "merge": Task("moderator", later("The Moderator's summary of what members raised"), moderator.merge, _SHORT, 4000),
    "topics": Task("researcher", later("The Researcher's plan"), researcher.topics, _SHORT, 4000, neutral=True),
    "research": Task(
        "researcher",
        later("The research on “%(topic)s”"),
        researcher.research,
        Length(650, 0),
        6000,
        web=True,
    ),
    "audit": Task(
        "auditor",
        later("The Auditor's check of your facts"),
        auditor.audit,
        Length(300, 200),
        6000,
        "medium",
        ("sources",),
    ),
    "worksheet": Task(
        "auditor",
        later("The Auditor's worksheet"),
        auditor.worksheet,
        Length(800, 400),
        8000,
        "medium",
        _EVIDENCE,
    ),
    "turn": Task(
        "member",
        later("%(member)s's turn in round %(number)s"),
        member.turn,
        Length(850, 300),
        8000,
        "medium",
        _EVIDENCE,
        neutral=True,
    ),
    "debate": Task("debate", "", member.turn, Length(900, 400), 10_000, "medium", _DEBATE, neutral=True),
    "ballot": Task("member", later("%(member)s's vote"), member.ballot, _SHORT, 3000, reads=_DEBATE, neutral=True),
    "memory": Task("member", later("%(member)s's memory"), member.memory, _SHORT, 3000),
    "digest": Task("scribe", later("The Scribe's digest of round %(number)s"), scribe.digest, _SHORT, 3000),
    "tie": Task("scribe", later("The Scribe's summary of the tied answers"), scribe.tie, _SHORT, 4000),
    "advice": Task(
        "synthesizer",
        later("The council's reply"),
        synthesizer.advice,
        _PROSE,
        12_000,
        "medium",
        (*_DEBATE, "first-opinion"),
    ),
    "check": Task(
        "auditor",
        later("The Auditor's check of the reply"),
        auditor.check,
        _SHORT,
        6000,
        "medium",
        (*_EVIDENCE, "advice"),
    ),
    "synthesis": Task(
        "moderator",
        later("The decision card"),
        synthesizer.card,
        Length(1200, 400),
        8000,
        reads=("first-opinion", "advice"),
    ),
    "reply": _REPLY,
    "member's reply": replace(_REPLY, role="member"),
}


KNOW_THE_HISTORY = ("interview", "brief", "audit", "advice", "check", "reply")
"""The tasks that are told what the user reported and decided before. A member has its own memory instead."""


def task_of(call: Call) -> Task:
    """A turn after the blind round is a task of its own, `debate`: it reads more, and has a stronger model."""
    if call.task == "reply" and call.member:
        return TASKS["member's reply"]
    return TASKS["debate" if call.task == "turn" and call.round > 1 else call.task]


def title(session: Session, step: str) -> str | None:
    """What to call a call, or a failed attempt at one, in plain text. None if the step is no call."""
    name = step_names.parse(step)
    if name.task not in TASKS or (name.member and name.member not in session.members):
        return None
    topics = (each.call.subject for each in research.topics(session) if each.call.name == name.call)
    return _(
        TASKS[name.task].title,
        member=session.members[name.member].name if name.member else _("The Moderator"),
        number=name.number,
        topic=next(topics, "").rstrip(".。") if name.task == "research" else "",
    )
