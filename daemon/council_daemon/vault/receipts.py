"""`Requests.md`: the receipts, as a list for people and a JSON block for the daemon."""

import json
from dataclasses import asdict

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.protocol.receipts import Receipt, Receipts
from council_daemon.vault import markdown, notes
from council_daemon.vault.layout import Vault
from council_daemon.vault.records import FORMAT, MAX_RECORD_BYTES
from council_daemon.vault.render import render


def read_receipts(vault: Vault) -> Receipts | None:
    """None if the note is missing or damaged. The sessions' own records then rebuild most of it."""
    try:
        stored = json.loads(markdown.json_block(notes.read_text(vault.receipts_note, MAX_RECORD_BYTES)) or "")
        return Receipts((Receipt(**row) for row in stored["receipts"]), stored["boxed"])
    except (OSError, Fault, ValueError, KeyError, TypeError):
        return None


def write_receipts(vault: Vault, receipts: Receipts) -> None:
    stored = {"format": FORMAT, "receipts": [asdict(row) for row in receipts.rows], "boxed": sorted(receipts.boxed)}
    started = [row for row in reversed(receipts.rows) if row.started]
    sessions = vault.relative(vault.sessions)
    note = render("receipts", rows=started, sessions=sessions, json=json.dumps(stored, ensure_ascii=False))
    files.replace(vault.receipts_note, note, within=vault.council)
