"""What the user's links bring to a session: from its request, answers and facts, and the session that it follows."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from council_daemon.context import privacy, sources
from council_daemon.context.origins import FOLLOWED
from council_daemon.context.places import session_at
from council_daemon.context.privacy import Access
from council_daemon.context.taken_back import TakenBack
from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.models.profile import local_profile
from council_daemon.obsidian import markdown, targets
from council_daemon.obsidian.markdown import links
from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.obsidian.notes import Note
from council_daemon.protocol.gates.gate import Answered, Gate
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.protocol.opening import also_read
from council_daemon.protocol.records.material import Request, Source
from council_daemon.protocol.records.session import Session
from council_daemon.roles.templates import template
from council_daemon.vault import about_me, setup
from council_daemon.vault.intake.longer_notes import question_in
from council_daemon.vault.paths import Vault
from council_daemon.vault.send_box import send_boxes
from council_daemon.vault.session.session_folders import first_record

_NOT_OFFERED = ("hunch", "follows")
"""Properties: no model sees the hunch, and the session that a request follows is always read."""
_THE_REST = later("the whole note, of which only the question is sent")


def reader_for(access: Access, request: Request) -> sources.Reader:
    """Follows links as this session may, and brings files in a form that its models take."""
    lacked = {lack.of for lack in request.lacks}
    pdfs, images = "pdfs" not in lacked, "images" not in lacked
    if request.reach.local:
        model = local_profile(access.settings, embedded=request.embedded)
        pdfs, images = model.pdfs, model.images
    return sources.Reader(access, partial(_account_of, access), takes_pdfs=pdfs, takes_images=images)


def of_request(access: Access, request: Request) -> tuple[Source, ...]:
    """The session that it follows, the links in its question, and the user's profile."""
    return _of_request(reader_for(access, request), request, ())


def with_other_links(access: Access, request: Request, note: Note) -> Request:
    """Note the links that stand outside the question, and all web addresses. None is followed without a tick."""
    body = markdown.outline(note.body)
    sends = send_boxes(body)
    places = {
        _("in the property %(name)s", name=name): "\n\n".join(note.values(name))
        for name in note.properties
        if name not in _NOT_OFFERED
    }
    places[_("below the Send box")] = "\n".join(body.shown[sends[0].line :]) if sends else ""
    reader = reader_for(access, request)
    found = [reader.candidates(links.find(text), request.path, why) for why, text in places.items()]
    above = markdown.without_comments("\n".join(body.lines[: sends[0].line if sends else None])).strip()
    if question_in(note, Path(request.path).stem, above) != above:
        rest = sources.candidate_at(request.path).model_copy(update={"why": _(_THE_REST), "size": len(above)})
        found.insert(0, (rest,))
    addresses = addresses_in("\n".join((request.question, *places.values())))
    return request.model_copy(update={"candidates": tuple(chain.from_iterable(found)), "addresses": addresses})


def at_send(access: Access, session: Session, gate: Gate, answered: Answered, origin: str) -> Answered:
    """A gate's answer with the sources that it brings. At the interview the request's links are read again too."""
    request, known = session.request, session.sources
    reader, answered = reader_for(access, request), also_read.without_unticked(gate, answered)
    if gate.kind == "interview" and not gate.again:
        from_facts = tuple(source for source in known if source not in request.sources)
        known = (*from_facts, *(_or_as_it_was(now, request) for now in _of_request(reader, request, from_facts)))
    if not session.close:
        typed = "\n\n".join((*(answer.own_words for answer in answered.answers.values()), answered.remarks))
        known += reader.read(also_read.ticked(gate, answered), known)
        known += reader.gather(typed, origin, known)
    new = tuple(source for source in known if source not in session.sources)
    stale = tuple(source.name for source in request.sources if source in session.sources and source not in known)
    return answered.model_copy(update={"sources": new, "replaces": stale})


def _of_request(reader: sources.Reader, request: Request, used: Sequence[Source]) -> tuple[Source, ...]:
    vault, found = reader.access.vault, tuple[Source, ...]()
    if request.follows:
        record = first_record(vault.session_folders.find(request.follows))
        found = reader.read([sources.candidate_at(vault.relative(record))])
    earlier = tuple(source.model_copy(update={"name": FOLLOWED}) for source in found)
    in_question = reader.gather(request.question, request.path, (*used, *found))
    profile = (
        sources.candidate_at(vault.relative(path)) for path in about_me.written_in(vault, setup.blank_about_me())
    )
    return earlier + in_question + reader.read(profile, (*used, *found, *in_question))


def _or_as_it_was(now: Source, request: Request) -> Source:
    """The recorded question keeps a note's old name, so renaming that note during the interview must not lose it."""
    before = next(
        (old for old in request.sources if old.text and links.folded(old.name) == links.folded(now.name)), None
    )
    if now.path or before is None:
        return now
    return before.model_copy(
        update={"caveat": _("It was renamed or deleted before Send, so this is its earlier text.")}
    )


def followed_session(vault: Vault, receipts: Receipts, value: str, origin: str) -> str:
    """The session that a `follows` property means: it may link any note of that session, or its request."""
    found = links.find(value)
    paths = targets.resolve(vault.root, found, origin)

    def session_of(link: links.Link) -> str | None:
        path = paths.get(link, "")
        folders = map(vault.session_folders.of, vault.session_ids())
        if path and "/" not in link.target and sum((folder / Path(path).name).is_file() for folder in folders) > 1:
            raise Fault(
                _("Its follows link fits several sessions."), _("Pick the note again, so that the link has its folder.")
            )
        receipt = receipts.at(path)
        return session_at(vault, path) or (receipt.session if receipt else None)

    meant = {session_of(link) or privacy.session_named(link.target) for link in found}
    if len(meant) > 1:  # Taking the first would drop the privacy of the others.
        raise Fault(_("Its follows property has links to more than one session."), _("Keep one of them."))
    session = meant.pop() if meant else privacy.session_named(value)
    if session is None:
        raise Fault(
            _("Its follows property leads to no session."), _("Make it a link to an earlier session's outcome.")
        )
    return session


def _account_of(access: Access, session: str) -> str:
    return (
        template("earlier-session")
        .render(session=TakenBack(access).without(access.load(session).session).session)
        .strip()
    )
