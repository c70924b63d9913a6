"""Filing a session's notes once they are final. Each is created once, whole, and never touched again."""

from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.obsidian import inert
from council_daemon.protocol import research, review
from council_daemon.protocol.replies import Digest, Memory
from council_daemon.vault import memory
from council_daemon.vault.canvas import canvas
from council_daemon.vault.pages import Pages
from council_daemon.vault.setup import blank_memory


def steer(pages: Pages) -> None:
    if not pages.path("steer").exists():
        _file(pages, "steer", "steer")


def sources(pages: Pages) -> None:
    for source in pages.session.sources:
        if (note := pages.copies.get(source.name)) and not pages.path(note).exists():
            _file(pages, note, "source", source=source)


def expert(pages: Pages, slug: str) -> None:
    _file(pages, f"experts/{slug}/persona", "expert", persona=pages.session.members[slug])


def research_notes(pages: Pages, run: int) -> None:
    for finding in research.findings(pages.session):
        if finding.research and finding.call.round == run:
            _file(pages, f"research/{finding.name}", "research", finding=finding)


def transcript(pages: Pages, name: str) -> None:
    _file(pages, name, name)


def outcome(pages: Pages) -> None:
    files.create(pages.folder / "board.canvas", canvas(pages), within=pages.folder)
    _file(pages, "outcome", "outcome", tags=_tags(pages), promoted=False)


def promote(pages: Pages) -> bool:
    """Return False if the decision was there already."""
    if pages.session.request.private:
        raise Fault("A private session cannot be promoted.", "Copy what you want to keep from its outcome.")
    if not pages.session.decided:
        raise Fault("This session has no outcome yet.", "Promote it once it has one.")
    decision = pages.render("outcome", tags=_tags(pages), promoted=True)
    return files.create(pages.vault.decision(pages.id), decision, within=pages.vault.council)


def memories(pages: Pages, members: tuple[str, ...]) -> list[str]:
    """Give each member its entries. Return a notice for each note that could not take one."""
    notices: list[str] = []
    for member in members:
        written = pages.session.get(f"memory/{member}", Memory)
        wanted = {
            "journal": True,
            "on-the-user": written and written.on_the_user,
            "revisit": written and written.revisit,
        }
        for note in filter(wanted.get, wanted):
            entry = pages.render("memory-entry", note=note, member=member, memory=written)
            blank = blank_memory(member, pages.name(member), f"{note}.md")
            with _noted(notices, f"members/{member}/{note}.md got no entry."):
                memory.remember(pages.vault, pages.vault.members / member / f"{note}.md", pages.id, entry, blank)
    return notices


def review_note(pages: Pages) -> list[str]:
    """File `review.md`, and add a line on it to each journal that has this session's entry."""
    session, gate = pages.session, review.concluding_gate(pages.session)
    _file(pages, "review", "review", gate=gate)
    notices: list[str] = []
    for member in () if session.request.private else session.members:
        line = pages.render("review-line", gate=gate, member=member)
        with _noted(notices, f"members/{member}/journal.md got no line on the review."):
            memory.annotate(pages.vault, pages.vault.members / member / "journal.md", pages.id, line)
    return notices


@contextmanager
def _noted(notices: list[str], loss: str) -> Iterator[None]:
    """One member's bad note is only noted. A full disk passes, so then the whole step is tried again."""
    try:
        yield
    except Fault as fault:
        if type(fault) is files.WriteFailed:
            raise
        notices.append(f"{loss} {fault}")


def _file(pages: Pages, note: str, layout: str, **variables: object) -> None:
    path = pages.path(note)
    if path.is_file() and not path.stat().st_size:  # What a click on a link leaves, if it comes too early.
        files.remove(path)
    files.create(path, pages.render(layout, **variables), within=pages.folder)


def _tags(pages: Pages) -> list[str]:
    digests = (pages.session.get(f"digest-{round.number}", Digest) for round in pages.session.rounds)
    latest = [digest.tags for digest in digests if digest and digest.tags][-1:]
    tags = (inert.tag(tag) for tags in latest for tag in tags)
    return [] if pages.session.request.private else list(dict.fromkeys(filter(None, tags)))
