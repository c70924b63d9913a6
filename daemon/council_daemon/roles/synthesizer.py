"""The Synthesizer: turns the winning answer into a plan, from a fresh context, and mends the plan if it must."""

from typing import Any, get_args

from council_daemon.models.profile import Profile
from council_daemon.protocol.audit import audit
from council_daemon.protocol.debate import findings
from council_daemon.protocol.debate.convergence import Position
from council_daemon.protocol.records.replies import Fate, Synthesis
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.talk import reconsidering
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import line, number, one_of, optional_text, or_else, several, shape, text

_ANY_NUMBER = number(0, 9999)
"""Code passes over a number that names nothing, which is no reason to pay for another reply."""


def synthesis(session: Session, call: Call, profile: Profile) -> Form:
    return _plan("synthesis", session, profile)


def repair(session: Session, call: Call, profile: Profile) -> Form:
    mend = shape("mend", flaw=_ANY_NUMBER, how=line(240), mended=bool)
    return _plan("repair", session, profile, flaws=several(mend, len(audit.flaws(session)), keep_all=True))


def _plan(title: str, session: Session, profile: Profile, **last: Any) -> Form:
    most = 2 if profile.small else 5
    fields = {"verdict": text(260), "why": text(450), "first_step": text(260)}
    fields |= {name: or_else(kind, ()) for name, kind in _course(session, profile).items()}
    fields |= {
        "debated": several(line(300), most),
        "minority_view": optional_text(500),
        "revisit_conditions": several(line(200), min(most, 4)),
        "open_risks": several(line(200), most),
        "review_in_days": number(1, 3650),
    }
    if not session.request.private:
        fields["forecasts"] = several(line(200), min(most, 3))
    if session.request.reconsiders:
        fields["because"] = or_else(line(160), "")
    elif session.request.follows and not reconsidering.asks_the_same(session) and not profile.tiny:
        fields["replaces_earlier"] = or_else(bool, False)
    dissent = _dissent(session)
    return form(
        shape(title, **fields, **last),
        Synthesis.model_validate,
        ruling=reconsidering.ruling(session),
        dissenter=dissent[0] if dissent else None,
        brief_plan=session.agenda.depth == "quick" or profile.small,
    )


def _course(session: Session, profile: Profile) -> dict[str, Any]:
    """The fields that make a plan of a verdict. The embedded model is asked only for the steps."""
    most = 1 if profile.small else 3
    step = shape("step", action=text(200), branches=several(line(150), 0 if profile.tiny else most))
    fields = {"steps": several(step, 3 if profile.small else 7, keep_all=True)}
    if profile.tiny:
        return fields
    fields["find_out"] = several(shape("enquiry", what=text(150), from_whom=line(60), by_when=line(40)), most)
    fields["drafts"] = several(shape("draft", to=text(60), text=text(700)), most)
    if raised := findings.raised(session):
        numbers, fate = several(_ANY_NUMBER, len(raised)), one_of(*get_args(Fate))
        weighed = shape("weighed", numbers=numbers, summary=text(160), fate=fate, note=line(120))
        fields["findings"] = several(weighed, min(4, len(raised)) if profile.small else len(raised), keep_all=True)
    if audit.corrections(session):
        fields["doubted_corrections"] = several(shape("doubt", correction=_ANY_NUMBER, because=text(200)), most)
    if dissent := _dissent(session):
        fields["same_advice"] = several(one_of(*(position.member for position in dissent)), len(dissent))
    return fields | {"objections": several(line(240), 1, keep_all=True)}


def _dissent(session: Session) -> list[Position]:
    """Those who ended at another stance than the winner's, the firmest first."""
    positions = session.final.positions
    others = (position for position in positions.values() if position.stance != positions[session.winner].stance)
    return sorted(others, key=lambda position: -position.turn.conviction)
