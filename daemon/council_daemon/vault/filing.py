"""Filing a session's notes once they are final. Each is created once, whole, and never touched again."""

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.protocol import research, review
from council_daemon.protocol.replies import Digest, Memory
from council_daemon.vault import inert, memory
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
    notices = []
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
            try:
                memory.remember(pages.vault, pages.vault.members / member / f"{note}.md", pages.id, entry, blank)
            except files.WriteFailed:
                raise  # A full disk passes, and the step is tried again.
            except Fault as fault:
                notices.append(f"members/{member}/{note}.md got no entry. {fault}")
    return notices


def review_note(pages: Pages) -> list[str]:
    """File `review.md`, and add a line on it to each journal that has this session's entry."""
    session, gate = pages.session, review.concluding_gate(pages.session)
    _file(pages, "review", "review", gate=gate)
    notices = []
    for member in () if session.request.private else session.members:
        try:
            line = pages.render("review-line", gate=gate, member=member)
            memory.annotate(pages.vault, pages.vault.members / member / "journal.md", pages.id, line)
        except files.WriteFailed:
            raise
        except Fault as fault:
            notices.append(f"members/{member}/journal.md got no line on the review. {fault}")
    return notices


def _file(pages: Pages, note: str, layout: str, **variables: object) -> None:
    files.create(pages.path(note), pages.render(layout, **variables), within=pages.folder)


def _tags(pages: Pages) -> list[str]:
    digests = (pages.session.get(f"digest-{round.number}", Digest) for round in pages.session.rounds)
    latest = [digest.tags for digest in digests if digest and digest.tags][-1:]
    tags = (inert.tag(tag) for tags in latest for tag in tags)
    return [] if pages.session.request.private else list(dict.fromkeys(filter(None, tags)))
