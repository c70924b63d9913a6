"""What a model is asked for the sums: the Auditor's worksheet."""

from council_daemon.models.profile import Profile
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.sums import sums
from council_daemon.protocol.sums.origins import doubts
from council_daemon.protocol.sums.worksheet import MAX_INPUTS, MAX_RESULTS, Worksheet
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import amount, line, or_else, several, shape, text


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
