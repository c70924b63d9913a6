"""The Auditor: checks what the user believes, sets up the sums, and tries to break the plan. It has no vote."""

from council_daemon.models.profile import Profile
from council_daemon.protocol.audit.audit import Audit, Check
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import line, several, shape, text


def audit(session: Session, call: Call, profile: Profile) -> Form:
    correction = shape("correction", quote=text(200), problem=text(300), correction=text(240), how_to_check=line(200))
    reply = shape(
        "audit", corrections=several(correction, 2 if profile.small else 4, keep_all=True), numbers_matter=bool
    )
    return form(reply, Audit.model_validate)


def check(session: Session, call: Call, profile: Profile) -> Form:
    flaw = shape("flaw", problem=text(300), fix=text(300), blocking=bool)
    return form(shape("check", flaws=several(flaw, 2 if profile.small else 5, keep_all=True)), Check.model_validate)
