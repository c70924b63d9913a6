"""The names of steps, which are also the paths of their records. They are built and taken apart here alone.

A step that happens once has a plain name, such as `brief` or `close`, and needs no function.

- A model's reply: `first-opinion`, `interview`, `audit`, `research-1/topic-2`, `round-2/holt`, `vote/holt`, `advice`,
  `check`, `synthesis`, `memory/holt`. A failed attempt ends in `.failed-1`, and a fresh start in `.fresh`.
- A gate as offered and as answered: `gates/tie`, `gates/tie.answered`. After that its note is never read again.
- A ruling by code: `plan`, `seats`, `round-2`, `close`, `verdict`, `cancel`, `done`.
- The talk: `talk-1` holds new messages; `lookup-1`, `reply-1/holt` and `reconsider-1` are what came of message 1.
- `progress-1` is how `steps.md` read after a change.
- `language-1` is the language that the user changed to.
- `figures-1` is what stands typed over in `worksheet.md`.
- `request` is the request as it was sent, and `filed/outcome` says that a note was written.
- `carried` is what a Reconsider took over, and `replaced` the verdicts that it replaced, which get a `superseded-1`.
"""

import re
from dataclasses import dataclass

FIRST_OPINION, INFORMED_OPINION = "first-opinion", "first-opinion-2"
ADVICE, MENDED_ADVICE, SECOND_CHECK = "advice", "advice-2", "check-2"
RESEARCH_PLAN, RESEARCH_REPLAN = "research-1/plan", "research-1/replan"
FILED_VOTES, FILED_OUTCOME, FILED_MEMORY, FILED_REVIEW = "filed/votes", "filed/outcome", "filed/memory", "filed/review"

_ATTEMPT = re.compile(r"(?P<call>.*?)(?P<fresh>\.fresh)?(?P<failed>\.failed-\d+)?")
_NUMBERED = re.compile(r"(.+?)-(\d+)(?:\..*)?")
_TASK_OF_A_MEMBER = {"round": "turn", "vote": "ballot", "memory": "memory", "reply": "reply"}
_TASK_OF_A_LEAF = {"plan": "topics", "replan": "topics", "merge": "merge", "wildcard": "experts"}


@dataclass(frozen=True)
class StepName:
    """A name, taken apart. `round-2/holt.failed-1` has the family `round`, the number 2 and the leaf `holt`."""

    family: str
    number: int | None
    leaf: str
    call: str
    """The name without any mark of a fresh start or a failed attempt."""
    fresh: bool

    @property
    def member(self) -> str | None:
        """Whose turn, ballot, memory or reply it is."""
        return self.leaf if self.leaf and self.family in _TASK_OF_A_MEMBER else None

    @property
    def task(self) -> str:
        """The task of the call with this name. A call with a plain name is named for its task."""
        if self.member:
            return _TASK_OF_A_MEMBER[self.family]
        return "research" if self.family == "lookup" else _TASK_OF_A_LEAF.get(self.leaf, self.family)


def parse(step: str) -> StepName:
    attempt = _ATTEMPT.fullmatch(step)
    assert attempt  # Both marks are optional, so any name matches.
    head, _, leaf = attempt["call"].partition("/")
    found = _NUMBERED.fullmatch(head)
    family, number = (found[1], int(found[2])) if found else (head, None)
    return StepName(family, number, leaf, attempt["call"], bool(attempt["fresh"]))


def numbered(series: str, number: int) -> str:
    """One of a series, such as `round-2`, `checkpoint-1`, `digest-2`, `facts-1`, `budget-1` or `review-3`."""
    return f"{series}-{number}"


# Calls


def turn(round: int, member: str, *, fresh: bool = False) -> str:
    return f"round-{round}/{member}{'.fresh' * fresh}"


def ballot(member: str) -> str:
    return f"vote/{member}"


def memory(member: str) -> str:
    return f"memory/{member}"


def reply(message: int, member: str) -> str:
    """The Moderator's has no member."""
    return f"reply-{message}/{member}".rstrip("/")


def merge(round: int) -> str:
    return f"checkpoint-{round}/merge"


def wildcard(round: int) -> str:
    return f"checkpoint-{round}/wildcard"


def topic(run: int, number: int) -> str:
    return f"research-{run}/topic-{number}"


def failure(call: str, attempt: int) -> str:
    return f"{call}.failed-{attempt}"


def failed_call(failure: str) -> str:
    """The call that a failure's record is about."""
    return failure.partition(".failed-")[0]


# Gates


def failure_gate(wave: str, number: int) -> str:
    return f"failure-{wave}-{number}"


def offer(gate: str, times_before: int = 0) -> str:
    return f"gates/{gate}.again-{times_before}" if times_before else f"gates/{gate}"


def answer(offer: str) -> str:
    return f"{offer}.answered"


def unsent(offer: str) -> str:
    """That a gate was read for the last time, and had not been sent."""
    return f"unsent/{offer.removeprefix('gates/')}"


def offer_of(answer: str) -> str:
    return answer.removesuffix(".answered")


def gate_of(step: str) -> str:
    """The gate that an offer or an answer belongs to."""
    return offer_of(step).removeprefix("gates/").partition(".again-")[0]


# Work in the vault


def filed(note: str) -> str:
    """That a note was written, such as `filed/outcome`."""
    return f"filed/{note}"


def sources_of(step: str) -> str:
    """What the copies of a step's sources are filed as."""
    return f"sources-{step.replace('/', '-')}"


def expert(slug: str) -> str:
    """What an expert's persona is filed as."""
    return f"expert-{slug}"


def reported(step: str) -> str:
    """What the user's words in a review or a message are filed as, in the members' memory."""
    return f"reported-{step}"


def changes(review: str) -> str:
    """The series of edits made to the outcome while a review was open."""
    return f"{review}.change"


def is_change(step: str) -> bool:
    return ".change-" in step


def reconvened(review: str) -> str:
    return f"{review}.reconvened"


def is_reconvened(step: str) -> bool:
    return step.endswith(".reconvened")


def reconsidered(message: int) -> str:
    """That a message started a new session."""
    return f"reconsider-{message}"
