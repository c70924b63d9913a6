"""The Synthesizer: writes the first opinion and the council's reply. The card is then drawn from that reply."""

import datetime as dt
from typing import Any, get_args

from council_daemon.models.profile import Profile
from council_daemon.protocol.audit import audit
from council_daemon.protocol.debate import findings
from council_daemon.protocol.records.replies import Fate, PlanStep, Synthesis
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.steps.steps import in_order_of_date
from council_daemon.protocol.talk import reconsidering
from council_daemon.roles.form import Form, form, prose
from council_daemon.roles.schema import line, number, one_of, optional_text, or_else, several, shape, text

_ANY_NUMBER = number(0, 9999)
"""Code passes over a number that names nothing, which is no reason to pay for another reply."""


def first_opinion(session: Session, call: Call, profile: Profile) -> Form:
    return prose("first-opinion", profile)


def advice(session: Session, call: Call, profile: Profile) -> Form:
    """The same task writes the reply and, once the check has found flaws, mends it."""
    return prose("advice", profile, flaws=audit.flaws(session), ruling=reconsidering.ruling(session))


def card(session: Session, call: Call, profile: Profile) -> Form:
    most = 2 if profile.small else 5
    fields = {
        "verdict": text(260),
        "why": text(450),
        "steps": several(step(profile), 3 if profile.small else 7, 1, keep_all=True),
    }
    if not profile.tiny:
        fields |= {name: or_else(kind, ()) for name, kind in _accounts(session, profile).items()}
    fields |= {
        "debated": several(line(300), most),
        "minority_view": optional_text(500),
        "revisit_conditions": several(line(200), min(most, 4)),
        "open_risks": several(line(200), most),
        "review_in_days": number(1, 3650),
    }
    if not session.request.private:
        fields |= {"forecasts": several(line(200), min(most, 3)), "tags": or_else(several(line(30), 4), ())}
    ruling = reconsidering.ruling(session)
    if ruling:
        fields["because"] = or_else(line(160), "")
    elif session.request.follows and not reconsidering.asks_the_same(session) and not profile.tiny:
        fields["replaces_earlier"] = or_else(bool, False)

    def finish(said: dict[str, Any]) -> Synthesis:
        steps = planned(said["steps"])
        return Synthesis(**said | {"steps": steps, "first_step": steps[0].action, "text": session.advice})

    return form(shape("synthesis", **fields), finish, ruling=ruling, dissenter=next(iter(session.dissent), None))


def _accounts(session: Session, profile: Profile) -> dict[str, Any]:
    """What the reply holds, and what it made of the council's work. The embedded model would get these wrong."""
    most = 1 if profile.small else 3
    fields = {
        "find_out": several(shape("enquiry", what=text(150), from_whom=line(60), by_when=line(40)), most),
        "drafts": several(shape("draft", to=text(60), text=text(1400)), most),
    }
    if session.first_opinion:
        fields["changed"] = several(line(200), most)
    if raised := findings.raised(session):
        numbers, fate = several(_ANY_NUMBER, len(raised)), one_of(*get_args(Fate))
        weighed = shape("weighed", numbers=numbers, summary=text(160), fate=fate, note=line(120))
        fields["findings"] = several(weighed, min(4, len(raised)) if profile.small else len(raised), keep_all=True)
    if audit.corrections(session):
        fields["doubted_corrections"] = several(shape("doubt", correction=_ANY_NUMBER, because=text(200)), most)
    if dissent := session.dissent:
        fields["same_advice"] = several(one_of(*(position.member for position in dissent)), len(dissent))
    return fields


def step(profile: Profile) -> Any:
    branches = several(line(150), 0 if profile.tiny else 2)
    return shape("step", action=text(200), branches=branches, by=or_else(line(10), ""))


def _date(written: str) -> dt.date | None:
    try:
        return dt.date.fromisoformat(written)
    except ValueError:
        return None


def planned(written: list[dict[str, Any]]) -> list[PlanStep]:
    """The steps that a model wrote, in order of date."""
    return in_order_of_date(PlanStep.model_validate(each | {"by": _date(each["by"])}) for each in written)
