"""What a session starts from: the request, the personas and the sources."""

import datetime as dt
from collections.abc import Callable
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from council_daemon.language import later
from council_daemon.protocol.records.reach import Reach

DepthName = Literal["quick", "standard", "deep"]
Shape = Literal["choice", "estimate", "review"]
"""What is asked: which option, how much or how likely, or what is wrong with a plan."""
Interrupt = Literal["needed", "always", "never"]
ProviderName = str
"""A vendor, one of the user's servers, `mixed` or `local`."""

PRIVATE_TITLE = later("Private question")
EXPERTS = "experts"
RESIDENTS = "residents"


class Data(BaseModel):
    """Anything that a record can hold. A field added later needs a default, so that older vaults still open."""

    model_config = ConfigDict(frozen=True, defer_build=True)


KINDS: dict[str, type[Data]] = {}
"""The shapes that a record can hold, by the name each is stored under. The names are part of the vault's format."""

_Shape = TypeVar("_Shape", bound=type[Data])


def stored_as(kind: str) -> Callable[[_Shape], _Shape]:
    """Let a shape be the content of a record."""

    def register(shape: _Shape) -> _Shape:
        KINDS[kind] = shape
        return shape

    return register


class Persona(Data):
    slug: str
    name: str
    prior_job: str = ""
    lens: str = ""
    voting: bool = True
    model: str = ""
    debate_model: str = ""
    sheet: str = ""
    """The body of `persona.md`: biography, voice and method."""
    expert: bool = False
    """Made for one session, and so without a memory."""


SourceKind = Literal["note", "pdf", "image", "session"]
"""Whatever is read as text counts as a note."""


class Candidate(Data):
    """A file that was found but not read. Under "Also read?", no model hears of it until it is ticked and sent."""

    name: str
    path: str = ""
    part: str = ""
    """The heading or block, if only that is meant."""
    kind: SourceKind = "note"
    size: int = 0
    """Roughly how many bytes it has, for the estimate of the cost."""
    why: str = ""
    """A few words on why it is offered."""
    linked: bool = False
    """The user linked or embedded it, so it comes ticked, and is named if it is not read. If not, it is suggested."""
    problem: str = ""
    """Why it could not be read, and the fix."""

    @property
    def target(self) -> str:
        return f"{self.path}#{self.part}" if self.part else self.path


class Source(Data):
    """Something the user linked to."""

    name: str
    """What members cite it as: the file's name, with the heading or block if the link named one."""
    path: str = ""
    """From the vault's root. Empty if the link leads nowhere."""
    kind: SourceKind = "note"
    size: int = 0
    text: str = ""
    """Of an attachment, only what the model might not see in the file itself."""
    media_type: str = ""
    sha256: str = ""
    pages: int = 0
    """Of an attached PDF, or how many pictures go in the file's place. They bound what a call can cost."""
    problem: str = ""
    """Why the council cannot read it, and the fix."""
    caveat: str = ""
    """What its owner sees in it, and the council does not."""
    converted: bool = False
    """The model gets copies, decrypted or scaled. `sha256` is the original's, and `size` and `media_type` theirs."""
    embeds: tuple[Candidate, ...] = ()
    about_user: bool = False
    """It is the user's profile, `About me.md`."""

    @property
    def pictures(self) -> int:
        return max(1, self.pages) if self.media_type.startswith("image/") else 0

    def withheld(self, reason: str) -> "Source":
        """Only its name and the reason, if there is a reason."""
        return Source(name=self.name, path=self.path, kind=self.kind, problem=reason) if reason else self


class Lack(Data):
    """Something that one of a session's vendors cannot do, so that the whole session does without it."""

    vendor: str
    of: Literal["web", "pdfs", "images"]


class Criterion(Data):
    name: str
    weight: float
    """Its share of the whole, from 0 to 1."""


@stored_as("request")
class Request(Data):
    """The request as it was sent, with all that was settled at that moment."""

    session: str
    date: dt.date
    path: str
    question: str
    title: str
    """The question on one line."""
    line: str = ""
    """If it was only a tagged line of its note, that line's key."""
    origin: str = ""
    """The step of an earlier session that started this one, if one did."""
    by_agent: bool = False
    """An agent reads its replies, so they may not retell the user's other sessions."""
    confirmed: bool = True
    """If not, the session waits at its interview, and its links are only listed until Send is ticked there."""
    depth: DepthName | Literal["instant"] | None = None
    cast: tuple[str, ...] = (RESIDENTS,)
    options: tuple[str, ...] = ()
    interrupt: Interrupt = "needed"
    web: bool = True
    private: bool = False
    provider: ProviderName = "claude"
    embedded: bool = False
    budget: float = 10
    follows: str = ""
    reconsiders: str = ""
    """The user's reason, if Reconsider started this session from the talk of the one that it follows."""
    hunch: str = ""
    personas: tuple[Persona, ...] = ()
    """Everyone in `members/`, voting or not."""
    sources: tuple[Source, ...] = ()
    unread: tuple[Source, ...] = ()
    """Links that wait for consent: names and sizes, without their text."""
    candidates: tuple[Candidate, ...] = ()
    """The links in its properties and below its Send box."""
    addresses: tuple[str, ...] = ()
    """The web addresses in the note."""
    vendors: tuple[str, ...] = ()
    """Everyone who may read the session."""
    confined: bool = False
    """What it wrote stays with those vendors: the request itself chose its provider, or that is a server."""
    deal: tuple[str, ...] = ()
    """The models of a mixed council. The first seat has the first, and so on round."""
    lacks: tuple[Lack, ...] = ()

    language: str = "en"
    """That of the daemon's own words, and of numbers and dates."""
    language_is_named: bool = False
    """The request or the settings name it, so the models are told. If not, they follow the question."""
    shape: Shape | None = None
    criteria: tuple[Criterion, ...] = ()
    audit: bool = True
    """False if the settings left the Auditor out."""
    first_opinion: bool = True
    """False if the session does without one."""
    format: int = 1
    """The vault format under which the session began. Only `vault/upgrade.py` reads it."""

    @property
    def council_depth(self) -> DepthName | None:
        """The depth that it asks of a council. An instant answer has no council."""
        return None if self.depth == "instant" else self.depth

    @property
    def linked(self) -> tuple[Source, ...]:
        """All that its question links, read or waiting for consent."""
        return (*self.sources, *self.unread)

    @property
    def has_auditor(self) -> bool:
        """The embedded model would get the Auditor's tasks wrong."""
        return self.audit and not self.embedded

    @property
    def reach(self) -> Reach:
        vendors = () if self.provider == "local" else self.vendors or (self.provider,)
        return Reach(frozenset(vendors), self.web, self.private, self.confined)

    @property
    def problem(self) -> str:
        """The question as properties, logs and alerts may show it."""
        return PRIVATE_TITLE if self.private else self.title

    @property
    def residents(self) -> tuple[Persona, ...]:
        return tuple(persona for persona in self.personas if persona.voting)
