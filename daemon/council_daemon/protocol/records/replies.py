"""What the models said, once it has been validated. `roles/` asks for these shapes."""

import datetime as dt
from typing import Literal

from council_daemon.protocol.records.material import Data, DepthName, Persona, Shape, stored_as

SOMETHING_ELSE = "something else"

Fate = Literal["correction", "in_plan", "risk", "set_aside"]
"""What the reply can make of a finding."""


class Question(Data):
    text: str
    choices: tuple[str, ...] = ()
    asked_by: tuple[str, ...] = ()
    why: str = ""


@stored_as("prose")
class Prose(Data):
    """A reply to the user in free prose: the first opinion, or the council's advice."""

    text: str


@stored_as("interview")
class Interview(Data):
    questions: tuple[Question, ...] = ()
    options: tuple[str, ...] = ()
    irreversible: bool = False
    depth_reason: str = ""
    depth: DepthName = "standard"
    best_fit: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()
    shape: Shape = "choice"
    assumptions: tuple[str, ...] = ()
    search_words: tuple[str, ...] = ()
    """For the search of the vault, which stays on this machine."""
    private_words: tuple[str, ...] = ()
    """The user's names and figures that code found in the threads. They are shown beside Send, outside any fold."""


@stored_as("brief")
class Brief(Data):
    question: str = ""
    """Retold in neutral words. A model sides with whatever its asker seems to believe."""
    options: tuple[str, ...] = ()
    good_answer: str = ""
    unit: str = ""
    """Of the figure that each member gives, in an estimate."""
    limits: tuple[str, ...] = ()
    """The hard limits that the user stated. The check is asked about each."""
    assumptions: tuple[str, ...] = ()
    disproved: tuple[str, ...] = ()
    """What the interview or a reconsidered verdict assumed, and the user has since shown to be false."""


@stored_as("experts")
class Experts(Data):
    experts: tuple[Persona, ...]


@stored_as("topics")
class Topics(Data):
    topics: tuple[str, ...] = ()
    questions_for_user: tuple[str, ...] = ()


class Evidence(Data):
    url: str
    title: str
    cited: bool


@stored_as("research")
class Research(Data):
    summary: str
    uncertainty: str
    evidence: tuple[Evidence, ...]
    accessed: dt.date | None = None
    """Set if it was carried over, and so is older than its record."""

    @property
    def cited(self) -> list[Evidence]:
        return [page for page in self.evidence if page.cited]


class Critique(Data):
    member: str
    critique: str


class Finding(Data):
    """Something that the user must know, whoever wins. In a review it has a quote and a fix."""

    text: str
    quote: str = ""
    fix: str = ""
    verified: bool = True
    """False if code looked for the quote, and it is not there."""


@stored_as("turn")
class Turn(Data):
    answer: str
    stance: str
    conviction: int
    headline: str
    concession: str = ""
    questions_for_user: tuple[str, ...] = ()
    research_gaps: tuple[str, ...] = ()
    critiques: tuple[Critique, ...] = ()
    what_changed: str = ""
    cross_examination: str = ""
    steelman: str = ""
    findings: tuple[Finding, ...] = ()
    figure: float | None = None


class Proposal(Data):
    member: str
    option: str


@stored_as("merge")
class Merge(Data):
    """What the members raised in a round, without the duplicates."""

    questions: tuple[Question, ...] = ()
    gaps: tuple[str, ...] = ()
    proposals: tuple[Proposal, ...] = ()


@stored_as("digest")
class Digest(Data):
    summary: str


@stored_as("ballot")
class Ballot(Data):
    rationale: str
    vote: str
    scores: tuple[tuple[int, ...], ...] = ()
    """A row for each option, and in it a score for each criterion."""
    questions_for_user: tuple[str, ...] = ()


class TiedAnswer(Data):
    member: str
    summary: str


@stored_as("tie")
class TieDigest(Data):
    answers: tuple[TiedAnswer, ...]


class PlanStep(Data):
    action: str
    branches: tuple[str, ...] = ()
    """Each is a sentence of the form "If this, then that"."""
    by: dt.date | None = None


class Enquiry(Data):
    what: str
    from_whom: str = ""
    by_when: str = ""


class Draft(Data):
    to: str
    text: str


class Weighed(Data):
    """What the reply made of one or more findings that say the same."""

    numbers: tuple[int, ...]
    summary: str
    fate: Fate
    note: str = ""


class Doubt(Data):
    """Why one of the Auditor's corrections, known by its number, may itself be wrong."""

    correction: int
    because: str


class Mend(Data):
    flaw: int
    mended: bool
    how: str = ""


@stored_as("synthesis")
class Synthesis(Data):
    """The council's reply, and the card that is drawn from it."""

    verdict: str
    why: str
    first_step: str
    text: str = ""
    """The reply itself, in Markdown."""
    changed: tuple[str, ...] = ()
    """What the first opinion missed or had wrong."""
    tags: tuple[str, ...] = ()
    debated: tuple[str, ...] = ()
    minority_view: str = ""
    revisit_conditions: tuple[str, ...] = ()
    open_risks: tuple[str, ...] = ()
    review_in_days: int = 30
    forecasts: tuple[str, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    """In order of date, the first step included."""
    find_out: tuple[Enquiry, ...] = ()
    drafts: tuple[Draft, ...] = ()
    findings: tuple[Weighed, ...] = ()
    doubted_corrections: tuple[Doubt, ...] = ()
    objections: tuple[str, ...] = ()
    """The Synthesizer's own reasons not to act on the verdict."""
    same_advice: tuple[str, ...] = ()
    """Members who named another stance than the winner, and yet advise the same."""
    flaws: tuple[Mend, ...] = ()
    because: str = ""
    """Why a verdict that was reconsidered stands, or has changed."""
    replaces_earlier: bool = False
    """A follow-up's verdict takes the place of the earlier session's."""


@stored_as("memory")
class Memory(Data):
    gist: str
    lesson: str
    on_the_user: tuple[str, ...] = ()
    revisit: tuple[str, ...] = ()
    probabilities: tuple[int, ...] = ()
    """In percent, one for each of the Synthesizer's forecasts."""
