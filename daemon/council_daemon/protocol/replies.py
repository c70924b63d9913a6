"""What the models said, once it has been validated. `roles/` asks for these shapes."""

from council_daemon.protocol.material import Data, DepthName, Persona, stored_as

SOMETHING_ELSE = "something else"


class Question(Data):
    text: str
    choices: tuple[str, ...] = ()


@stored_as("interview")
class Interview(Data):
    questions: tuple[Question, ...] = ()
    options: tuple[str, ...] = ()
    irreversible: bool = False
    depth_reason: str = ""
    depth: DepthName = "standard"
    best_fit: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()
    search_words: tuple[str, ...] = ()
    """For the search of the vault, which stays on this machine."""


@stored_as("brief")
class Brief(Data):
    options: tuple[str, ...] = ()
    good_answer: str = ""
    assumptions: tuple[str, ...] = ()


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


class Critique(Data):
    member: str
    critique: str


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
    tags: tuple[str, ...] = ()


@stored_as("ballot")
class Ballot(Data):
    rationale: str
    vote: str
    questions_for_user: tuple[str, ...] = ()


class TiedAnswer(Data):
    member: str
    summary: str


@stored_as("tie")
class TieDigest(Data):
    answers: tuple[TiedAnswer, ...]


@stored_as("synthesis")
class Synthesis(Data):
    verdict: str
    why: str
    first_step: str
    debated: tuple[str, ...] = ()
    minority_view: str = ""
    revisit_conditions: tuple[str, ...] = ()
    open_risks: tuple[str, ...] = ()
    review_in_days: int = 30
    forecasts: tuple[str, ...] = ()


@stored_as("memory")
class Memory(Data):
    gist: str
    lesson: str
    on_the_user: tuple[str, ...] = ()
    revisit: tuple[str, ...] = ()
    probabilities: tuple[int, ...] = ()
    """In percent, one for each of the Synthesizer's forecasts."""
