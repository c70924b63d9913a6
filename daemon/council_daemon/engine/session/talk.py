"""The talk's steps in the vault: reading new messages, and marking the verdicts that a later session has replaced."""

from collections.abc import Callable
from contextlib import suppress

from council_daemon.context import carrying
from council_daemon.context.privacy import Access, Earlier
from council_daemon.context.taken_back import TakenBack
from council_daemon.engine.intake import request_edits
from council_daemon.engine.served import Served
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.rulings import Record
from council_daemon.protocol.talk import new_messages, reconsidering
from council_daemon.protocol.talk.messages import Heard, Message, Replaced, Superseded
from council_daemon.vault.session import sessions
from council_daemon.vault.session.records import RecordFolder
from council_daemon.vault.session.stored import StoredSession


def read_messages(served: Served, stored: StoredSession) -> Heard:
    """What has changed in the talk, with the sources that its new messages link."""
    session, heard = stored.session, new_messages.news(stored.session)
    access, origin = served.access(session.request), served.vault.relative(stored.path("talk"))
    messages, new = [], tuple[Source, ...]()
    for message in heard.messages:
        if message.kind in ("question", "reconsider"):
            message = _unless_withdrawn(served, access, stored, message)
        if message.kind in ("question", "reconsider"):
            known = (*session.sources, *new)
            brought = carrying.of_message(access, session.request, message.text, origin, known)
            new += brought
            links = tuple(source.name for source in brought)
            message = message.model_copy(
                update={"links": links, "withheld": TakenBack(access).withheld(session, known)}
            )
        messages.append(message)
    return heard.model_copy(update={"messages": tuple(messages), "sources": new})


def _unless_withdrawn(served: Served, access: Access, stored: StoredSession, message: Message) -> Message:
    """A reply sends the whole session again, which the user may have forbidden since."""
    request = stored.session.request
    try:
        if note := request_edits.reread(served, request):
            request_edits.refuse_if_more_guarded(note, request)
    except Fault as fault:
        return message.refused(Fault(fault.cause, _("Remove it and send this again, or write Ask again.")))
    try:
        access.check_own(stored.session)
        if message.kind == "reconsider":  # That makes a new session, which may not read a forgotten one.
            access.check(Earlier(stored.id))
    except Fault as fault:
        return message.refused(fault)
    return message


def supersede(served: Served, stored: StoredSession, look_at: Callable[[str], None]) -> Replaced:
    """Point the followed session at this one, and with it all that led to the verdict which stood until now.

    It runs on the loop, and has each of them looked at straight away, so that its records stay one chain.
    """
    session, replaced = stored.session, []
    ruling = reconsidering.ruling(session)
    for earlier in _to_replace(served, stored):
        turns, before = RecordFolder(earlier.folder), earlier.session.superseded
        if not (before and before.by == session.request.session):  # A crash may have come between the two records.
            stands = bool(ruling and ruling.stands) and (before is None or before.stands)
            step = earlier.session.next_in("superseded")
            data = Superseded(by=session.request.session, stands=stands)
            turns.refresh()  # The session's own last record may be one that an upgrade added, which has no file.
            turns.write(Record(step, data, served.now(), turns.last), earlier)
        look_at(earlier.id)
        replaced.append(earlier.session.request.session)
    return Replaced(sessions=tuple(replaced))


def _to_replace(served: Served, stored: StoredSession) -> list[StoredSession]:
    names, found = [stored.session.request.follows], dict[str, StoredSession]()
    for name in names:  # The list grows on the way.
        with suppress(Fault):  # A session that is gone has no verdict to replace.
            earlier = sessions.load(served.vault, name, served.today)
            if earlier.session.decided and earlier.id not in (*found, stored.id):
                found[earlier.id] = earlier
                names += [later.by for later in earlier.session.series("superseded", Superseded)]
                names += (earlier.session.get("replaced", Replaced) or Replaced(sessions=())).sessions
    return list(found.values())
