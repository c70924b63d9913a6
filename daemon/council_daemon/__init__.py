"""A council of model personas that debates your decisions inside an Obsidian vault.

Only the names in `__all__` are public. Each is imported when it is first used, so that the commands start at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from council_daemon.api.asking import Asked, ask
    from council_daemon.api.calendar import Calendar, calendar
    from council_daemon.api.keeping import Forgotten, Promoted, forget, promote, share
    from council_daemon.api.listing import SessionSummary, list_sessions
    from council_daemon.api.reading import Outcome, SessionReport, read_session
    from council_daemon.api.serving import serve
    from council_daemon.api.talking import Replied, Said, say
    from council_daemon.engine.stopping import Stop
    from council_daemon.faults import Fault
    from council_daemon.models.call import (
        Attachment,
        CallFailed,
        Completion,
        Page,
        Prompt,
        Provider,
        ProviderDown,
        Transient,
        Usage,
    )
    from council_daemon.protocol.records.replies import Synthesis
    from council_daemon.reports.debate.board import Board, Place
    from council_daemon.settings import Settings
    from council_daemon.settings.loading import load_settings

__all__ = [
    "Asked",
    "Attachment",
    "Board",
    "Calendar",
    "CallFailed",
    "Completion",
    "Fault",
    "Forgotten",
    "Outcome",
    "Page",
    "Place",
    "Promoted",
    "Prompt",
    "Provider",
    "ProviderDown",
    "Replied",
    "Said",
    "SessionReport",
    "SessionSummary",
    "Settings",
    "Stop",
    "Synthesis",
    "Transient",
    "Usage",
    "ask",
    "calendar",
    "forget",
    "list_sessions",
    "load_settings",
    "promote",
    "read_session",
    "say",
    "serve",
    "share",
]

_NAMES_IN = {
    "api.asking": ("Asked", "ask"),
    "api.calendar": ("Calendar", "calendar"),
    "api.keeping": ("Forgotten", "Promoted", "forget", "promote", "share"),
    "api.listing": ("SessionSummary", "list_sessions"),
    "api.reading": ("Outcome", "SessionReport", "read_session"),
    "api.serving": ("serve",),
    "engine.stopping": ("Stop",),
    "api.talking": ("Replied", "Said", "say"),
    "faults": ("Fault",),
    "models.call": (
        "Attachment",
        "CallFailed",
        "Completion",
        "Page",
        "Prompt",
        "Provider",
        "ProviderDown",
        "Transient",
        "Usage",
    ),
    "protocol.records.replies": ("Synthesis",),
    "reports.debate.board": ("Board", "Place"),
    "settings": ("Settings",),
    "settings.loading": ("load_settings",),
}

if not TYPE_CHECKING:  # Or a type checker would take any misspelt name for a lazy one.

    def __getattr__(name):
        for module, names in _NAMES_IN.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
