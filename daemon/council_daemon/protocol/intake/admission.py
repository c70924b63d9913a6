"""What a request may ask for: who can be seated, and how much it may spend."""

import difflib
from collections.abc import Sequence

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.language.numbers import dollars
from council_daemon.obsidian.markdown.links import folded
from council_daemon.protocol.records.depth import MAX_SEATS
from council_daemon.protocol.records.material import EXPERTS, RESIDENTS, Persona


def read_cast(names: Sequence[str], residents: Sequence[Persona]) -> tuple[str, ...]:
    """The slugs that `names` mean, by slug or by full name, in any letter case."""
    known = {name: name for name in (RESIDENTS, EXPERTS)}
    for persona in residents:
        known |= {folded(persona.name): persona.slug, folded(persona.slug): persona.slug}
    for name in names:
        if folded(name) not in known:
            near = difflib.get_close_matches(folded(name), known, 1)
            remedy = (
                _("Did you mean %(known)s?", known=known[near[0]])
                if near
                else _("Use %(names)s.", names=", ".join(dict.fromkeys(known.values())))
            )
            raise Fault(_('Its cast names "%(name)s", who is not a voting member.', name=name[:40]), remedy)
    cast = tuple(dict.fromkeys(known[folded(name)] for name in names)) or (RESIDENTS,)
    if RESIDENTS in cast and not residents:
        raise Fault(
            _("The members folder has no voting member."), _("Add a persona, or give the request cast: experts.")
        )
    seats = sum(RESIDENTS in cast or persona.slug in cast for persona in residents) + (EXPERTS in cast)
    if seats > MAX_SEATS:
        remedy = _("Name fewer in the request's cast, or set voting: false in some personas.")
        raise Fault(
            _("It would seat %(seats)s members, and the most is %(other_seats)s.", seats=seats, other_seats=MAX_SEATS),
            remedy,
        )
    return cast


def refuse_over_cap(budget: float, cap: float) -> None:
    if budget > cap:
        remedy = _("Lower it, or raise session_cap in the daemon's settings.")
        raise Fault(
            _("Its budget is over the cap of %(cap)s a session.", cap=dollars(cap, 2 if cap % 1 else 0)), remedy
        )
