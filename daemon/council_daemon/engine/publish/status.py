"""How a session stands just now, for `status.md`."""

from council_daemon.engine.intake import request_edits
from council_daemon.engine.served import Served
from council_daemon.engine.session.calls import Caller, account_name
from council_daemon.engine.session.runner import Runner
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.review.review import date_in_force, is_put_off
from council_daemon.reports.status import State, Status
from council_daemon.vault.session import controls, gates


def status_of(served: Served, caller: Caller, runner: Runner) -> Status:
    session, stored, gate = runner.session, runner.stored, runner.gate
    holds = {call: caller.hold_on(session, call) for call in (*runner.in_flight, *runner.due) if isinstance(call, Call)}
    hold = next(filter(None, holds.values()), None)
    faults = [*filter(None, [runner.halt]), *runner.faults.values(), *(gates.troubles(stored, gate) if gate else ())]
    faults += (*controls.unclear(session.controls), *session.controls.inbox.troubles)

    state: State
    if session.has("cancel"):
        state = "cancelled"
    elif session.has("done"):
        state = "done"
    elif session.controls.pause or runner.halt or (runner.faults.keys() - {"ask-again"} and not runner.in_flight):
        state = "paused"
    else:
        state = "waiting" if gate or hold else "running"
    stopped = runner.closed and state == "running"
    return Status(
        state="waiting" if stopped else state,
        request=request_edits.request_path(served, session.request),
        gate=None if gate and gate.gate.kind == "review" and is_put_off(session) else gate,
        thinking=tuple(call.member for call in runner.in_flight if call.member and not holds[call]),
        hold=hold,
        faults=tuple({str(fault): fault for fault in faults}.values()),
        activity=caller.activity if session.request.reach.local or not caller.dispatcher.is_sending else "",
        promotable=session.decided and not (session.request.private or session.superseded or session.has("promotion")),
        review_on=date_in_force(session),
        late_gates=tuple(gates.sent_too_late(stored)),
        question_changed=runner.question_changed,
        replying=any(call.message for call in runner.in_flight),
        stopped=stopped,
        unrecorded_usd=caller.ledger.unrecorded(account_name(session), session.cost_usd),
    )
