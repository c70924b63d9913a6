"""The Scribe: neutral digests. Anything verbatim is copied by code."""

from council_daemon.protocol.replies import Digest, TieDigest
from council_daemon.protocol.session import Session
from council_daemon.protocol.steps import Call
from council_daemon.roles.assignment import Assignment, reading, staff
from council_daemon.roles.schema import line, one_of, several, shape, text


def digest(session: Session, call: Call) -> Assignment:
    reply = shape("digest", summary=text(500), tags=several(line(30), 4))
    persona = staff(session.request.personas, "scribe")
    return Assignment("scribe", reading(reply, Digest.model_validate), 3000, "low", reply, persona)


def tie(session: Session, call: Call) -> Assignment:
    tied = session.tally.leaders
    answer = shape("tied_answer", member=one_of(*tied), summary=text(400))
    reply = shape("tie", answers=several(answer, len(tied), len(tied)))
    persona = staff(session.request.personas, "scribe")
    return Assignment("scribe", reading(reply, TieDigest.model_validate), 4000, "low", reply, persona)
