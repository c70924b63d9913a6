"""What the user has told the council, and what it asked in vain. Prompts and notes show the same account."""

from dataclasses import dataclass

from council_daemon.protocol.debate.checkpoint import questions
from council_daemon.protocol.gates.gate import GateKind
from council_daemon.protocol.opening import also_read
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Topics
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps.steps import decision

_LONGEST_RETOLD = 3000


@dataclass(frozen=True)
class Clarification:
    phase: int
    """0 is the interview, 1 the research, 2 the blind round, 3 the debate."""
    question: str
    """Empty for something that the user volunteered."""
    answer: str


def is_retold_whole(session: Session) -> bool:
    """A text under review, or a long one, would lose too much in the retelling. Members get it beside the question."""
    return session.shape != "review" and len(session.request.question) <= _LONGEST_RETOLD


def clarifications(session: Session) -> list[Clarification]:
    phases = {"interview": 0, "research": 1, step_names.numbered("checkpoint", 1): 2}
    found = []
    for gate in session.gates:
        if gate not in phases and step_names.parse(gate).family != "checkpoint":
            continue
        phase = phases.get(gate, 3)
        for item, answer in session.said(gate):
            if item.text:
                found.append(Clarification(phase, item.text, answer.text))
            elif (item.kind != "checklist" or item.key == also_read.KEY or item.sends) and answer.own_words:
                found.append(Clarification(phase, "", answer.own_words))
        found += [Clarification(phase, "", remark) for remark in session.remarks(gate)]
    return found


def users_words(session: Session) -> list[str]:
    """All that the user asked, answered and added, but for what they linked."""
    request, answers = session.request, [each.answer for each in clarifications(session)]
    later = [*(each.text for each in session.messages), *([chosen.choice] if (chosen := decision(session)) else [])]
    return [request.question, *request.options, *answers, *session.facts, *later]


def typed_at(session: Session, *kinds: GateKind) -> list[str]:
    """The user's words at gates that ask only for a tick."""
    answered = (
        answer for gate in session.gates for offered, answer in session.askings(gate) if offered.gate.kind in kinds
    )
    words = (
        text for each in answered for text in (*(answer.own_words for answer in each.answers.values()), each.remarks)
    )
    return list(filter(None, words))


def unasked(session: Session) -> list[str]:
    """Questions that never reached the user: the session was hands-off, or no round could follow."""
    if not session.council_sat and session.verdict:
        return []
    found = [] if "interview" in session.gates else [question.text for question in session.interview.questions]
    if "research" not in session.gates:
        found += (session.get(step_names.RESEARCH_PLAN, Topics) or Topics()).questions_for_user
    for round in session.rounds:
        checkpoint = step_names.numbered("checkpoint", round.number)
        passed = session.close is not None or round is not session.rounds[-1]
        if passed and not session.said(checkpoint):
            found += questions(session, round.number)
    return list(dict.fromkeys(found))


def open_at_vote(session: Session) -> list[str]:
    raised = (question for ballot in session.tally.ballots.values() for question in ballot.questions_for_user)
    return list(dict.fromkeys((*raised, *unasked(session))))


def unseen_by_winner(session: Session) -> list[str]:
    """What the user said after the winning answer was written, perhaps while its author argued the other side."""
    written = session.rounds[session.won.round - 1]
    later = (news for round in session.rounds[written.number :] for news in round.news)
    return list(dict.fromkeys((*later, *session.facts[written.facts :])))
