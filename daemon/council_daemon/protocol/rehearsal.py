"""A dry run of the protocol, with the usual reply to each call, to see which calls a session is likely to make."""

import math
from collections.abc import Iterator

from council_daemon.protocol.audit.audit import Audit, Check, Flaw
from council_daemon.protocol.council import next_steps
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.protocol.records.material import Data, DepthName, Persona
from council_daemon.protocol.records.replies import Ballot, Experts, Prose, Synthesis, Topics, Turn
from council_daemon.protocol.records.rulings import Estimate, Estimates, Mark, Record
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.protocol.records.steps import Act, Action, Call, Decide, Step

USUAL_TOPICS = 8


def rehearse(real: Session, depth: DepthName) -> Iterator[tuple[Session, list[Call]]]:
    """Each group of calls that would run together, with the session as it would stand. Nobody is asked anything."""
    began = real.records["request"].at
    request = real.request.model_copy(update={"depth": depth, "interrupt": "never", "confirmed": True})
    session = Session({"request": Record("request", request, began)}, Controls(real.controls.today))
    while due := next_steps(session):
        if calls := [step for step in due if isinstance(step, Call)]:
            yield session, calls
        done = {step.name: Record(step.name, _usual(step, session, real), began) for step in due}
        session = Session({**session.records, **done}, session.controls)


def _usual(step: Step, session: Session, real: Session) -> Data:
    """Only what steers the protocol needs content."""
    match step:
        case Decide():
            return step.data
        case Act(action=Action.ESTIMATE):
            return Estimates(depths=dict.fromkeys(DEPTHS, Estimate(usd=0, minutes=0)))
        case Act(action=Action.CARRY_OVER):
            return real.records[step.name].data if real.has(step.name) else Mark()
        case Call(task="interview"):
            return real.interview
        case Call(task="audit"):
            return Audit(numbers_matter=True)
        case Call(task="check"):  # So the reply is mended once.
            return Check(flaws=(Flaw(problem="any", blocking=False),))
        case Call(task="first-opinion" | "advice"):
            return Prose(text=step.name)
        case Call(task="synthesis"):
            return Synthesis(verdict="", why="", first_step="")
        case Call(task="experts"):
            slugs = (f"expert {number}" for number in range(math.ceil(sum(session.agenda.experts) / 2)))
            return Experts(experts=tuple(Persona(slug=slug, name=slug, expert=True) for slug in slugs))
        case Call(task="topics"):
            return Topics(topics=tuple(map(str, range(min(USUAL_TOPICS, 2 * len(session.agenda.threads))))))
        case Call(task="turn"):  # With no conviction the council never agrees, so every planned round is held.
            return Turn(answer=step.name, stance="any", conviction=0, headline="")
        case Call(task="ballot"):
            return Ballot(rationale="", vote=session.present[0])
    return Mark()
