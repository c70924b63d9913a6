"""The Synthesizer: explains the result from a fresh context, and cannot change it."""

from council_daemon.models.profile import Profile
from council_daemon.protocol.replies import Synthesis
from council_daemon.protocol.session import Session
from council_daemon.protocol.steps import Call
from council_daemon.roles.assignment import Form, form
from council_daemon.roles.schema import line, number, optional_text, several, shape, text


def synthesis(session: Session, call: Call, profile: Profile) -> Form:
    most = 2 if profile.small else 5
    forecasts = {} if session.request.private else {"forecasts": several(line(200), min(most, 3))}
    reply = shape(
        "synthesis",
        verdict=text(260),
        why=text(450),
        first_step=text(260),
        debated=several(line(300), most),
        minority_view=optional_text(500),
        revisit_conditions=several(line(200), min(most, 4)),
        open_risks=several(line(200), most),
        review_in_days=number(1, 3650),
        **forecasts,
    )
    return form(reply, Synthesis.model_validate)
