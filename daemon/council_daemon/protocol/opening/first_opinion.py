"""The first opinion: one reply in free prose, written beside the interview. No member ever sees it."""

import re

from council_daemon.language.sentences import SENTENCE_END
from council_daemon.obsidian.markdown.links import without_links
from council_daemon.protocol.gates.gate import Gate, Item
from council_daemon.protocol.opening import also_read, briefing
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Synthesis
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.step_names import ADVICE, FIRST_OPINION, INFORMED_OPINION
from council_daemon.protocol.records.steps import Act, Action, Call, Decide, Step
from council_daemon.protocol.stages import Stages, ask, attempts, wave

ENOUGH = Item(key="enough", kind="checklist", choices=("yes",), sends=True)
"""The interview's box That is enough."""

_BOLD = re.compile(r"\*\*([^*\n]{12,})\*\*")
_SHORTEST_GIST = 11
"""A bare "Yes." says nothing, so it takes the next sentence with it."""


def beside(session: Session) -> list[Step]:
    """What is due of it while the session goes on. Without the user's go-ahead it waits for the interview's Send."""
    request = session.request
    if session.first_opinion:
        filing = Act(step_names.filed(FIRST_OPINION), Action.FILE_FIRST_OPINION)
        unfiled = [] if request.depth == "instant" or session.has(filing.name) else [filing]
        return [*unfiled, *_written_again(session)]
    wanted = request.first_opinion and request.depth != "instant" and not session.verdict
    has_consent = request.confirmed or session.is_answered("interview")
    return attempts(session, [Call(FIRST_OPINION, FIRST_OPINION, dispensable=True)]) if wanted and has_consent else []


def _written_again(session: Session) -> list[Step]:
    """Once more, knowing what the interview told. A text that is patched for every answer reads as patched."""
    if not session.has("plan") or session.has(ADVICE) or not session.request.confirmed or session.request.embedded:
        return []
    answers = (each.answer for each in briefing.clarifications(session) if each.phase == 0)
    has_news = any(answers) or session.answer("interview", also_read.KEY).ticked
    return attempts(session, [Call(INFORMED_OPINION, FIRST_OPINION, dispensable=True)]) if has_news else []


def is_the_answer(session: Session) -> bool:
    return session.request.depth == "instant" or bool(session.answer("interview", ENOUGH.key).ticked)


def as_the_answer(session: Session) -> Stages:
    """Make it the session's verdict, with no other call."""
    if not session.request.confirmed and not session.is_answered("interview"):
        yield from ask(session, "interview", Gate(kind="interview", items=()))
    yield from wave(session, FIRST_OPINION, [Call(FIRST_OPINION, FIRST_OPINION)])
    text = session.first_opinion
    yield [Decide("synthesis", Synthesis(verdict=gist(text), why="", first_step="", text=text))]
    yield [Decide("verdict", Verdict(winner="", date=session.controls.today, review_on=None))]


def gist(text: str) -> str:
    """The sentence that its writer was asked to put in bold, or else the first."""
    if bold := _BOLD.search(text):
        sentence = bold[1]
    else:
        opening = text.lstrip("#>* \t\r\n").partition("\n")[0]
        end = SENTENCE_END.search(opening, _SHORTEST_GIST)
        sentence = opening[: end.end()] if end else opening
    return without_links(sentence).replace("*", "").strip()
