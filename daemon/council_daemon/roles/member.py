"""A member: takes turns, votes, and writes its memory."""

from typing import Any

from council_daemon.models.profile import Profile
from council_daemon.protocol.ballot import matrix
from council_daemon.protocol.records.replies import SOMETHING_ELSE, Ballot, Memory, Turn
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import (
    amount,
    labelled,
    line,
    number,
    one_of,
    optional_text,
    or_else,
    several,
    shape,
    text,
)


def turn(session: Session, call: Call, profile: Profile) -> Form:
    round = session.rounds[call.round - 1]
    earlier = session.standing(round.number - 1).positions
    before = earlier.get(call.member)

    fields = {}
    if earlier:
        critique = shape("critique", member=one_of(*earlier), critique=text(300))
        fields["critiques"] = several(critique, 2 if profile.small else 3)
    fields |= {kind: optional_text(900) for kind in sorted({directive.kind for directive in round.directives})}
    stance = {"stance": labelled("option", *round.options, also=(SOMETHING_ELSE,))}
    if profile.tiny:  # It can argue for a stance, but cannot be trusted to name the one that it has argued for.
        fields |= stance
    fields |= {
        "answer": text(1400, least=300),
        **stance,
        "conviction": number(0, 100),
        "headline": text(140),
        "concession": optional_text(300),
    }
    fields |= _of_the_shape(session, profile)
    if earlier:
        fields["what_changed"] = optional_text(400)
    fields["questions_for_user"] = several(line(200), 1 if profile.small else 2)
    fields["research_gaps"] = several(line(200), 2 if session.agenda.threads else 0)
    reply = shape("turn", **fields)

    def finish(said: dict[str, Any]) -> Turn:
        found = [{"text": each} if isinstance(each, str) else each for each in said.get("findings", ())]
        turn = Turn.model_validate(said | {"findings": found})
        moved = before is not None and turn.stance not in (before.stance, before.turn.stance)
        if moved and not turn.what_changed and "steelman" not in round.directives_for(call.member):
            raise ValueError("what_changed: the stance changed, so name the argument or fact that moved it")
        return turn

    start = _starting_point(session, call, earlier)
    return form(reply, finish, round=round, earlier=earlier, before=before, start=start)


def _of_the_shape(session: Session, profile: Profile) -> dict[str, Any]:
    """What a turn adds for this kind of question. A finding past the number asked for is kept all the same."""
    if session.shape == "review":
        finding = shape("finding", quote=line(160), text=text(200), fix=line(200))
        return {"findings": or_else(several(finding, 2 if profile.small else 6, keep_all=True), ())}
    figure = {"figure": or_else(amount(), None)} if session.shape == "estimate" else {}
    return figure | {"findings": or_else(several(line(200), 1 if profile.small else 3, keep_all=True), ())}


def ballot(session: Session, call: Call, profile: Profile) -> Form:
    answers = session.final.positions
    criteria = matrix.scored_by(session)
    marks = shape("marks", **{f"criterion_{n}": number(0, matrix.TOP_SCORE) for n in range(1, len(criteria) + 1)})
    sheet = shape("scores", **{f"option_{n}": marks for n in range(1, len(session.options) + 1)})
    scores = {"scores": or_else(sheet, None)} if criteria else {}
    asks = several(line(200), 1)
    reply = shape("ballot", **scores, rationale=text(400), vote=one_of(*answers), questions_for_user=asks)

    def finish(said: dict[str, Any]) -> Ballot:
        rows = [list(row.values()) for row in (said.get("scores") or {}).values()]
        return Ballot.model_validate(said | {"scores": rows})

    return form(reply, finish, start=_starting_point(session, call, answers), criteria=criteria)


def memory(session: Session, call: Call, profile: Profile) -> Form:
    forecasts = {f"forecast_{index}": number(0, 100) for index in range(1, len(session.forecasts) + 1)}
    notes = several(line(200), 1 if profile.small else 3)
    reply = shape("memory", gist=text(260), lesson=text(260), on_the_user=notes, revisit=notes, **forecasts)
    return form(reply, lambda said: Memory.model_validate(said | {"probabilities": [said[f] for f in forecasts]}))


def _starting_point(session: Session, call: Call, answers: dict[str, Any]) -> str:
    """Order sways a model, and the cached prefix must be the same for all, so each reads from a different place."""
    authors = list(answers)
    return authors[(list(session.members).index(call.member) + 1) % len(authors)] if authors else ""
