"""Sources that a session has read already, when they are to be sent again: the user may have withdrawn one since."""

from collections.abc import Sequence
from contextlib import suppress

from council_daemon.context import linked, privacy, sources
from council_daemon.context.origins import Read
from council_daemon.context.privacy import Access
from council_daemon.context.taken_back import TakenBack
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol.records.material import Candidate, Request, Source
from council_daemon.protocol.records.session import Session


def carried(access: Access, request: Request, earlier: Session) -> tuple[Source, ...]:
    """A Reconsider's sources: an account of the earlier session, and all that it read and that is not now withheld."""
    fresh = linked.of_request(access, request.model_copy(update={"question": ""}))
    names = {each.name: earlier.request.follows for each in fresh if each.kind == "session"}
    read = [each for each in earlier.sources if not (each.problem or each.about_user)]  # The profile is read afresh.
    reasons = TakenBack(access).withheld(earlier, read)
    kept = (each.withheld(reasons.get(each.name, "")) for each in read)
    return (*fresh, *(each.model_copy(update={"name": names.get(each.name) or each.name}) for each in kept))


def to_offer(access: Access, earlier: str) -> tuple[Candidate, ...]:
    """An earlier session's sources, for the interview of one that follows it."""
    try:
        access.check(privacy.Earlier(earlier))
    except Fault:  # The interview says why, where it lists that session.
        return ()
    read, taken_back, found = access.load(earlier).session.sources, TakenBack(access), []
    for source in (each for each in read if not (each.problem or each.about_user or each.kind == "session")):
        with suppress(Fault):  # Nobody linked it this time, so not even its name is given.
            path = taken_back.whereabouts(Read.of(source))
            access.check(path)
            offered = sources.candidate_at(path, source.name.partition("#")[2])
            found.append(offered.model_copy(update={"why": _("read by the earlier session"), "linked": True}))
    return tuple(found)


def of_message(access: Access, request: Request, text: str, origin: str, read: Sequence[Source]) -> tuple[Source, ...]:
    """What a message's links bring. A file that has changed since the session read it is read again."""
    reader = linked.reader_for(access, request)
    as_they_are = reader.gather(text, origin)
    contents = {(each.path, each.text, each.sha256) for each in read}
    changed = {each.path for each in as_they_are if (each.path, each.text, each.sha256) not in contents}
    used = [
        each.model_copy(update={"path": _("%(path)s as it was", path=each.path)}) if each.path in changed else each
        for each in read
    ]
    refused = tuple(each for each in as_they_are if each.problem and each in read)
    return (*reader.gather(text, origin, used), *refused) if as_they_are else ()
