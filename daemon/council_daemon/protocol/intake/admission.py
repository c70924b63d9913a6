"""What a request may ask for: who can be seated, and how much it may spend."""

import difflib
from collections.abc import Sequence

from council_daemon.faults import Fault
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
            remedy = f"Did you mean {known[near[0]]}?" if near else f"Use {', '.join(dict.fromkeys(known.values()))}."
            raise Fault(f'Its cast names "{name[:40]}", who is not a voting member.', remedy)
    cast = tuple(dict.fromkeys(known[folded(name)] for name in names)) or (RESIDENTS,)
    if RESIDENTS in cast and not residents:
        raise Fault("The members folder has no voting member.", "Add a persona, or give the request cast: experts.")
    seats = sum(RESIDENTS in cast or persona.slug in cast for persona in residents) + (EXPERTS in cast)
    if seats > MAX_SEATS:
        remedy = "Name fewer in the request's cast, or set voting: false in some personas."
        raise Fault(f"It would seat {seats} members, and the most is {MAX_SEATS}.", remedy)
    return cast


def refuse_over_cap(budget: float, cap: float) -> None:
    if budget > cap:
        remedy = "Lower it, or raise session_cap in the daemon's settings."
        raise Fault(f"Its budget is over the cap of ${cap:g} a session.", remedy)
