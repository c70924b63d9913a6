"""The Auditor's three calls: the audit of the question, the worksheet, and the check of the plan.

A session can do without each of them. Its outcome then says what was not checked.
"""

from dataclasses import dataclass

from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.records.replies import Mend, Synthesis
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call, Step
from council_daemon.protocol.stages import Stages, attempts
from council_daemon.protocol.sums import sums


class Correction(Data):
    quote: str
    problem: str
    correction: str
    how_to_check: str = ""
    verified: bool = True
    """False if code looked for the quote in all that the user wrote and linked, and it is not there."""


@stored_as("audit")
class Audit(Data):
    corrections: tuple[Correction, ...] = ()
    numbers_matter: bool = False


class Flaw(Data):
    problem: str
    fix: str = ""
    blocking: bool = False


@stored_as("check")
class Check(Data):
    flaws: tuple[Flaw, ...] = ()


@dataclass(frozen=True)
class Judged:
    """A flaw, with what the repair said of it, if there was one and it did."""

    flaw: Flaw
    mend: Mend | None

    @property
    def stands(self) -> bool:
        return not (self.mend and self.mend.mended)


def audit(session: Session) -> list[Step]:
    return _dispensable(session, "audit", "audit") if session.request.has_auditor else []


def worksheet(session: Session) -> Stages:
    if (session.get("audit", Audit) or Audit()).numbers_matter:
        yield from sums.written(session)


def check(session: Session) -> Stages:
    """A blocking flaw earns one repair of the plan, and the repair is not checked again."""
    if not (session.request.has_auditor and session.get("synthesis", Synthesis)):
        return
    yield _dispensable(session, "check", "check")
    if any(each.flaw.blocking for each in flaws(session)):
        yield _dispensable(session, "repair", "repair")


def corrections(session: Session) -> tuple[Correction, ...]:
    return (session.get("audit", Audit) or Audit()).corrections


def flaws(session: Session) -> list[Judged]:
    repair = session.get("repair", Synthesis)
    mends = {mend.flaw: mend for mend in (repair.flaws if repair else ())}
    found = (session.get("check", Check) or Check()).flaws
    return [Judged(flaw, mends.get(number)) for number, flaw in enumerate(found, start=1)]


def blocking(session: Session) -> list[Flaw]:
    """What stands against the verdict: blocking flaws that were not mended, and the Synthesizer's own objections."""
    unmended = [each.flaw for each in flaws(session) if each.flaw.blocking and each.stands]
    objections = session.synthesis.objections if session.synthesis else ()
    return [*unmended, *(Flaw(problem=objection, blocking=True) for objection in objections)]


def unchecked(session: Session) -> list[str]:
    """Which of the Auditor's three tasks gave nothing, because they failed or the settings left them out."""
    if session.request.embedded:
        return []
    missing = {
        "audit": not session.has("audit"),
        "worksheet": (session.get("audit", Audit) or Audit()).numbers_matter and not sums.sheet(session),
        "check": not session.has("check"),
    }
    return [task for task, is_missing in missing.items() if is_missing]


def _dispensable(session: Session, step: str, task: str) -> list[Step]:
    return attempts(session, [Call(step, task, dispensable=True)])
