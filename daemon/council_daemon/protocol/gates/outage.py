"""The outage gate: what the user may do when one of a session's vendors is down and the others are not.

It stands beside the calls that wait, and holds nothing up. If the vendor comes back first, the session goes on.
"""

from collections.abc import Sequence

from council_daemon.protocol.gates.gate import Gate, pick
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Outage
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call, Step
from council_daemon.protocol.stages import ask, can_go_on_without, first_due


def is_news(session: Session, call: Call) -> bool:
    """Whether to record that this call's vendor is down. With nobody to turn to, the call only waits."""
    return len(session.vendors) > 1 and not session.decided and call.name not in _held(session)


def outage_gate(session: Session, due: Sequence[Step]) -> list[Step]:
    """The gate, once every call that is still due waits for a vendor."""
    calls, held = [step for step in due if isinstance(step, Call)], _held(session)
    if not calls or any(call.name not in held for call in calls):
        return []
    about = tuple(held[call.name] for call in calls)
    if {session.need(step, Outage).vendor for step in about}.issuperset(session.vendors):
        return []
    gates = [gate for gate in session.gates if step_names.parse(gate).family == "outage"]
    is_open = bool(gates) and set(about) <= set(session.about(gates[-1]))
    name = step_names.numbered("outage", len(gates) + (not is_open))
    may_skip = all(call.member for call in calls) and can_go_on_without(session, calls)
    choices = ("reseat", "skip", "stop") if may_skip else ("reseat", "stop")
    return first_due(session, ask(session, name, Gate(kind="outage", items=(pick("outage", choices),), about=about)))


def _held(session: Session) -> dict[str, str]:
    """The calls that met an outage of a vendor which the session still uses, each with the step that records it."""
    outages = {step: session.need(step, Outage) for step in session.series_steps("outage")}
    return {each.call: step for step, each in outages.items() if each.vendor in session.vendors}
