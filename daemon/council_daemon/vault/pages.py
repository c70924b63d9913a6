"""A session's notes: where each is, how to link to it, and how to fill in its layout."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from markupsafe import Markup
from slugify import slugify

from council_daemon.obsidian import inert
from council_daemon.protocol import briefing, checkpoint, interview, progress, research
from council_daemon.protocol.depth import DEPTHS
from council_daemon.protocol.material import Source
from council_daemon.protocol.session import Session
from council_daemon.reports import views
from council_daemon.reports.render import link, render
from council_daemon.vault.paths import Vault

_VIEWS = {
    "briefing": briefing,
    "checkpoint": checkpoint,
    "depths": DEPTHS,
    "interview": interview,
    "progress": progress,
    "research": research,
    "views": views,
}


@dataclass(frozen=True)
class Pages:
    vault: Vault
    id: str
    """The folder's name. It is the request's own `session`, unless the user renamed the folder."""
    session: Session

    @cached_property
    def folder(self) -> Path:
        return self.vault.sessions / self.id

    def path(self, note: str) -> Path:
        return self.folder / f"{note}.md"

    def render(self, layout: str, /, **variables: Any) -> str:
        return render(layout, to=self, session=self.session, request=self.session.request, **_VIEWS, **variables)

    # For the layouts

    def note(self, note: str, label: object = "", *, cell: bool = False) -> Markup:
        return link(f"{self._target}/{note}", label, cell=cell)

    def council(self, note: str, label: object = "") -> Markup:
        return link(self.vault.target(self.vault.council / note), label)

    def turn(self, number: int, member: str, label: object, *, cell: bool = False) -> Markup:
        return self.note(f"turns/{self.session.turn_step(number, member)}", label, cell=cell)

    def name(self, member: str) -> str:
        return self.session.members[member].name

    def member(self, member: str, *, cell: bool = False) -> Markup:
        if self.session.members[member].expert:
            return self.note(f"experts/{member}/persona", self.name(member), cell=cell)
        return link(self.vault.target(self.vault.members / member / "persona"), self.name(member), cell=cell)

    def source(self, source: Source) -> Markup:
        target = self._citable.get(source.name)
        return link(target, source.name) if target else Markup(inert.line(source.name))

    def prose(self, text: str) -> Markup:
        """A model's paragraphs, with its citations as links."""
        return Markup(inert.block(text, self._citable))

    def sentence(self, text: str) -> Markup:
        """The same on one line, to follow a label or a bullet."""
        return self.prose(" ".join(text.split())) if "[[" in text else Markup(inert.line(text))

    @cached_property
    def copies(self) -> dict[str, str]:
        """The note in `sources/` for each source that was read as text."""
        read = (source for source in self.session.sources if source.text)
        slugs = ((source.name, slugify(source.name, max_length=48) or "source") for source in read)
        return {name: f"sources/{number}-{slug}" for number, (name, slug) in enumerate(slugs, start=1)}

    @cached_property
    def _target(self) -> str:
        return self.vault.relative(self.folder)

    @cached_property
    def _citable(self) -> dict[str, str]:
        attached = {s.name: s.path for s in self.session.sources if s.sha256 and not s.problem and s.kind != "note"}
        notes = {found.name: f"research/{found.name}" for found in research.findings(self.session) if found.research}
        return attached | {name: f"{self._target}/{note}" for name, note in (self.copies | notes).items()}
