"""A reply in the talk, by the Moderator or by a member. All have one schema, so that they share the prompt cache."""

from typing import Any

from council_daemon.models.profile import Profile
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.sums import sums
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import Reply
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import amount, line, one_of, or_else, several, shape, text

_MOST_SUPPOSED = 6


def reply(session: Session, call: Call, profile: Profile) -> Form:
    sheet, fields = sums.sheet(session), dict[str, Any]()
    if sheet:
        fields["what_if"] = or_else(several(shape("supposed", name=text(30), value=amount()), _MOST_SUPPOSED), ())
    fields["answer"] = text(900, least=60)
    if session.council_sat and not profile.small:
        fields["full_answer_of"] = or_else(several(one_of(*session.final.positions), 3), ())
    if not (profile.small or session.request.private):
        fields["lasting"] = or_else(several(line(600), 4), None)

    def finish(said: dict[str, Any]) -> Reply:
        """A name that is no input's stays as it is, and the sums then say so."""
        spelling = {
            key.casefold(): each.name for each in (sheet.inputs if sheet else ()) for key in (each.label, each.name)
        }
        what_if = [
            each | {"name": spelling.get(each["name"].casefold(), each["name"])} for each in said.get("what_if", ())
        ]
        return Reply.model_validate(said | {"what_if": what_if})

    return form(
        shape("reply", **fields), finish, message=talk.message_of(session, call), read=talk.sources_for(session, call)
    )
