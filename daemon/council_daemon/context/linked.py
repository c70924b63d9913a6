"""What the user's links bring to a session: from its request, answers and facts, and the session that it follows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from council_daemon.context import privacy, sources
from council_daemon.context.privacy import Access
from council_daemon.faults import Fault
from council_daemon.models.profile import local_profile
from council_daemon.obsidian import links
from council_daemon.protocol.material import Request, Source
from council_daemon.protocol.receipts import Receipts
from council_daemon.roles.templates import template
from council_daemon.vault.paths import Vault


def gather(access: Access, request: Request, text: str, origin: str, used: Sequence[Source]) -> tuple[Source, ...]:
    """`origin` is the vault path of the note that holds `text`."""
    return _reader(access, request).gather(text, origin, used)


def of_request(access: Access, request: Request) -> tuple[Source, ...]:
    vault = access.vault
    reader, found = _reader(access, request), tuple[Source, ...]()
    if request.follows:
        first_record = vault.session_folders.find(request.follows) / "turns" / "request.md"
        found = reader.read([sources.candidate_at(vault.relative(first_record))])
    earlier = tuple(source.model_copy(update={"name": "the earlier session"}) for source in found)
    return earlier + reader.gather(request.question, request.path, found)


def followed_session(vault: Vault, receipts: Receipts, value: str, origin: str) -> str:
    """The session that a `follows` property means: it may link any note of that session, or its request."""
    found = links.find(value)
    paths = links.resolve(vault.root, found, origin)

    def session_of(link: links.Link) -> str | None:
        path = paths.get(link, "")
        folders = map(vault.session_folders.of, vault.session_ids())
        if path and "/" not in link.target and sum((folder / Path(path).name).is_file() for folder in folders) > 1:
            raise Fault(
                "Its follows link fits several sessions.", "Pick the note again, so that the link has its folder."
            )
        receipt = receipts.at(path)
        return privacy.session_at(vault, path) or (receipt.session if receipt else None)

    meant = {session_of(link) or privacy.session_named(link.target) for link in found}
    if len(meant) > 1:  # Taking the first would drop the privacy of the others.
        raise Fault("Its follows property has links to more than one session.", "Keep one of them.")
    session = meant.pop() if meant else privacy.session_named(value)
    if session is None:
        raise Fault("Its follows property leads to no session.", "Make it a link to an earlier session's outcome.")
    return session


def _reader(access: Access, request: Request) -> sources.Reader:
    lacked = {lack.of for lack in request.lacks}
    pdfs, images = "pdfs" not in lacked, "images" not in lacked
    if request.reach.local:
        model = local_profile(access.settings, embedded=request.embedded)
        pdfs, images = model.pdfs, model.images
    return sources.Reader(access, partial(_account_of, access), takes_pdfs=pdfs, takes_images=images)


def _account_of(access: Access, session: str) -> str:
    return template("earlier-session").render(session=access.load(session).session).strip()
