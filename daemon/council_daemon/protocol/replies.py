"""What the models said, once it has been validated. `roles/` asks for these shapes."""

from council_daemon.protocol.material import Data, DepthName, Persona

SOMETHING_ELSE = "something else"


class Question(Data):
    text: str
    choices: tuple[str, ...] = ()


class Interview(Data):
    questions: tuple[Question, ...] = ()
    options: tuple[str, ...] = ()
    irreversible: bool = False
    depth_reason: str = ""
    depth: DepthName = "standard"
    best_fit: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()


class Brief(Data):
    options: tuple[str, ...] = ()
    good_answer: str = ""
    assumptions: tuple[str, ...] = ()


class Experts(Data):
    experts: tuple[Persona, ...]


class Topics(Data):
    topics: tuple[str, ...] = ()
    questions_for_user: tuple[str, ...] = ()


class Evidence(Data):
    url: str
    title: str
    cited: bool


class Research(Data):
    summary: str
    uncertainty: str
    evidence: tuple[Evidence, ...]


class Critique(Data):
    member: str
    critique: str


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


class Merge(Data):
    """What the members raised in a round, without the duplicates."""

    questions: tuple[Question, ...] = ()
    gaps: tuple[str, ...] = ()
    proposals: tuple[Proposal, ...] = ()


class Digest(Data):
    summary: str
    tags: tuple[str, ...] = ()


class Ballot(Data):
    rationale: str
    vote: str
    questions_for_user: tuple[str, ...] = ()


class TiedAnswer(Data):
    member: str
    summary: str


class TieDigest(Data):
    answers: tuple[TiedAnswer, ...]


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


class Memory(Data):
    gist: str
    lesson: str
    on_the_user: tuple[str, ...] = ()
    revisit: tuple[str, ...] = ()
    probabilities: tuple[int, ...] = ()
    """In percent, one for each of the Synthesizer's forecasts."""
