"""Older vault formats. Their records are brought up to date as they are read, so nothing else knows of them.

The files stay as their release wrote them.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.protocol.audit.audit import Check, flaws
from council_daemon.protocol.opening.criteria import read_criteria
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Data, Request
from council_daemon.protocol.records.replies import PlanStep, Synthesis
from council_daemon.protocol.records.rulings import Mark, Record
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.vault import about_me
from council_daemon.vault.paths import Vault


def up_to_date(records: Mapping[str, Record]) -> Mapping[str, Record]:
    """A session's records, as today's protocol reads them."""
    first = records.get("request")
    if not (first and isinstance(first.data, Request)) or first.data.format > 2:
        return records
    session = Session(records, Controls(first.data.date))
    newer: dict[str, Data] = {"request": _request(session)}
    if plan := session.get("repair", Synthesis) or session.synthesis:
        mended = {mend.flaw for mend in plan.flaws if mend.mended}
        standing = (flaw for number, flaw in enumerate(flaws(session), start=1) if number not in mended)
        newer |= {} if plan.text else {"synthesis": _as_a_reply(plan), "check": Check(flaws=tuple(standing))}
    upgraded = {step: replace(record, data=newer.get(step, record.data)) for step, record in records.items()}
    return upgraded | _past_remembering(session)


def _past_remembering(session: Session) -> dict[str, Record]:
    """Format 1 did not remember the user's words in a review. Once the review is filed, that step counts as done."""
    if session.request.format > 1 or not session.reviewed:
        return {}
    before = takewhile(lambda step: step != step_names.FILED_REVIEW, session.records)
    steps = (step_names.filed(step_names.reported(step)) for step in before if step in session.series_steps("review"))
    at = session.records[step_names.FILED_REVIEW].at
    return {step: Record(step, Mark(), at) for step in steps if not session.has(step)}


def _request(session: Session) -> Request:
    """Formats 1 and 2 had no first opinion, and their interview asked what is now left to the request."""
    request = session.request
    changes: dict[str, Any] = {"first_opinion": False}
    if request.format == 1:  # It had no Auditor, and recorded only the provider.
        changes |= {"audit": False, "vendors": () if request.provider == "local" else (request.provider,)}
    if seats := session.pick("interview", "seats"):
        changes["cast"] = tuple(seats.split(","))
    if interrupt := session.pick("interview", "interrupt"):
        changes["interrupt"] = interrupt
    criteria = session.answer("interview", "criteria")
    with suppress(Fault):
        changes["criteria"] = request.criteria or read_criteria((*criteria.ticked, *criteria.own_words.splitlines()))
    return request.model_copy(update=changes)


def _as_a_reply(plan: Synthesis) -> Synthesis:
    """Their plan had fields and no prose, and its steps began after the first."""
    steps = (PlanStep(action=plan.first_step), *plan.steps)
    listed = (f"{number}. {' '.join((step.action, *step.branches))}" for number, step in enumerate(steps, start=1))
    drafts = ("> " + draft.text.replace("\n", "\n> ") for draft in plan.drafts)
    text = "\n\n".join((f"**{plan.verdict}** {plan.why}", "\n".join(listed), *drafts))
    return plan.model_copy(update={"text": text, "steps": steps})


def add_what_is_missing(vault: Vault, blank_about_me: str) -> None:
    """Format 1 set its vaults up without `About me.md`."""
    about_me.offer(vault, blank_about_me)


def add_auditor(vault: Vault, slug: str, persona: str) -> list[Path]:
    """Format 1 had none. The shipped one serves anyway, but only as a note can it be read and edited."""
    folders = {path.parent.name.lower() for path in vault.members.glob("*/*")}
    if not folders or slug in folders:
        return []
    path = vault.members / slug / "persona.md"
    return [path] if files.create(path, persona, within=vault.council) else []


def keeps_its_notes(request: Request) -> bool:
    """Whether a session is never packed. Before format 3, its outcome and canvas linked to its notes in `turns/`."""
    return request.format < 3
