"""Opening a session: settle what the request leaves open, and write its first record.

Preparing a request reads the vault, and is done beside the loop. `open_session` then runs on it.
"""

import datetime as dt
import time
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

from council_daemon import files
from council_daemon.context import carrying, linked, privacy
from council_daemon.context.places import refuse_by_place
from council_daemon.engine.intake import readers
from council_daemon.engine.served import Served
from council_daemon.faults import Fault
from council_daemon.language import ENGLISH, _, catalogue, speaking
from council_daemon.language.choosing import language_of
from council_daemon.protocol.intake.admission import read_cast, refuse_over_cap
from council_daemon.protocol.records.material import Request
from council_daemon.protocol.records.rulings import Record
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.protocol.talk.messages import Message
from council_daemon.protocol.talk.recipients import reason_to_reconsider, seated_members
from council_daemon.settings import Settings
from council_daemon.vault.intake.receipts import receipt_of
from council_daemon.vault.intake.requests import RequestNote
from council_daemon.vault.members import downloaded_members
from council_daemon.vault.session import sessions
from council_daemon.vault.session.records import FORMAT, RecordFolder
from council_daemon.vault.session.stored import StoredSession


@dataclass(frozen=True)
class Prepared:
    """A request with its members and links read, which lacks only its session's name."""

    request: Request
    notices: tuple[str, ...]


def from_note(
    served: Served, path: str, note: RequestNote, *, confirmed: bool, origin: str = "", like: Request | None = None
) -> Prepared:
    """Raises Fault if the note cannot start a session. By default it is kept to whatever `like` was kept to."""
    refuse_by_place(served.vault, path, served.settings.exclude)
    if not note.question:
        raise Fault(_("It has no question."), _("Write the question above the Send box."))
    options: dict[str, Any] = (
        {"provider": like.provider} if like and (like.reach.local or like.confined) else {}
    ) | note.options()
    if like:
        options["by_agent"] = False  # Only the user asks again.
    if like and note.line:  # It may have moved out of the note that guarded it.
        options["private"] = like.private or options.get("private", False)
        options["web"] = like.web and options.get("web", True)
    if "follows" in options:
        options["follows"] = linked.followed_session(served.vault, served.receipts, options["follows"], path)
    asked = {"path": path, "question": note.question, "title": note.title, "confirmed": confirmed, "origin": origin}
    prepared = _prepare(served, asked | options | {"line": note.line}, read_links=confirmed)
    with speaking(prepared.request.language):
        request = linked.with_other_links(served.access(prepared.request), prepared.request, note.note)
        return replace(prepared, request=_with_earlier_sources(served, request))


def reconvene(served: Served, earlier: StoredSession, path: str, origin: str) -> Prepared:
    """The same question, knowing what happened. The user's hunch and choices belonged to the first time."""
    served.access(earlier.session.request).check(privacy.Earlier(earlier.id))
    asked = earlier.session.request.model_dump(include={"line", "question", "title", "cast", "candidates", "addresses"})
    again = {"path": path, "origin": origin, "confirmed": False, "follows": earlier.id}
    again |= {"language": earlier.session.language} if earlier.session.language_is_named else {}
    prepared = _prepare(served, asked | again, read_links=False, read_followed=True)
    return replace(prepared, request=_with_earlier_sources(served, prepared.request))


def _with_earlier_sources(served: Served, request: Request) -> Request:
    """The interview offers what the followed session read, if this one may read that session."""
    if not request.follows:
        return request
    offered = carrying.to_offer(served.access(request), request.follows)
    return request.model_copy(update={"candidates": (*request.candidates, *offered)})


def reconsider(served: Served, earlier: StoredSession, message: Message, path: str, origin: str) -> Prepared:
    """The same request, before the same council on the same models, with the user's reason."""
    session, before = earlier.session, earlier.session.request
    dealt = dict(zip(session.members, cycle(before.deal)))
    changes = {
        "format": FORMAT,
        "date": served.today,
        "path": path,
        "origin": origin,
        "by_agent": False,
        "confirmed": True,
        "interrupt": "never",
        "depth": before.council_depth,
        "first_opinion": True,
        "follows": before.session,
        "language": session.language,
        "language_is_named": session.language_is_named,
        "reconsiders": reason_to_reconsider(message.text),
        "budget": min(before.budget, served.settings.session_cap),
        "deal": tuple(dealt[persona.slug] for persona in seated_members(session)) if dealt else (),
    }
    request = before.model_copy(update=changes | dict.fromkeys(("unread", "candidates", "addresses"), ()))
    access = served.access(request)
    access.check(privacy.Earlier(earlier.id))
    return Prepared(request.model_copy(update={"sources": carrying.carried(access, request, session)}), ())


def _prepare(served: Served, asked: dict[str, Any], *, read_links: bool, read_followed: bool = False) -> Prepared:
    vault, settings, now = served.vault, served.settings, served.now()
    _refuse_flood(served)
    personas, broken = downloaded_members(vault)
    request = Request.model_validate(
        {"provider": settings.provider, "budget": min(settings.budget, settings.session_cap), "audit": settings.audit}
        | asked
        | _language(asked, settings)
        | {"session": "", "format": FORMAT, "date": now.date(), "personas": personas}
    )
    earlier = sessions.load(vault, request.follows, served.today).session.request if request.follows else None
    request = readers.with_vendors(request, earlier, settings, named="provider" in asked)
    request = request.model_copy(update={"cast": read_cast(request.cast, request.residents)})
    if not request.reach.local:
        refuse_over_cap(request.budget, settings.session_cap)

    catalogue(request.language)
    with speaking(request.language):
        sources = linked.of_request(served.access(request), request)
        read = sources if read_links else sources[:1] if read_followed else ()  # A followed session comes first.
        unread = tuple(source.model_copy(update={"text": ""}) for source in sources[len(read) :])
        notices = tuple(
            _("%(path)s has no seat. %(fault)s", path=vault.relative(path), fault=fault) for path, fault in broken
        )
        notices += tuple(readers.unheeded_wishes(request))
    return Prepared(request.model_copy(update={"sources": read, "unread": unread}), notices)


def _language(asked: dict[str, Any], settings: Settings) -> dict[str, Any]:
    """The question itself counts before what is pasted beside it."""
    if named := asked.get("language") or settings.language:
        return {"language": named, "language_is_named": True}
    return {"language": language_of(asked["title"]) or language_of(asked["question"]) or ENGLISH}


def open_session(served: Served, prepared: Prepared) -> str:
    """Write the first record, and return the new session's id, for the loop to look at."""
    vault, now, request = served.vault, served.now(), prepared.request
    _refuse_flood(served)  # Others may have started while this one was prepared.
    id = sessions.new_id(
        vault, request.date, request.problem, lambda id: bool(served.receipts.of(id)) or id in served.history
    )
    request = readers.dealt_anew(served, request).model_copy(update={"session": id})
    record = Record("request", request, now, notices=prepared.notices)
    files.make_folder_below(vault.sessions / id, within=vault.council)
    session = Session({"request": record}, Controls(now.date()))
    with speaking(request.language):
        RecordFolder(vault.sessions / id).write(record, StoredSession(vault, id, session))
    receipt = receipt_of(session)
    served.receipts.add(replace(receipt, hash=served.receipts.first_hash(receipt.hash)))
    served.history.note_new_session()
    served.left_at[id] = time.time()
    return id


def _refuse_flood(served: Served) -> None:
    limit, hour_ago = served.settings.sessions_per_hour, served.now() - dt.timedelta(hours=1)
    latest = [row.started for row in served.receipts.rows if row.started][-limit:]
    if len(latest) >= limit and all(dt.datetime.fromisoformat(started) > hour_ago for started in latest):
        cause = _("%(limit)s sessions have started in the last hour, which is the limit.", limit=limit)
        raise Fault(cause, _("It will start by itself later. Or raise sessions_per_hour in the settings."))
