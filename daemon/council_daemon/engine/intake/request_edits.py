"""Edits to a request after it was sent. Only its language reaches the session, and the user must not think more did."""

from contextlib import suppress

from council_daemon import placeholders
from council_daemon.context import privacy
from council_daemon.context.places import refuse_by_place
from council_daemon.engine.served import Served
from council_daemon.faults import Fault, Waiting
from council_daemon.language import _
from council_daemon.language.choosing import named
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.receipts import question_hash
from council_daemon.protocol.records.material import Request
from council_daemon.protocol.records.session import Session
from council_daemon.settings.values import YES_NO
from council_daemon.settings.vendors import MIXED
from council_daemon.vault.intake.lines import guards_of, requests_in
from council_daemon.vault.intake.requests import RequestNote, read_request
from council_daemon.vault.session import sessions


def request_path(served: Served, request: Request) -> str:
    """Where the request is now: its receipt follows it through renames."""
    receipt = served.receipts.of(request.session)
    return receipt.path if receipt else request.path


def note_now(served: Served, request: Request) -> RequestNote | None:
    file = served.vault.root / request_path(served, request)
    placeholders.require(file)
    if not (file.is_file() and file.resolve().is_relative_to(served.vault.root)):
        return None
    if not request.line:
        return read_request(file)
    access = privacy.Access(served.vault, privacy.MOST_GUARDED, served.settings)
    note, first_key = access.check(served.vault.relative(file)).note, served.receipts.lines.first_key
    lines = {line.key: asked for line, asked in requests_in(note, served.settings.servers)} if note else {}
    edits = (asked for key, asked in lines.items() if first_key(key) == first_key(request.line))
    return lines.get(request.line) or next(edits, None)


def reread(served: Served, request: Request) -> RequestNote | None:
    """The note, unless it is gone or has moved on to another question."""
    path = request_path(served, request)
    if request.line:  # Only its note's guards matter here. `Daemon.md` tells of an edited line.
        guards = guards_of(notes.read_or_blank(served.vault.root / path), served.settings.servers)
        return RequestNote(request.question, True, notes.Note(guards, ""))
    latest = served.receipts.at(path)
    is_ours = latest is not None and latest.session == request.session and not latest.unticked
    try:
        note = note_now(served, request)
    except (Fault, FileNotFoundError):  # `Daemon.md` tells of that. Its properties may still ask for privacy.
        saved = notes.read_or_blank(served.vault.root / path)
        return RequestNote(request.question, True, saved) if is_ours and saved.properties else None
    return note if note and (is_ours or not asks_otherwise(served, note, request)) else None


def asks_otherwise(served: Served, note: RequestNote, request: Request) -> bool:
    now, sent = (served.receipts.first_hash(question_hash(each.question)) for each in (note, request))
    return now != sent


def language_now(served: Served, note: RequestNote) -> str | None:
    """The language that the request or the settings name. One that is still half typed changes nothing."""
    try:
        return named(typed) if (typed := note.note.text("language")) else served.settings.language
    except ValueError:
        return None


def late_language(served: Served, note: RequestNote, session: str) -> Fault | None:
    """Why the language that a request now names does not reach its session, if it came too late."""
    if not (note.note.text("language") and (language := language_now(served, note))):
        return None
    with suppress(Fault, Waiting, OSError):  # A session that cannot be read says so itself.
        asked = sessions.load(served.vault, session, served.today).session
        if asked.verdict and language != asked.language:
            cause = _("Its language was changed after the verdict, whose notes are not written again.")
            return Fault(cause, _("Change it back."))
    return None


def refuse_if_more_guarded(note: RequestNote, request: Request) -> None:
    """Whatever is unclear counts as a wish for privacy."""
    private, web, provider = (note.note.text(name).lower() for name in ("private", "web", "provider"))
    for name, wished in {
        "private": private and YES_NO.get(private, True) and not request.private,
        "web": web and not YES_NO.get(web) and request.web,
        "provider": provider not in ("", MIXED) and request.reach.vendors - {provider},
    }.items():
        if wished:
            raise Fault(
                _(
                    "The request's %(name)s property was set after this session began, and does not cover it.",
                    name=name,
                ),
                _("Tick Cancel and Ask again in Steer to start over with it, or remove it to go on."),
            )


def refuse_if_excluded(served: Served, session: Session) -> None:
    """Every later call would send again what the session has read, though the settings now keep it back."""
    read = {source.path: source.name for source in session.sources if not source.problem and source.kind != "session"}
    for path, name in (read | {session.request.path: _("its request")}).items() if served.settings.exclude else ():
        try:
            refuse_by_place(served.vault, path, served.settings.exclude)
        except Fault:
            raise Fault(
                _(
                    "This session has read %(name)s, which the setting exclude now covers. Nothing more is sent.",
                    name=name,
                ),
                _("Tick Cancel and Ask again in Steer to start over without it, or change the setting to go on."),
            ) from None
