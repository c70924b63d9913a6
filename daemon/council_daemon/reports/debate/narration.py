"""The Moderator's account in `status.md`: one short paragraph a phase. Each names a macro in `layouts/narration.md`."""

import datetime as dt
from collections.abc import Iterator

from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Mark, Seats
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.reports import parts
from council_daemon.reports.debate import views
from council_daemon.reports.render import Phrase


def paragraphs(session: Session, next_review: dt.date | None) -> Iterator[Phrase]:
    if not (seats := session.get("seats", Seats)):
        return
    interview, depth, tally = session.interview, session.agenda.depth, session.tally
    deepened = interview.irreversible and depth == "deep"
    yield Phrase("brief", members=len(seats.personas), depth=depth, deepened=deepened, reason=interview.depth_reason)
    yield from _research(session, 1)
    for number in range(1, session.complete_rounds + 1):
        transcript = "initial-answers" if number == 1 else "revised-answers"
        yield Phrase(
            "round",
            number=number,
            blind=number == 1,
            sides=views.head_count(session, number),
            movers=[after.member for _, after in views.moves(session, number)],
            transcript=transcript if session.has(step_names.filed(transcript)) else None,
            digest=parts.digest(session, number),
        )
        if number == research.GAPS_AFTER_ROUND:
            yield from _research(session, 2)
    if session.has(step_names.FILED_VOTES):
        leaders, votes = tally.leaders, max(tally.by_stance.values())
        yield Phrase("ballot", leaders=leaders, tied=len(leaders) > 1, votes=votes, ballots=len(tally.ballots))
    if session.has(step_names.FILED_MEMORY) and session.residents and not session.request.private:
        yield Phrase("memory")
    if decided := steps.decision(session):
        yield Phrase("decided", decision=decided)
    if session.has("promotion"):
        yield Phrase("promoted")
    if session.reviewed:
        yield Phrase("reviewed")
    elif next_review:
        yield Phrase("review", date=next_review)
    for step in session.records:
        if step == "ask-again" or step_names.is_reconvened(step) or step_names.parse(step).family == "reconsider":
            yield Phrase("asked_again", id=session.need(step, Mark).detail)


def _research(session: Session, run: int) -> Iterator[Phrase]:
    if session.has(step_names.filed(step_names.numbered("research", run))):
        found = (each for each in research.topics(session) if each.run == run)
        topics = [(each.call.subject, each.name if each.research else None) for each in found]
        yield Phrase("research", on_gaps=run > 1, topics=topics)
