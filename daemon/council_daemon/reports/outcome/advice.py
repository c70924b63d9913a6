"""The outcome's advice: what stands above the verdict, the plan, the risks, and what became of each finding.

What a phone has no room for is folded, never dropped.
"""

from dataclasses import dataclass

from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Correction, Flaw, Judged
from council_daemon.protocol.debate import findings
from council_daemon.protocol.debate.findings import Group
from council_daemon.protocol.records.replies import Synthesis
from council_daemon.protocol.records.rulings import Round
from council_daemon.protocol.records.session import Session

_MOST_CORRECTIONS = 3
_LONGEST_QUOTE = 70
_NO_PLAN = Synthesis(verdict="", why="", first_step="")


@dataclass(frozen=True)
class Mistake:
    """A correction, from the Auditor or from a member's finding."""

    quote: str
    """Shortened. Empty for a member's."""
    verified: bool
    correction: str
    doubt: str
    """Why the Synthesizer, who saw the research, thinks the correction wrong."""
    members: list[str]


@dataclass(frozen=True)
class Warnings:
    """What the user must read before the verdict."""

    blocking: list[Flaw]
    mistakes: list[Mistake]
    more_mistakes: list[Mistake]
    how_to_check: list[Correction]


@dataclass(frozen=True)
class Risks:
    shown: list[str]
    flaws: list[Flaw]
    """Those that the Auditor found, that do not block, and that were not mended."""
    folded: list[str]
    folded_flaws: list[Flaw]


@dataclass(frozen=True)
class Findings:
    groups: list[Group]
    count: int
    overlooked: int
    ranked: list[Group]
    """In a review, the gravest, which are its result."""
    ranked_rest: list[Group]


@dataclass(frozen=True)
class Answer:
    """What a member said when the user cross-examined it, or had it argue the other side."""

    member: str
    steelman: bool
    question: str
    answer: str


def warnings(session: Session) -> Warnings:
    found, most = corrections(session), _MOST_CORRECTIONS
    return Warnings(audit.blocking(session), found[:most], found[most:], list(audit.corrections(session)))


def corrections(session: Session) -> list[Mistake]:
    doubts = {each.correction: each.because for each in (session.synthesis or _NO_PLAN).doubted_corrections}
    return [
        Mistake(_shortened(each.quote), each.verified, each.correction, doubts.get(number, ""), [])
        for number, each in enumerate(audit.corrections(session), start=1)
    ] + [
        Mistake("", True, group.summary, "", group.members)
        for group in findings.groups(session)
        if group.fate == "correction"
    ]


def risks(session: Session) -> Risks:
    most = 2 if session.agenda.depth == "quick" else 4
    flaws = [each.flaw for each in audit.flaws(session) if each.stands and not each.flaw.blocking]
    named = list((session.synthesis or _NO_PLAN).open_risks)
    room_for_flaws = min(len(flaws), max(most // 2, most - len(named)))
    room = most - room_for_flaws
    return Risks(named[:room], flaws[:room_for_flaws], named[room:], flaws[room_for_flaws:])


def mended(session: Session) -> list[Judged]:
    return [each for each in audit.flaws(session) if not each.stands]


def findings_of(session: Session) -> Findings:
    groups = findings.groups(session)
    ranked = [group for group in groups if group.fate != "set_aside"] if session.shape == "review" else []
    most = 4 if session.agenda.depth == "quick" else 6
    return Findings(
        groups=groups,
        count=sum(len(group.raised) for group in groups),
        overlooked=sum(group.fate == "overlooked" for group in groups),
        ranked=ranked[:most],
        ranked_rest=ranked[most:],
    )


def answers(session: Session) -> list[Answer]:
    """A directive for a round that never came, or that its member did not answer, has an empty answer."""
    return [
        Answer(
            member=each.member,
            steelman=each.kind == "steelman",
            question=each.text,
            answer=getattr(session.turn(round.number, each.member), each.kind, ""),
        )
        for round in session.series("round", Round)
        for each in round.directives
        if each.member in session.members
    ]


def _shortened(quote: str) -> str:
    quote = " ".join(quote.split()).strip('"“”')
    return quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE].rsplit(' ', 1)[0]}…"
