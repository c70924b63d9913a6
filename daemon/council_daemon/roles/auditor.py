"""The Auditor: checks what the user believes, sets up the sums, and tries to break the reply. It has no vote."""

from typing import Any

from council_daemon.models.profile import Profile
from council_daemon.protocol.audit.audit import Audit, Check, Flaw, flaws
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.sums import sums
from council_daemon.protocol.sums.origins import doubts
from council_daemon.protocol.sums.worksheet import MAX_INPUTS, MAX_RESULTS, Worksheet
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import amount, line, or_else, several, shape, text


def audit(session: Session, call: Call, profile: Profile) -> Form:
    correction = shape("correction", quote=text(200), problem=text(300), correction=text(240), how_to_check=line(200))
    reply = shape(
        "audit", corrections=several(correction, 2 if profile.small else 12, keep_all=True), numbers_matter=bool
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
        source=line(80),
        in_words=or_else(line(60), ""),
        formula=or_else(line(200), ""),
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
    last_try = sums.sheet(session)
    return form(reply, Worksheet.model_validate, last_try=last_try, doubts=doubts(last_try) if last_try else [])


def check(session: Session, call: Call, profile: Profile) -> Form:
    """It answers for each of the user's hard limits apart, and code makes a blocking flaw of any that is broken."""
    in_sums = {"in_worksheet": or_else(bool, False)} if sums.sheet(session) else {}
    flaw = shape("flaw", problem=text(300), fix=text(300), blocking=bool, **in_sums)
    limits = {f"limit_{number}": limit for number, limit in enumerate(session.brief.limits, start=1)}
    verdicts = dict.fromkeys(limits, shape("limit", how=text(300), kept=bool))
    reply = shape("check", **verdicts, flaws=several(flaw, 2 if profile.small else 8, keep_all=True))

    def finish(said: dict[str, Any]) -> Check:
        broken = [Flaw(problem=said[name]["how"], blocking=True) for name in limits if not said[name]["kept"]]
        return Check(flaws=(*broken, *said["flaws"]))

    return form(reply, finish, limits=limits, sums_are_done=bool(in_sums), mended=flaws(session))
