"""A council of model personas that debates your decisions inside an Obsidian vault.

Only the names in `__all__` are public. Each is imported when it is first used, so that the commands start at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from council_daemon.api.asking import Asked as Asked
    from council_daemon.api.asking import ask as ask
    from council_daemon.api.calendar import Calendar as Calendar
    from council_daemon.api.calendar import calendar as calendar
    from council_daemon.api.keeping import Forgotten as Forgotten
    from council_daemon.api.keeping import Promoted as Promoted
    from council_daemon.api.keeping import forget as forget
    from council_daemon.api.keeping import promote as promote
    from council_daemon.api.keeping import share as share
    from council_daemon.api.listing import SessionSummary as SessionSummary
    from council_daemon.api.listing import list_sessions as list_sessions
    from council_daemon.api.reading import Outcome as Outcome
    from council_daemon.api.reading import SessionReport as SessionReport
    from council_daemon.api.reading import read_session as read_session
    from council_daemon.api.serving import serve as serve
    from council_daemon.api.talking import Replied as Replied
    from council_daemon.api.talking import Said as Said
    from council_daemon.api.talking import say as say
    from council_daemon.engine.stopping import Stop as Stop
    from council_daemon.faults import Fault as Fault
    from council_daemon.models.call import Attachment as Attachment
    from council_daemon.models.call import CallFailed as CallFailed
    from council_daemon.models.call import Completion as Completion
    from council_daemon.models.call import Page as Page
    from council_daemon.models.call import Prompt as Prompt
    from council_daemon.models.call import Provider as Provider
    from council_daemon.models.call import ProviderDown as ProviderDown
    from council_daemon.models.call import Transient as Transient
    from council_daemon.models.call import Usage as Usage
    from council_daemon.protocol.records.replies import Synthesis as Synthesis
    from council_daemon.reports.debate.board import Board as Board
    from council_daemon.reports.debate.board import Place as Place
    from council_daemon.settings import Settings as Settings
    from council_daemon.settings.loading import load_settings as load_settings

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
    __all__ = sorted(name for names in _NAMES_IN.values() for name in names)

    def __getattr__(name):
        for module, names in _NAMES_IN.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
