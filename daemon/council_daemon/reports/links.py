"""Links to a session's notes and members, and a model's words with their citations turned into links."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from council_daemon.language.slugs import slug_of
from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown.links import is_linkable
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.session import Session
from council_daemon.reports.render import link


@dataclass(frozen=True)
class Links:
    """Layouts know this as `to`. It holds names and paths only, so a layout cannot reach the session through it."""

    id: str
    council_folder: str
    folder: str
    """The session's. Both folders are given from the vault's root."""
    names: dict[str, str]
    experts: frozenset[str]
    steps: frozenset[str]
    is_over: bool
    """Whether the turns are in `record.md`. Until then each has only its note in `turns/`."""
    citable: dict[str, str]
    """The link target for each name that a model may cite."""
    originals: dict[str, str]
    """The link target of the user's own file, for each source that has a copy in the session."""
    locate: Callable[[str], str] = str
    """Gives the way from the sessions folder to another session, which may have been moved or renamed."""

    @classmethod
    def of(cls, session: Session, id: str, council_folder: str, folder: str) -> Self:
        attached = {s.name: s.path for s in session.sources if s.sha256 and not s.problem and s.kind != "note"}
        notes = {found.name: f"research/{found.name}" for found in research.topics(session) if found.research}
        if session.has("worksheet"):
            notes["worksheet"] = "worksheet"
        return cls(
            id=id,
            council_folder=council_folder,
            folder=folder,
            names={slug: persona.name for slug, persona in session.members.items()},
            experts=frozenset(slug for slug, persona in session.members.items() if persona.expert),
            steps=frozenset(session.records),
            is_over=session.has("verdict") or session.ended,
            citable=attached | {name: _target(folder, note) for name, note in (copies(session) | notes).items()},
            originals={
                source.name: source.path.removesuffix(".md")
                for source in session.sources
                if source.text and source.kind != "session" and source.path and is_linkable(source.path)
            },
        )

    def citing_originals(self) -> Self:
        """For the notes that the user acts on. Transcripts cite the copies, or they would flood a note's backlinks."""
        return replace(self, citable=self.citable | self.originals)

    def note(self, note: str, label: object = "", *, cell: bool = False) -> Markup:
        """A link to one of the session's notes, or to the heading in `record.md` that has this name."""
        if _is_in_the_record(note):
            return link(f"{self.folder}/record", label, heading=note, cell=cell)
        return link(f"{self.folder}/{note}", label, cell=cell)

    def heading(self, name: str) -> Markup:
        """A heading of `record.md`, just as links spell it. Code makes each name, from slugs."""
        return Markup(name if is_linkable(name) else inert.line(name))

    def council(self, note: str, label: object = "", *, cell: bool = False) -> Markup:
        return link(f"{self.council_folder}/{note}".removeprefix("./"), label, cell=cell)

    def other_session(self, name: str, label: object, note: str = "status") -> Markup:
        return self.council(f"sessions/{self.locate(name)}/{note}", label)

    def turn(self, number: int, member: str, label: object = "") -> Markup:
        """A link to the turn that counts, labelled with the member's name unless a label is given."""
        if self.is_over:
            return self.note(step_names.turn(number, member), label or self.name(member))
        fresh = step_names.turn(number, member, fresh=True) in self.steps
        return self.note(f"turns/{step_names.turn(number, member, fresh=fresh)}", label or self.name(member))

    def name(self, member: str) -> str:
        return self.names[member]

    def member(self, member: str, *, cell: bool = False) -> Markup:
        if member in self.experts:
            return self.note(f"experts/{member}", self.name(member), cell=cell)
        return self.council(f"members/{member}/persona", self.name(member), cell=cell)

    def source(self, source: Source) -> Markup:
        target = self.citable.get(source.name, "")
        if target.startswith(f"{self.folder}/record#"):
            return self.note(target.rpartition("#")[2], source.name)
        return link(target, source.name) if target else Markup(inert.line(source.name))

    def prose(self, text: str) -> Markup:
        """A model's paragraphs, with its citations as links."""
        return Markup(inert.block(text, self.citable))

    def sentence(self, text: str) -> Markup:
        """A model's words on one line, to follow a label or a bullet, with its citations as links."""
        return Markup(inert.phrase(text, self.citable))


def readings(session: Session) -> dict[str, Source]:
    """Each time that a source was read as text, by the heading of that copy in `record.md`."""
    numbered = enumerate((source for source in session.readings if source.text), start=1)
    return {
        f"sources/{number}-{slug_of(each.name, 48, whole_words=False) or 'source'}": each for number, each in numbered
    }


def copies(session: Session) -> dict[str, str]:
    """The heading of each source's latest copy, by the source's name."""
    return {source.name: heading for heading, source in readings(session).items() if source in session.sources}


def _is_in_the_record(note: str) -> bool:
    return note.startswith(("sources/", "research/", "experts/", "round-"))


def _target(folder: str, note: str) -> str:
    return f"{folder}/record#{note}" if _is_in_the_record(note) else f"{folder}/{note}"
