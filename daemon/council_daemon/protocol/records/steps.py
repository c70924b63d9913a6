"""The four things that can be due. Each has a name, and is done once a record of that name exists."""

from dataclasses import dataclass
from enum import Enum, auto

from council_daemon.protocol.gates.gate import Gate
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Data

Task = str
"""What a call is for: a key of the table in `roles/tasks.py`."""


class Action(Enum):
    """What an `Act` does. `engine/session/actions.py` has a case for each."""

    ESTIMATE = auto()
    READ_FACTS = auto()
    FILE_FIRST_OPINION = auto()
    FILE_RECORD = auto()
    FILE_WORKSHEET = auto()
    FILE_TRANSCRIPT = auto()
    FILE_OUTCOME = auto()
    FILE_STEPS = auto()
    FILE_MEMORY = auto()
    FILE_REVIEW = auto()
    PROMOTE = auto()
    READ_MESSAGES = auto()
    REMEMBER = auto()
    ASK_AGAIN = auto()
    RECONVENE = auto()
    RECONSIDER = auto()
    CARRY_OVER = auto()
    SUPERSEDE = auto()


@dataclass(frozen=True)
class Call:
    """Ask a model. A failed attempt is recorded under `failure_name`, and leaves the step due."""

    name: str
    task: Task
    member: str = ""
    round: int = 0
    message: int = 0
    """The number of the message in the talk that it answers."""
    subject: str = ""
    """The research topic, or the kind of wildcard that the user asked for."""
    attempt: int = 1
    dispensable: bool = False
    """The verdict does not depend on it, so the user is not asked for more money on its account."""

    @property
    def failure_name(self) -> str:
        return step_names.failure(self.name, self.attempt)

    @property
    def fresh(self) -> bool:
        return step_names.parse(self.name).fresh


@dataclass(frozen=True)
class Ask:
    """Offer a gate, recorded under `offer_name`, and wait for its answer."""

    offer_name: str
    gate: Gate
    waits: bool = True
    """False to read the gate only once more, and record it as either answered or unsent."""

    @property
    def name(self) -> str:
        return step_names.answer(self.offer_name)


@dataclass(frozen=True)
class Decide:
    """Record a ruling. It is then read back and never worked out again, so later edits and upgrades cannot alter it."""

    name: str
    data: Data


@dataclass(frozen=True)
class Act:
    """Do something in the vault. Every action is safe to repeat after a crash."""

    name: str
    action: Action
    about: str = ""
    """The step, note or message that it acts on, if the session alone does not tell."""


Step = Call | Ask | Decide | Act
