"""A reply in the talk, by the Moderator or by a member. All have one schema, so that they share the prompt cache."""

from typing import Any

from council_daemon.models.profile import Profile
from council_daemon.obsidian.markdown.structure import outline
from council_daemon.obsidian.markdown.task_plugins import due_date, without_fields
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.sums import sums
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import Reply
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import amount, line, number, one_of, or_else, several, shape, text
from council_daemon.roles.synthesizer import planned, step

_MOST_SUPPOSED = 6


def reply(session: Session, call: Call, profile: Profile) -> Form:
    inputs, fields = sums.inputs(session), dict[str, Any]()
    if not profile.small:
        fields["facts"] = or_else(several(_fact(has_sums=bool(inputs)), 8, keep_all=True), ())
    if inputs:
        fields["what_if"] = or_else(several(shape("supposed", name=text(30), value=amount()), _MOST_SUPPOSED), ())
    fields["answer"] = text(900, least=60)
    if not profile.small:
        fields["drafts"] = or_else(several(shape("draft", title=text(60), text=text(4000)), 3, keep_all=True), ())
        fields["steps"] = or_else(several(step(profile), 7, keep_all=True), ())
    if session.council_sat and not profile.small:
        fields["full_answer_of"] = or_else(several(one_of(*session.final.positions), 3), ())
    if not (profile.small or session.request.private):
        fields["lasting"] = or_else(several(line(600), 4), None)

    def finish(said: dict[str, Any]) -> Reply:
        """Given a name that is no input's, the sums say so of a supposition, and a fact has no figure."""
        names = {key.casefold(): each.name for each in inputs for key in (each.label, each.name)}
        what_if = [
            each | {"name": names.get(each["name"].casefold(), each["name"])} for each in said.get("what_if", ())
        ]
        facts = [each | {"name": names.get(each.get("name", "").casefold(), "")} for each in said.get("facts", ())]
        answer, in_the_answer = _without_task_lines(said["answer"])
        steps = planned([*said.get("steps", ()), *in_the_answer])
        return Reply.model_validate(said | {"answer": answer, "steps": steps, "what_if": what_if, "facts": facts})

    return form(
        shape("reply", **fields), finish, message=talk.message_of(session, call), read=talk.sources_for(session, call)
    )


def _without_task_lines(answer: str) -> tuple[str, list[dict[str, Any]]]:
    """A model's box could only be shown escaped, so each is taken out, and becomes a step."""
    note = outline(answer)
    in_boxes = {number for box in note.boxes for number in box.lines}
    rest = "\n".join(line for number, line in enumerate(note.lines) if number not in in_boxes)
    written = ((without_fields(box.paragraph), due_date(box.paragraph)) for box in note.boxes)
    return rest.strip(), [{"action": action, "by": str(by or "")} for action, by in written if action]


def _fact(*, has_sums: bool) -> Any:
    figure = {"name": or_else(line(30), ""), **dict.fromkeys(("value", "low", "high"), or_else(amount(), 0))}
    bearing = {"replaces": or_else(number(0, 9999), 0), "casts_doubt": or_else(bool, False)}
    return shape("fact", text=text(200), **(figure if has_sums else {}), **bearing)
