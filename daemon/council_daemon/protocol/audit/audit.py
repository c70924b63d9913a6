"""The Auditor's three calls: the audit of the question, the worksheet, and the check of the reply.

A session can do without each of them. Its outcome then says what was not checked.
"""

from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.step_names import SECOND_CHECK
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
    in_worksheet: bool = False
    """The fault lies in an input or a formula, and the reply only repeats it."""


@stored_as("check")
class Check(Data):
    flaws: tuple[Flaw, ...] = ()


def audit(session: Session) -> list[Step]:
    return attempts(session, [Call("audit", "audit", dispensable=True)]) if session.request.has_auditor else []


def worksheet(session: Session) -> Stages:
    if (session.get("audit", Audit) or Audit()).numbers_matter:
        yield from sums.written(session)


def corrections(session: Session) -> tuple[Correction, ...]:
    return (session.get("audit", Audit) or Audit()).corrections


def flaws(session: Session, check: str = "check") -> tuple[Flaw, ...]:
    return (session.get(check, Check) or Check()).flaws


def standing(session: Session) -> tuple[Flaw, ...]:
    """The flaws in the reply as it stands. A mend that could not be checked is not taken on trust."""
    return flaws(session, SECOND_CHECK if session.has(SECOND_CHECK) else "check")


def blocking(session: Session) -> list[Flaw]:
    """What stands against the verdict: blocking flaws that were not mended, and the Synthesizer's own objections."""
    unmended = [flaw for flaw in standing(session) if flaw.blocking]
    objections = session.synthesis.objections if session.synthesis else ()
    return [*unmended, *(Flaw(problem=objection, blocking=True) for objection in objections)]


def unchecked(session: Session) -> list[str]:
    """Which of the Auditor's three tasks gave nothing, because they failed or the settings left them out."""
    if session.request.embedded or not session.council_sat:
        return []
    missing = {
        "audit": not session.has("audit"),
        "worksheet": (session.get("audit", Audit) or Audit()).numbers_matter and not sums.sheet(session),
        "check": not session.has("check"),
    }
    return [task for task, is_missing in missing.items() if is_missing]
