"""Who answers a call: which persona, on which model."""

from council_daemon.models.profile import Profile, hosted_profile, local_profile
from council_daemon.models.spend.prices import newest
from council_daemon.protocol.material import Persona, Request
from council_daemon.protocol.session import Session
from council_daemon.protocol.steps import Call
from council_daemon.roles.assignment import Role
from council_daemon.roles.tasks import task_of
from council_daemon.settings import Settings

_STAFF_WITH_A_PERSONA = ("researcher", "scribe")


def persona_for(session: Session, call: Call) -> Persona | None:
    if call.member:
        return session.members[call.member]
    role = task_of(call).role
    staff = (persona for persona in session.request.personas if not persona.voting and persona.slug == role)
    return next(staff, None) if role in _STAFF_WITH_A_PERSONA else None


def profile_for(session: Session, call: Call, settings: Settings) -> Profile:
    """The model that takes this call, and so its provider. Raises Fault for a model with no known price."""
    return profile_of_role(session.request, task_of(call).role, persona_for(session, call), settings)


def profile_of_role(request: Request, role: Role, persona: Persona | None, settings: Settings) -> Profile:
    if request.reach.local:
        return local_profile(settings, embedded=request.embedded)
    return hosted_profile(_hosted_model(role, persona, settings), settings)


def _hosted_model(role: Role, persona: Persona | None, settings: Settings) -> str:
    """A persona may name a model or a line. The role's usual line means whatever the settings chose for the role."""
    configured: str = getattr(settings, f"{role}_model")
    wish = (persona.debate_model if role == "debate" else persona.model).lower() if persona else ""
    line = newest(wish)
    return configured if not wish or line == getattr(Settings, f"{role}_model") else line or wish
