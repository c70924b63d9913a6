"""The Auditor: checks what the user believes, sets up the sums, and tries to break the plan. It has no vote."""

from council_daemon.models.profile import Profile
from council_daemon.protocol.audit import audit as protocol
from council_daemon.protocol.audit.audit import Audit, Check
from council_daemon.protocol.audit.worksheet import MAX_INPUTS, MAX_RESULTS, Worksheet
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.assignment import Form, form
from council_daemon.roles.schema import amount, line, or_else, several, shape, text


def audit(session: Session, call: Call, profile: Profile) -> Form:
    correction = shape("correction", quote=text(200), problem=text(300), correction=text(240), how_to_check=line(200))
    reply = shape(
        "audit", corrections=several(correction, 2 if profile.small else 4, keep_all=True), numbers_matter=bool
    )
    return form(reply, Audit.model_validate)


def worksheet(session: Session, call: Call, profile: Profile) -> Form:
    given = shape(
        "input",
        name=text(30),
        label=text(50),
        value=amount(),
        low=amount(),
        high=amount(),
        unit=line(16),
        source=line(60),
    )
    result = shape(
        "result",
        label=text(50),
        option=line(70),
        formula=text(200),
        unit=line(16),
        higher_is_better=or_else(bool, True),
    )
    inputs, results = (6, 6) if profile.small else (MAX_INPUTS, MAX_RESULTS)
    reply = shape(
        "worksheet", inputs=several(given, inputs, keep_all=True), results=several(result, results, keep_all=True)
    )
    return form(reply, Worksheet.model_validate, first_try=protocol.sheet(session))


def check(session: Session, call: Call, profile: Profile) -> Form:
    flaw = shape("flaw", problem=text(300), fix=text(300), blocking=bool)
    return form(shape("check", flaws=several(flaw, 2 if profile.small else 5, keep_all=True)), Check.model_validate)
