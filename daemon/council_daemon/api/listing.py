"""Listing the sessions. It reads only the properties of each `status.md`, and so starts at once."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from council_daemon.api.vaults import VaultPath, open_vault
from council_daemon.language.typed import folded
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault

if TYPE_CHECKING:
    from council_daemon.obsidian.notes import Note


@dataclass(frozen=True)
class SessionSummary:
    id: str
    date: str
    status: str
    """`unknown` if the note is missing or cannot be read."""
    phase: str
    problem: str
    waiting_on: str | None
    convergence: int | None
    cost_usd: float | None
    verdict: str | None
    promoted: bool
    promotable: bool
    review_on: str | None = None
    review_due: bool = False
    """Also if the day has come while no daemon was running to open the review."""
    superseded_by: str | None = None
    """The id of the session whose verdict stands in place of this one's."""


def list_sessions(
    vault: VaultPath,
    words: str = "",
    *,
    unpromoted: bool = False,
    due: bool = False,
    settings: Settings | None = None,
) -> list[SessionSummary]:
    """List the sessions, newest first.

    `words` keeps those that have them all in their id, question, verdict or tags, `unpromoted` those that can be
    promoted, and `due` those to review.
    """
    rows = with_words(open_vault(vault, settings), words)
    return [row for row in rows if (row.promotable or not unpromoted) and (row.review_due or not due)]


def with_words(vault: Vault, words: str) -> list[SessionSummary]:
    """A word may be part of a longer one, in any letter case and with or without accents."""
    wanted = folded(words.replace("#", " ")).split()

    def has_them(row: SessionSummary) -> bool:
        text = folded(f"{row.id} {row.problem} {row.verdict or ''}")
        missing = [word for word in wanted if word not in text]
        tags = folded(" ".join(_note(vault, row.id, "outcome").values("tags"))) if missing else ""
        return all(word in tags for word in missing)

    return list(filter(has_them, newest_first(vault)))


def newest_first(vault: Vault) -> list[SessionSummary]:
    statuses = {id: _note(vault, id, "status") for id in vault.session_ids()}
    rows = (_summary(vault, id, note) for id, note in statuses.items())
    return sorted(rows, key=lambda row: (row.date, statuses[row.id].text("started"), row.id), reverse=True)


def read_summary(vault: Vault, id: str) -> SessionSummary:
    return _summary(vault, id, _note(vault, id, "status"))


def _note(vault: Vault, id: str, name: str) -> "Note":
    from council_daemon.obsidian import notes

    return notes.read_or_blank(vault.session_folders.find(id) / f"{name}.md")


def _summary(vault: Vault, id: str, note: "Note") -> SessionSummary:
    from council_daemon.obsidian.markdown.links import target_of

    # With no daemon running, status.md has not heard of a promotion by command.
    promoted = note.text("promoted").lower() == "true" or vault.decision(id).exists()
    waiting_on = target_of(note.text("waiting_on"))
    dated = re.match(r"\d{4}-\d\d-\d\d", id)
    review_on = note.text("review_on")
    return SessionSummary(
        id=id,
        date=note.text("date") or (dated[0] if dated else ""),
        status=note.text("council_status") or "unknown",
        phase=note.text("phase"),
        problem=note.text("problem"),
        waiting_on=f"{waiting_on}.md" if waiting_on else None,
        convergence=int(percent) if (percent := note.text("convergence")).isdecimal() else None,
        cost_usd=float(cost) if re.fullmatch(r"\d+(\.\d+)?", cost := note.text("cost_usd")) else None,
        verdict=note.text("verdict") or None,
        promoted=promoted,
        promotable=note.text("promotable").lower() == "true" and not promoted,
        superseded_by=later[1] if (later := re.search(r"([^/]+)/outcome\b", note.text("superseded_by"))) else None,
        review_on=review_on or None,
        review_due=note.text("review_due").lower() == "true" or "" < review_on <= dt.date.today().isoformat(),
    )
