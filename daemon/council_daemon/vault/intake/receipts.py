"""`Requests.md`: the receipts, as a list for people and a JSON block for the daemon."""

import json
from collections.abc import Sequence

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.obsidian import markdown, notes
from council_daemon.protocol.intake.lines import Lines
from council_daemon.protocol.intake.receipts import Receipt, Receipts, question_hash
from council_daemon.protocol.records.material import Data, Request
from council_daemon.protocol.records.session import Session
from council_daemon.reports.daemon import ReceiptsNote, shortlist
from council_daemon.reports.render import lay_out
from council_daemon.vault.intake.lines import line_hash
from council_daemon.vault.intake.questions import words_of
from council_daemon.vault.paths import Vault
from council_daemon.vault.session.records import FORMAT, MAX_RECORD_BYTES


class _Stored(Data):
    format: int
    receipts: Sequence[Receipt] = ()
    boxed: Sequence[str] = ()
    unboxed: Sequence[str] = ()
    lines: Lines | None = None


def sent_hash(request: Request) -> str:
    """The hash by which a question is known to have had its session."""
    return line_hash(request.question) if request.line else question_hash(request.question)


def receipt_of(session: Session) -> Receipt:
    """As it was when the session began."""
    request, started = session.request, session.records["request"].at.isoformat()
    hash, words = sent_hash(request), words_of(request.question)
    return Receipt(request.path, hash, request.session, started, request.origin, words=words, line=request.line)


def read_receipts(vault: Vault) -> Receipts | None:
    """Read the receipts, or None if the note is missing or damaged. Most can be rebuilt from sessions' records."""
    try:
        block = markdown.json_block(notes.read_text(vault.receipts_note, MAX_RECORD_BYTES))
        stored = _Stored.model_validate_json(block or "")
    except (OSError, Fault, ValueError):
        return None
    if stored.format > FORMAT:
        raise Fault("A newer version has served this vault.", "Upgrade council-daemon.")
    return Receipts(stored.receipts, stored.boxed, stored.unboxed, stored.lines)


def write_receipts(vault: Vault, receipts: Receipts) -> None:
    stored = _Stored(
        format=FORMAT,
        receipts=receipts.rows,
        boxed=sorted(receipts.boxed),
        unboxed=sorted(receipts.unboxed),
        lines=receipts.lines,
    )
    started = shortlist([row for row in reversed(receipts.rows) if row.started])
    placed = started.shown_as(lambda row: (row, vault.session_path(row.session)))
    sessions = vault.relative(vault.sessions)
    note = lay_out(
        ReceiptsNote(sessions, placed, json.dumps(stored.model_dump(exclude_defaults=True), ensure_ascii=False))
    )
    files.replace(vault.receipts_note, note, within=vault.council)
