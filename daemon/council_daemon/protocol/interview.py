"""The interview: what the user is asked before the council meets, and the plan that comes of it."""

from typing import cast

from council_daemon.protocol.depth import DEPTHS, MAX_SEATS
from council_daemon.protocol.gates import Gate, Item, open_questions, pick
from council_daemon.protocol.material import EXPERTS, RESIDENTS, DepthName, Interrupt
from council_daemon.protocol.records import Estimates, Plan, Seats
from council_daemon.protocol.replies import Experts
from council_daemon.protocol.session import Session


def is_held(session: Session) -> bool:
    return session.request.interrupt != "never" or not session.request.confirmed


def gate(session: Session) -> Gate:
    request, threads = session.request, session.interview.threads
    named = ",".join(request.cast)
    casts = dict.fromkeys((named, RESIDENTS, EXPERTS) if request.residents else (EXPERTS,))
    items = [
        *open_questions(session.interview.questions),
        pick("depth", DEPTHS, proposed_depth(session)),
        pick("seats", casts, named),
        pick("interrupt", ("needed", "always", "never"), request.interrupt),
    ]
    if request.web:
        items.append(Item(key="threads", kind="checklist", choices=threads, defaults=threads))
    return Gate(kind="interview", items=tuple(items))


def proposed_depth(session: Session) -> DepthName:
    request, interview = session.request, session.interview
    if request.embedded:
        return request.depth or "quick"
    if is_held(session):
        return "deep" if interview.irreversible else request.depth or interview.depth
    wanted: DepthName = "deep" if interview.irreversible else interview.depth
    affordable = session.need("estimates", Estimates).depths["deep"].usd <= request.budget
    return request.depth or ("standard" if wanted == "deep" and not affordable else wanted)


def plan(session: Session) -> Plan:
    request = session.request
    depth = cast(DepthName, session.pick("interview", "depth") or proposed_depth(session))
    seats = session.pick("interview", "seats")
    residents, experts = seating(session, tuple(seats.split(",")) if seats else request.cast, depth)
    offered = session.interview.threads if request.web else ()
    chosen = session.answer("interview", "threads")
    threads = (*chosen.ticked, *chosen.own_words.splitlines()) if is_held(session) else offered
    return Plan(
        depth=depth,
        rules=DEPTHS[depth],
        interrupt=cast(Interrupt, session.pick("interview", "interrupt") or request.interrupt),
        residents=residents,
        experts=experts,
        threads=tuple(filter(str.strip, threads)),
        declined=tuple(thread for thread in offered if thread not in threads),
    )


def seating(session: Session, wanted: tuple[str, ...], depth: DepthName) -> tuple[tuple[str, ...], tuple[int, int]]:
    """The residents who sit, and the fewest and most experts to join them."""
    everyone = [persona.slug for persona in session.request.residents]
    by_fit = list(dict.fromkeys((*session.interview.best_fit, *everyone)))
    chosen = {*wanted, *(by_fit[: DEPTHS[depth].residents] if RESIDENTS in wanted else ())}
    residents = tuple(slug for slug in everyone if slug in chosen)
    if EXPERTS not in wanted:
        return residents, (0, 0)
    fewest, most = DEPTHS[depth].experts
    room = MAX_SEATS - len(residents)
    return residents, (min(room, max(1, fewest - len(residents))), min(room, max(2, most - len(residents))))


def seats(session: Session) -> Seats:
    residents = (persona for persona in session.request.residents if persona.slug in session.plan.residents)
    experts = session.get("experts", Experts)
    return Seats(personas=(*residents, *(experts.experts if experts else ())))
