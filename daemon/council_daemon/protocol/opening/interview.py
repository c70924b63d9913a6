"""The interview: what the user is asked before the council meets, and the plan that comes of it."""

import re
from typing import cast

from council_daemon.protocol.gates.gate import Gate, Item, open_questions, pick, ticked_list
from council_daemon.protocol.opening import also_read, first_opinion, pasted
from council_daemon.protocol.records.depth import DEPTHS, MAX_SEATS
from council_daemon.protocol.records.material import EXPERTS, RESIDENTS, DepthName
from council_daemon.protocol.records.replies import Experts
from council_daemon.protocol.records.rulings import Agenda, Estimates, Seats
from council_daemon.protocol.records.session import Session

_STRUCK_THROUGH = re.compile(r"~~.*?~~")


def is_held(session: Session) -> bool:
    return session.request.interrupt != "never" or not session.request.confirmed


def gate(session: Session) -> Gate:
    """What is empty, or settled by the request, is left out: the note is read on a phone."""
    request, interview = session.request, session.interview
    lists = {key: lines for key, lines in _proposed(session).items() if lines}
    threads = _proposed_threads(session)
    searches = (*threads, *pasted.offered(request))
    items = [
        *([first_opinion.ENOUGH] if session.first_opinion else []),
        *open_questions(interview.questions),
        *([Item(key="threads", kind="checklist", choices=searches, defaults=threads)] if searches else []),
        *(ticked_list(key, lines) for key, lines in lists.items()),
        *([pick("depth", DEPTHS, proposed_depth(session))] if _asks_depth(session) else []),
    ]
    return also_read.with_suggestions(session, Gate(kind="interview", items=tuple(items)))


def _proposed_threads(session: Session) -> tuple[str, ...]:
    """The Moderator has read the pasted addresses, and must not get one fetched by proposing it."""
    threads = session.interview.threads if session.request.web else ()
    return tuple(thread for thread in dict.fromkeys(threads) if not pasted.leads_to_a_page(thread, session.request))


def _proposed(session: Session) -> dict[str, tuple[str, ...]]:
    """The lists that the Moderator means to use, where the request has none of its own."""
    request, interview = session.request, session.interview
    is_choice = session.shape == "choice"
    return {
        "options": interview.options if is_choice and not request.options else (),
        "assumptions": interview.assumptions,
    }


def _asks_depth(session: Session) -> bool:
    """A depth that the request names is asked about only if it looks wrong."""
    request, depth = session.request, proposed_depth(session)
    too_shallow = session.interview.irreversible and depth != "deep"
    return not request.depth or too_shallow or is_over_budget(session, depth)


def proposed_depth(session: Session) -> DepthName:
    request, interview = session.request, session.interview
    if request.council_depth or request.embedded:
        return request.council_depth or "quick"
    wanted: DepthName = "deep" if interview.irreversible else interview.depth
    if wanted == "deep" and not is_held(session) and is_over_budget(session, "deep"):
        return "standard"
    return wanted


def is_over_budget(session: Session, depth: DepthName) -> bool:
    return session.need("estimates", Estimates).depths[depth].usd > session.request.budget


def agenda(session: Session) -> Agenda:
    request = session.request
    depth = cast(DepthName, session.pick("interview", "depth") or proposed_depth(session))
    residents, experts = seating(session, request.cast, depth)
    offered = _proposed_threads(session)
    chosen = session.answer("interview", "threads")
    threads = (*chosen.ticked, *chosen.own_words.splitlines()) if is_held(session) else offered
    proposed = _proposed(session)
    options, assumptions = (_kept(session, key, lines) for key, lines in proposed.items())
    return Agenda(
        depth=depth,
        rules=DEPTHS[depth],
        interrupt=request.interrupt,
        residents=residents,
        experts=experts,
        threads=tuple(thread for thread in threads if thread.strip() and not pasted.is_address(thread)),
        pages=tuple(dict.fromkeys(filter(pasted.is_address, threads)))[: pasted.MAX_OFFERED],
        declined=tuple(thread for thread in offered if thread not in threads),
        options=options if options != proposed["options"] else (),
        struck_options=tuple(option for option in proposed["options"] if option not in options),
        assumptions=assumptions,
        criteria=request.criteria,
    )


def _kept(session: Session, key: str, proposed: tuple[str, ...]) -> tuple[str, ...]:
    """The lines left ticked, as the user reworded them, and any that they added. A list not shown stays whole."""
    if not any(item.key == key for item, _ in session.said("interview")):
        return proposed
    answer = session.answer("interview", key)
    typed = [line.strip("-*+ \t") for line in answer.own_words.splitlines()]
    extended = {line for line in answer.ticked if any(other.startswith(line) for other in typed)}
    reworded = (" ".join(_STRUCK_THROUGH.sub("", line).split()) for line in typed)
    return tuple(dict.fromkeys(filter(None, (*(line for line in answer.ticked if line not in extended), *reworded))))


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
    residents = (persona for persona in session.request.residents if persona.slug in session.agenda.residents)
    experts = session.get("experts", Experts)
    return Seats(personas=(*residents, *(experts.experts if experts else ())))
