"""What the Researcher looks up: the topics before round 1, the gaps that members flag, and lines from the talk."""

from dataclasses import dataclass
from functools import lru_cache

from council_daemon.language.slugs import slug_of
from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.gates.gate import Gate, open_questions
from council_daemon.protocol.opening import pasted
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.depth import MAX_GAPS
from council_daemon.protocol.records.replies import Merge, Question, Research, Topics
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.stages import Stages, ask, attempts
from council_daemon.protocol.talk.messages import Message

GAPS_AFTER_ROUND = 2


@dataclass(frozen=True)
class Topic:
    """One thing that the Researcher looks up, with what came back, if anything has."""

    call: Call
    name: str
    """Its file's name, by which members cite it."""
    research: Research | None

    @property
    def run(self) -> int:
        """1 before the blind round, 2 for a gap that members flagged, and 0 for a line from the talk."""
        return 0 if self.call.message else step_names.parse(self.call.name).number or 1


def first_run(session: Session) -> Stages:
    if session.agenda.threads:
        yield from _plan_topics(session)
    yield attempts(session, calls(session, 1))


def _plan_topics(session: Session) -> Stages:
    yield attempts(session, [Call(step_names.RESEARCH_PLAN, "topics")])
    questions = (session.get(step_names.RESEARCH_PLAN, Topics) or Topics()).questions_for_user
    if questions and session.attended:
        items = open_questions(Question(text=text) for text in questions)
        yield from ask(session, "research", Gate(kind="clarify", items=items))
        if session.remarks("research") or any(answer.text for _, answer in session.said("research")):
            yield attempts(session, [Call(step_names.RESEARCH_REPLAN, "topics")])


def takes_gaps(session: Session, number: int) -> bool:
    """Gaps are researched once, after round 2. If nothing was to be searched for at first, nothing is now."""
    return number == GAPS_AFTER_ROUND and any(call.subject not in session.agenda.pages for call in calls(session, 1))


def gaps(session: Session) -> tuple[str, ...]:
    turns = (turn for number in range(1, GAPS_AFTER_ROUND + 1) for turn in session.turns(number).values())
    return tuple(dict.fromkeys(gap for turn in turns for gap in turn.research_gaps))


def calls(session: Session, run: int) -> list[Call]:
    pages = session.agenda.pages if run == 1 else ()
    if run == 1:
        planned = session.get(step_names.RESEARCH_REPLAN, Topics) or session.get(step_names.RESEARCH_PLAN, Topics)
        # Without a plan, the threads go as they are, but only if the user saw them.
        threads = session.agenda.threads if "interview" in session.gates or session.has(step_names.topic(1, 1)) else ()
        ticked = tuple(thread for thread in threads if thread in session.interview.threads)
        subjects = (*pages, *(planned.topics if planned else ticked)[: session.depth.topics[1]])
    else:  # Members have read the user's notes, so only the Moderator's rewording of a gap goes to the web.
        subjects = (session.merge(GAPS_AFTER_ROUND) or Merge()).gaps[:MAX_GAPS]
    declined = {thread.casefold() for thread in session.agenda.declined}
    allowed = addresses_in("\n".join(session.agenda.threads))
    return [
        Call(step_names.topic(run, number), "research", subject=topic)
        for number, topic in enumerate(subjects, start=1)
        if number <= len(pages)
        or not (topic.casefold() in declined or pasted.leads_to_a_page(topic, session.request, allowed))
    ]


def look_ups(*messages: Message) -> list[Call]:
    return [
        Call(step_names.numbered("lookup", each.number), "research", message=each.number, subject=each.look_up)
        for each in messages
        if each.look_up
    ]


def topics(session: Session) -> list[Topic]:
    """Every topic so far, whether or not its research has come back."""
    found: dict[str, Topic] = {}
    planned = (*calls(session, 1), *calls(session, 2)) if session.has("plan") else ()
    for call in (*planned, *look_ups(*session.messages)):
        name = _file_name(call.subject)
        if len(name) < 5 or name in found:  # Short names include those that Windows reserves, such as "nul".
            name = f"{name or 'topic'}-{len(found) + 1}"
        found[name] = Topic(call, name, session.get(call.name, Research))
    return list(found.values())


def sent_in_vain(session: Session) -> list[str]:
    """The lines that went to the web and brought nothing back. The user is told of those too."""
    return [each.call.subject for each in topics(session) if each.call.name in session.failures]


@lru_cache(maxsize=256)
def _file_name(topic: str) -> str:
    return slug_of(topic, 48)
