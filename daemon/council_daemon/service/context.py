"""What the user's links bring to a session, and what one session may learn of another."""

from collections.abc import Sequence
from functools import partial

from council_daemon.faults import Fault
from council_daemon.protocol.material import Request, Source
from council_daemon.roles.templates import template
from council_daemon.service.chamber import Chamber
from council_daemon.vault import links, notes, privacy, sessions, sources


def gather(chamber: Chamber, request: Request, text: str, origin: str, used: Sequence[Source]) -> tuple[Source, ...]:
    """`origin` is the vault path of the note that holds `text`."""
    settings = chamber.settings
    rules = sources.Rules(
        exclude=settings.exclude,
        local=request.provider == "local",
        private=request.private,
        vision=settings.local_vision and not request.embedded,
        used=used,
    )
    account = partial(_account_of, chamber, request)
    return sources.gather(chamber.vault, text, origin=origin, rules=rules, session_text=account)


def of_request(chamber: Chamber, request: Request) -> tuple[Source, ...]:
    vault = chamber.vault
    followed = f"[[{vault.relative(vault.sessions)}/{request.follows}/turns/request]]" if request.follows else ""
    found = gather(chamber, request, followed, request.path, ())
    earlier = tuple(source.model_copy(update={"name": "the earlier session"}) for source in found)
    return earlier + gather(chamber, request, request.question, request.path, earlier)


def followed_session(chamber: Chamber, value: str, origin: str) -> str:
    """The session that a `follows` property means: it may link any note of that session, or its request."""
    found = links.find(value)
    paths = list(links.resolve(chamber.vault.root, found, origin).values())
    by_place = (privacy.session_at(chamber.vault, path) for path in paths)
    by_receipt = (receipt.session for path in paths if (receipt := chamber.receipts.at(path)))
    session = next(filter(None, (*by_place, *by_receipt, privacy.session_named(value))), None)
    if session is None:
        raise Fault("Its follows property leads to no session.", "Make it a link to an earlier session's outcome.")
    return session


def _account_of(chamber: Chamber, reader: Request, id: str) -> str:
    pages = sessions.load(chamber.vault, id, chamber.today)
    earlier = pages.session.request
    if earlier.provider == "local" and reader.provider != "local":
        raise Fault("It belongs to a local session.", "Link it from a request that has provider: local.")
    if earlier.private and not reader.private:
        raise Fault("It belongs to a private session.", "Link it from a request that has private: true.")
    if pages.path("outcome").is_file():
        privacy.refuse_by_mark(notes.read(pages.path("outcome")))
    return template("earlier-session").render(session=pages.session).strip()
