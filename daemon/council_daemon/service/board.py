"""How a session stands just now, for `status.md`."""

from council_daemon.protocol.review import date_in_force, is_put_off
from council_daemon.protocol.steps import Call
from council_daemon.service import afterthoughts
from council_daemon.service.chamber import Chamber
from council_daemon.service.sitting import Sitting
from council_daemon.vault import gates
from council_daemon.vault.status import Board, State


def board_of(chamber: Chamber, sitting: Sitting) -> Board:
    session, pages, gate = sitting.session, sitting.pages, sitting.gate
    provider = session.request.provider
    working = sitting.in_flight or any(isinstance(step, Call) for step in sitting.due)
    hold = chamber.dispatcher.holds.get(provider) if working else None
    faults = [*filter(None, [sitting.halt]), *sitting.faults.values(), *(gates.troubles(pages, gate) if gate else ())]

    state: State
    if session.has("cancel"):
        state = "cancelled"
    elif session.has("done"):
        state = "done"
    elif session.controls.pause or sitting.halt or (sitting.faults.keys() - {"ask-again"} and not sitting.in_flight):
        state = "paused"
    else:
        state = "waiting" if gate or hold else "running"
    return Board(
        state=state,
        request=afterthoughts.request_path(chamber, session.request),
        gate=None if is_put_off(session) else gate,
        thinking=tuple(call.member for call in sitting.in_flight if call.member and not hold),
        hold=hold,
        faults=tuple({str(fault): fault for fault in faults}.values()),
        activity=chamber.activity if provider == "local" else "",
        promotable=session.decided and not session.request.private and not session.has("promotion"),
        review_on=date_in_force(session),
        late_gates=tuple(gates.sent_too_late(pages)),
        question_changed=sitting.question_changed,
    )
