"""What the user's links bring to a session, and what one session may learn of another."""

import glob
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from council_daemon.context import privacy, sources
from council_daemon.engine.dependencies import Dependencies
from council_daemon.faults import Fault
from council_daemon.obsidian import links, notes
from council_daemon.protocol.material import Request, Source
from council_daemon.roles.templates import template
from council_daemon.vault import sessions
from council_daemon.vault.pages import Pages


def gather(deps: Dependencies, request: Request, text: str, origin: str, used: Sequence[Source]) -> tuple[Source, ...]:
    """`origin` is the vault path of the note that holds `text`."""
    settings = deps.settings
    rules = sources.Rules(
        exclude=settings.exclude,
        local=request.provider == "local",
        private=request.private,
        vision=settings.local_vision and not request.embedded,
        used=used,
        request=request.path,
        local_by_default=settings.provider == "local",
        started_by=partial(_started_by, deps),
    )
    account = partial(_account_of, deps, request)
    return sources.gather(deps.vault, text, origin=origin, rules=rules, session_text=account)


def of_request(deps: Dependencies, request: Request) -> tuple[Source, ...]:
    vault = deps.vault
    followed = f"[[{vault.relative(vault.sessions)}/{request.follows}/turns/request]]" if request.follows else ""
    found = gather(deps, request, followed, request.path, ())
    earlier = tuple(source.model_copy(update={"name": "the earlier session"}) for source in found)
    return earlier + gather(deps, request, request.question, request.path, found)


def followed_session(deps: Dependencies, value: str, origin: str) -> str:
    """The session that a `follows` property means: it may link any note of that session, or its request."""
    found = links.find(value)
    paths = links.resolve(deps.vault.root, found, origin)

    def session_of(link: links.Link) -> str | None:
        path = paths.get(link, "")
        if (
            path
            and "/" not in link.target
            and len(list(deps.vault.sessions.glob(f"*/{glob.escape(Path(path).name)}"))) > 1
        ):
            raise Fault(
                "Its follows link fits several sessions.", "Pick the note again, so that the link has its folder."
            )
        return privacy.session_at(deps.vault, path) or _started_by(deps, path)

    meant = {session_of(link) or privacy.session_named(link.target) for link in found}
    if len(meant) > 1:  # Taking the first would drop the privacy of the others.
        raise Fault("Its follows property has links to more than one session.", "Keep one of them.")
    session = meant.pop() if meant else privacy.session_named(value)
    if session is None:
        raise Fault("Its follows property leads to no session.", "Make it a link to an earlier session's outcome.")
    return session


def refuse_withdrawn(deps: Dependencies, pages: Pages) -> None:
    """A session's records repeat its request and its outcome, so a ban on any of those notes covers them too."""
    vault, request = deps.vault, pages.session.request
    receipt = deps.receipts.of(request.session)
    for name, note in (
        ("request", vault.root / (receipt.path if receipt else request.path)),
        ("outcome", pages.path("outcome")),
        ("decision", vault.decision(pages.id)),
    ):
        try:
            if note.is_file():
                privacy.refuse_by_place(vault, vault.relative(note), deps.settings.exclude)
                privacy.refuse_by_mark(notes.read(note))
        except Fault as fault:
            raise Fault(f"That session's {name} may not be read. {fault.cause}", fault.remedy) from None


def _started_by(deps: Dependencies, path: str) -> str | None:
    receipt = deps.receipts.at(path)
    return receipt.session if receipt else None


def _account_of(deps: Dependencies, reader: Request, id: str) -> str:
    if not (deps.vault.sessions / id).is_dir():
        cause = "It belongs to a session that was deleted or renamed, and may have been private or local."
        raise Fault(cause, "Copy what the council should know into a note of your own, and link that.")
    pages = sessions.load(deps.vault, id, deps.today)
    earlier = pages.session.request
    if earlier.provider == "local" and reader.provider != "local":
        raise Fault("It belongs to a local session.", "Link it from a request that has provider: local.")
    if earlier.private and not reader.private:
        raise Fault("It belongs to a private session.", "Link it from a request that has private: true.")
    refuse_withdrawn(deps, pages)
    return template("earlier-session").render(session=pages.session).strip()
