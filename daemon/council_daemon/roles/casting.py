"""Who answers a call: which persona, on which model."""

from collections.abc import Sequence
from itertools import cycle

from council_daemon.models.profile import Profile, hosted_profile, local_profile
from council_daemon.models.spend.prices import newest
from council_daemon.protocol.records.material import Persona, Request
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles import lineup
from council_daemon.roles.lineup import Role
from council_daemon.roles.tasks import task_of
from council_daemon.settings import Settings
from council_daemon.settings.values import read_model
from council_daemon.settings.vendors import CLAUDE, split_model, vendor_of

_STAFF_WITH_A_PERSONA = ("researcher", "scribe", "auditor")


def persona_for(session: Session, call: Call) -> Persona | None:
    if call.member:
        return session.members[call.member]
    role = task_of(call).role
    staff = (persona for persona in session.request.personas if not persona.voting and persona.slug == role)
    return next(staff, None) if role in _STAFF_WITH_A_PERSONA else None


def profile_for(session: Session, call: Call, settings: Settings) -> Profile:
    """The model that takes this call, and so its provider. Raises Fault for a model with no known price."""
    request, role = session.request, task_of(call).role
    if request.reach.local:
        return local_profile(settings, embedded=request.embedded)
    if call.member and request.deal:
        model = _dealt_model(session, call.member, settings)
    elif call.task == "check":
        model = _second_opinion(session, call, settings)
    else:
        model = _model_of_role(request, session.vendors, role, persona_for(session, call), settings)
    return hosted_profile(model, settings)


def _model_of_role(
    request: Request, vendors: Sequence[str], role: Role, persona: Persona | None, settings: Settings
) -> str:
    """A persona may name a model of one of `vendors`, or one of Claude's lines. Its role's line means the setting."""
    configured = lineup.role_model(role, request.provider, vendors, settings)
    wish = (persona.debate_model if role == "debate" else persona.model) if persona else ""
    if line := newest(wish):
        return line if vendor_of(configured) == CLAUDE and line != getattr(Settings, f"{role}_model") else configured
    return lineup.plain(read_model(wish)) if split_model(wish)[1] and vendor_of(wish) in vendors else configured


def _dealt_model(session: Session, member: str, settings: Settings) -> str:
    """A seat keeps its model, unless the user gave up on that vendor: its seats are then dealt across the rest."""
    deal = session.request.deal
    dealt = dict(zip(session.members, cycle(deal)))
    unseated = [seat for seat, model in dealt.items() if vendor_of(model) not in session.vendors]
    if member not in unseated:
        return dealt[member]
    rest = [model for model in deal if vendor_of(model) in session.vendors]
    rest = rest or [lineup.default_model(session.vendors[0], "member", settings)]
    return rest[unseated.index(member) % len(rest)]


def _second_opinion(session: Session, call: Call, settings: Settings) -> str:
    """Models favour their own text, so the plan is checked by another vendor than wrote it, if there is one."""
    request, role = session.request, task_of(call).role
    own = _model_of_role(request, session.vendors, role, persona_for(session, call), settings)
    author = vendor_of(lineup.role_model("synthesizer", request.provider, session.vendors, settings))
    others = [vendor for vendor in session.vendors if vendor != author]
    if vendor_of(own) != author or not others:
        return own
    dealt = (model for model in request.deal if vendor_of(model) in others)
    return next(dealt, None) or lineup.default_model(others[0], role, settings)
