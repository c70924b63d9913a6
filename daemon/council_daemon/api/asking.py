"""Asking a question: write a request note, and say whether a daemon is there to read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from council_daemon.api.drafting import write_request
from council_daemon.api.naming import open_session
from council_daemon.api.vaults import VaultPath, open_vault, read_settings
from council_daemon.faults import not_waiting
from council_daemon.host.ownership import serving_host
from council_daemon.protocol.opening.lists import items_of
from council_daemon.settings import Settings
from council_daemon.vault.intake.requests import AGENT, ASKED_BY


@dataclass(frozen=True)
class Asked:
    path: Path
    sent: bool
    served_by: str | None
    """The machine whose daemon serves the vault. With none, nothing happens until one is started."""


@not_waiting()
def ask(
    vault: VaultPath,
    question: str,
    *,
    depth: str | None = None,
    cast: Sequence[str] = (),
    options: Sequence[str] = (),
    interrupt: str | None = None,
    web: bool = True,
    private: bool = False,
    provider: str | None = None,
    budget: float | str | None = None,
    follows: str | None = None,
    hunch: str | None = None,
    shape: str | None = None,
    criteria: Sequence[str] = (),
    draft: bool = False,
    by_agent: bool = False,
    settings: Settings | None = None,
) -> Asked:
    """Write a new request note, with Send ticked unless it is a `draft`. The other keywords become its properties."""
    settings = settings or read_settings()
    opened = open_vault(vault, settings)
    earlier = None if follows is None else open_session(follows, opened.root, settings)
    properties = {
        "depth": depth,
        "cast": [name for names in _listed(cast) for name in items_of(names)],
        "options": _listed(options),
        "interrupt": interrupt,
        "web": None if web else False,
        # Said outright, so that the note's name is as discreet as its session will be.
        "private": private or (earlier and earlier.session.request.private) or None,
        "provider": provider,
        "budget": budget,
        "follows": earlier and earlier.links.note("outcome" if earlier.session.decided else "status"),
        "hunch": hunch,
        "shape": shape,
        "criteria": _listed(criteria),
        ASKED_BY: AGENT if by_agent else None,
    }
    path = write_request(opened, settings, question, properties, draft=draft)
    return Asked(path, sent=not draft, served_by=serving_host(opened))


def _listed(values: Sequence[str]) -> list[str]:
    """A lone string is one value, not a list of letters."""
    return [values] if isinstance(values, str) else list(values)
