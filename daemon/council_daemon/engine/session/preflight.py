"""Before a council sits, every model that it will need is checked, as far as that is free.

For Claude that is a look-up and a count of one word. A check that cannot be made, as behind a gateway, stops nothing.
"""

import asyncio

from council_daemon.engine.dependencies import Dependencies
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.rehearsal import rehearse
from council_daemon.roles.casting import profile_for
from council_daemon.settings import Settings


async def check_models(deps: Dependencies, session: Session) -> None:
    """Raise CallFailed if a later call is certain to be refused, so that the user hears of it before paying."""
    if not session.has("seats"):
        await deps.dispatcher.verify(await asyncio.to_thread(_models_needed, session, deps.settings))


def _models_needed(session: Session, settings: Settings) -> list[tuple[str, str]]:
    """Each as its provider and its name."""
    depth = session.agenda.depth if session.has("plan") else session.request.depth or "standard"
    profiles = (profile_for(then, call, settings) for then, calls in rehearse(session, depth) for call in calls)
    return list(dict.fromkeys((profile.provider, profile.model) for profile in profiles))
