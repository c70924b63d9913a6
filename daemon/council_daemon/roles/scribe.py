"""The Scribe: neutral digests. Anything verbatim is copied by code."""

from council_daemon.models.profile import Profile
from council_daemon.protocol.records.replies import Digest, TieDigest
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import one_of, several, shape, text


def digest(session: Session, call: Call, profile: Profile) -> Form:
    reply = shape("digest", summary=text(500))
    return form(reply, Digest.model_validate)


def tie(session: Session, call: Call, profile: Profile) -> Form:
    tied = session.tally.leaders
    answer = shape("tied_answer", member=one_of(*tied), summary=text(400))
    reply = shape("tie", answers=several(answer, len(tied), len(tied)))
    return form(reply, TieDigest.model_validate)
