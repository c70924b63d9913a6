"""The note that `ask` writes. Whatever the daemon would refuse is refused here, before anything is in the vault."""

import datetime as dt
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup

from council_daemon import files
from council_daemon.api.vaults import NeedsAnEdit
from council_daemon.context.places import refuse_by_place
from council_daemon.faults import Fault
from council_daemon.obsidian import inert, markdown
from council_daemon.obsidian.markdown import without_links
from council_daemon.protocol.intake.admission import read_cast, refuse_over_cap
from council_daemon.protocol.intake.receipts import Receipts, question_hash
from council_daemon.reports.opening.request import NewRequest
from council_daemon.reports.render import lay_out
from council_daemon.roles.lineup import vendors_for
from council_daemon.settings import Settings
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.intake.requests import RequestNote, parse_request
from council_daemon.vault.intake.titles import dated_name
from council_daemon.vault.members import read_members
from council_daemon.vault.paths import Vault
from council_daemon.vault.send_box import SEND, send_boxes


class AlreadyAsked(NeedsAnEdit):
    """The question has had its session."""


def write_request(vault: Vault, settings: Settings, question: str, options: dict[str, Any], *, draft: bool) -> Path:
    folder, receipts = vault.council / "requests", read_receipts(vault) or Receipts()
    options = options | {"options": [without_links(choice) for choice in options["options"] or ()]}
    try:
        request = NewRequest(
            question=Markup(_as_typed(question)),
            options={name: value for name, value in options.items() if value not in (None, "", [])},
            draft=draft,
            base=Markup(vault.relative(vault.council / "council-chamber.base")),
        )
        text = lay_out(request)
        note = _read_back(text)
        _refuse_inadmissible(vault, settings, note.options())
        _refuse_repeat(note, receipts)
        refuse_by_place(vault, vault.relative(folder), settings.exclude)
    except files.WriteFailed:
        raise
    except Fault as fault:
        kind = AlreadyAsked if isinstance(fault, AlreadyAsked) else NeedsAnEdit
        raise kind(f"The request was not written. {fault.cause}", fault.remedy) from None

    stem = dated_name(dt.date.today(), "private" if options["private"] else note.title, 60)
    paths = (folder / (f"{stem}.md" if number == 1 else f"{stem}-{number}.md") for number in count(1))
    # A deleted request's name is not free: a new question under it would count as an edit, and start nothing.
    unused = (path for path in paths if not receipts.at(vault.relative(path)))
    return next(path for path in unused if files.create(path, text, within=vault.root))


def _as_typed(question: str) -> str:
    """The user's Markdown, links and all, without a Send box of its own or a command for Templater."""
    question = inert.terminal(question).strip().replace("<%", "< %")
    body = markdown.outline(f"{question}\n\n- [ ] {SEND}")
    sends = [box.line for box in send_boxes(body)]
    if len(body.lines) - 1 not in sends:
        raise Fault("A code block in it is never closed.", "Close it with the same fence that opens it.")
    lines = body.lines[:-2]
    return "\n".join(line.replace("[", "\\[", 1) if number in sends else line for number, line in enumerate(lines))


def _read_back(text: str) -> RequestNote:
    note = parse_request(text)
    if not note or not note.question:
        raise Fault("It has no question.", "Give one as the argument, or on standard input.")
    return note


def _refuse_inadmissible(vault: Vault, settings: Settings, options: dict[str, Any]) -> None:
    provider = options.get("provider", settings.provider)
    if vendors_for(provider, settings):  # A local session has none, and costs nothing.
        refuse_over_cap(options.get("budget", 0), settings.session_cap)
    if vault.members.is_dir():  # If not, the daemon has yet to seed it.
        read_cast(options.get("cast", ()), [persona for persona in read_members(vault)[0] if persona.voting])


def _refuse_repeat(note: RequestNote, receipts: Receipts) -> None:
    hash = receipts.first_hash(question_hash(note.question))
    for receipt in receipts.rows:
        if receipt.hash == hash and not receipt.line:
            cause = f"This question has had its session, {receipt.session}."
            raise AlreadyAsked(cause, "Reword it, or use Ask again in that session.")
