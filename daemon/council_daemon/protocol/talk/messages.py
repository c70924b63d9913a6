"""The shapes of a talk: what the user wrote, what was made of it, and what came of it."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from council_daemon.faults import Fault
from council_daemon.protocol.records.material import Data, Source, stored_as
from council_daemon.protocol.records.replies import PlanStep

MODERATOR = ""
"""Stands for the Moderator wherever a member's slug could."""

OFFER = "standing-"
"""How the id of a message begins if its words are the daemon's: those of the box that `standing.md` offers."""

Order = Literal["promote", "ask_again", "happened"]
"""What a message can have the daemon do with no model. `happened` reports a condition for thinking again."""
Kind = Literal["question", "full_answer", "reconsider", "refused", Order]


@dataclass(frozen=True)
class Line:
    """A box in `talk.md`, with what is indented under it."""

    text: str
    ticked: bool


@dataclass(frozen=True)
class Said:
    """A message that came as a file of its own, from `say`."""

    id: str
    text: str


class Fact(Data):
    """Something that the user reports as so. An order, a question or a "what if" is none."""

    text: str
    name: str = ""
    """The worksheet's input that it gives a new value, if any."""
    value: float = 0
    low: float = 0
    high: float = 0
    replaces: int = 0
    """The number of an earlier fact that it corrects or takes back."""
    casts_doubt: bool = False
    """It may overturn the verdict, in a way that the sums do not show."""

    @property
    def ends(self) -> tuple[float, float]:
        return (self.low, self.high) if self.low <= self.value <= self.high else (self.value, self.value)


@dataclass(frozen=True)
class TypedOver:
    """What the user has changed in `worksheet.md`."""

    facts: tuple[Fact, ...] | None = None
    """None if the note could not be read."""
    unused: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Inbox:
    """All that the user has written to a session, as it reads now."""

    lines: tuple[Line, ...] = ()
    """Empty if `talk.md` is missing, blank or unreadable. That counts as no change, since sync does all three."""
    said: tuple[Said, ...] = ()
    has_loose_text: bool = False
    """Something in `talk.md` stands beside no box."""
    troubles: tuple[Fault, ...] = ()
    worksheet: TypedOver = TypedOver()


class Message(Data):
    number: int
    date: dt.date
    text: str
    file: str = ""
    """The id of its file, if it came from `say`."""
    kind: Kind = "question"
    to: tuple[str, ...] = ()
    """Who is to reply, or whose full answer is to be quoted."""
    look_up: str = ""
    """The line to send to the web before anyone replies."""
    cause: str = ""
    """Why it was refused."""
    remedy: str = ""
    links: tuple[str, ...] = ()
    """The names of the sources that it brought."""
    withheld: dict[str, str] = {}  # noqa: RUF012  Pydantic copies it.
    """The session's sources that may no longer be read, by name, each with the reason."""

    def refused(self, fault: Fault) -> "Message":
        return self.model_copy(
            update={"kind": "refused", "to": (), "look_up": "", "cause": fault.cause, "remedy": fault.remedy}
        )


class Ticked(Data):
    """A ticked line of `talk.md`, by the number of the message that it sent."""

    message: int
    edited_to: str | None = None


@stored_as("heard")
class Heard(Data):
    """One change to what the user has written."""

    messages: tuple[Message, ...] = ()
    """The messages that came with this change."""
    ticked: tuple[Ticked, ...] = ()
    """Every ticked line as it now stands, in order. The next change is told from this."""
    unticked: tuple[str, ...] = ()
    """The words of lines that were unticked. If they have had no reply, the next tick sends them."""
    sources: tuple[Source, ...] = ()


class Supposed(Data):
    """Another value for one of the worksheet's inputs."""

    name: str
    value: float


class Rewritten(Data):
    """A text for the user to send or use, whole."""

    title: str
    text: str


@stored_as("reply")
class Reply(Data):
    answer: str
    facts: tuple[Fact, ...] = ()
    drafts: tuple[Rewritten, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    """New things for the user to do."""
    what_if: tuple[Supposed, ...] = ()
    full_answer_of: tuple[str, ...] = ()
    """The members whose final answers code is to quote below it."""
    lasting: tuple[str, ...] | None = None
    """The words of the message that are worth remembering. None if the model was not asked."""

    @property
    def text(self) -> str:
        """The answer, with its drafts quoted below it."""
        return "\n\n".join((self.answer, *("> " + each.text.replace("\n", "\n> ") for each in self.drafts)))


@stored_as("superseded")
class Superseded(Data):
    """A later session has replaced this one's verdict. That session writes the record."""

    by: str
    stands: bool
    """The later verdict is for the same course."""


@stored_as("replaced")
class Replaced(Data):
    """The sessions whose verdicts this one has replaced."""

    sessions: tuple[str, ...]
