"""Where the modules and names of earlier releases are now, so that programs written against them keep working."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

MOVES = {
    "cli": "commands.cli",
    "commands.drafting": "api.drafting",
    "commands.naming": "api.naming",
    "models.bell": "models.wakeup",
    "models.budget": "models.spend.budget",
    "models.claude": "models.providers.claude",
    "models.claude_faults": "models.providers.claude_faults",
    "models.claude_reply": "models.providers.claude_reply",
    "models.claude_request": "models.providers.claude_request",
    "models.embedded": "models.providers.embedded",
    "models.embedded_child": "models.providers.embedded_child",
    "models.ledger": "models.spend.ledger",
    "models.local_chat": "models.providers.local_chat",
    "models.local_server": "models.providers.local_server",
    "models.prices": "models.spend.prices",
    "models.weights": "models.providers.weights",
    "protocol.budget": "protocol.budget_gate",
    "service": "engine",
    "service.acts": "engine.actions",
    "service.afterthoughts": "engine.request_edits",
    "service.alerts": "host.alerts",
    "service.archive": "engine.summaries",
    "service.board": "engine.status",
    "service.bulletin": "engine.overview",
    "service.calls": "engine.calls",
    "service.chamber": "engine.dependencies",
    "service.context": "context.linked",
    "service.docket": "engine.open_sessions",
    "service.doctor": "host.doctor",
    "service.estimate": "engine.estimate",
    "service.heartbeat": "host.heartbeat",
    "service.intake": "engine.intake",
    "service.lock": "host.lock",
    "service.loop": "engine.serving",
    "service.opening": "engine.start",
    "service.ownership": "host.ownership",
    "service.presence": "engine.presence",
    "service.sitting": "engine.runner",
    "service.surprises": "faults",
    "service.systemd": "host.autostart.systemd",
    "service.throttle": "engine.throttle",
    "service.watcher": "host.watcher",
    "vault.attachments": "context.documents",
    "vault.canvas": "reports.canvas",
    "vault.inert": "obsidian.inert",
    "vault.layout": "vault.paths",
    "vault.links": "obsidian.links",
    "vault.markdown": "obsidian.markdown",
    "vault.notes": "obsidian.notes",
    "vault.privacy": "context.privacy",
    "vault.recall": "context.memory",
    "vault.relevance": "context.search",
    "vault.render": "reports.render",
    "vault.sources": "context.sources",
    "vault.views": "reports.views",
    # A name that did not simply go with its module.
    "models.bell:Bell": "models.wakeup:Wakeup",
    "models.budget:Budget": "models.spend.budget:SpendLimits",
    "service.alerts:open_services": "host.alerts:open_channels",
    "service.archive:Archive": "engine.summaries:Summaries",
    "service.bulletin:Bulletin": "engine.overview:Overview",
    "service.chamber:Chamber": "engine.dependencies:Dependencies",
    "service.docket:Docket": "engine.open_sessions:OpenSessions",
    "service.sitting:Sitting": "engine.runner:Runner",
    "service.surprises:explained": "faults:as_fault",
    "vault.markdown:Box": "vault.send_box:Release1Box",
    "vault.markdown:SEND": "vault.send_box:SEND",
    "vault.markdown:outline": "vault.send_box:release_1_outline",
    "vault.notes:refuse_users_own": "vault.reserved_names:refuse_users_own",
    "vault.sources:Rules": "context.release_1:Rules",
    "vault.sources:gather": "context.release_1:gather",
}
"""From an old module, or `module:name`, to the new one. A module that has kept its path keeps its names itself."""

_PREFIX = "council_daemon."
_P = ParamSpec("_P")
_R = TypeVar("_R")


def install() -> None:
    """Make the old paths importable. The finder goes last, so it is asked only for what no file provides."""
    sys.meta_path.append(_OldPaths())


def formerly(**new_by_old: str) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """Let a function still be called with the old names of its keyword arguments."""

    def decorate(function: Callable[_P, _R]) -> Callable[_P, _R]:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> _R:
            return function(*arguments, **{new_by_old.get(name, name): value for name, value in keywords.items()})

        call.new_by_old = new_by_old  # type: ignore[attr-defined]
        return call

    return decorate


class _OldPaths:
    """An import finder and loader that fills a module at an old path with what its successor holds."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        old = name.removeprefix(_PREFIX)
        if old == name or old not in MOVES:
            return None
        is_package = any(other.startswith(f"{old}.") for other in MOVES)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        if hasattr(module, "__path__"):  # A package held only modules, and each has its own row.
            return
        old = module.__name__.removeprefix(_PREFIX)
        successor = import_module(_PREFIX + MOVES[old])
        vars(module).update({name: value for name, value in vars(successor).items() if not name.startswith("__")})
        for before, after in MOVES.items():
            if before.startswith(f"{old}:"):
                home, _, name = after.partition(":")
                setattr(module, before.partition(":")[2], getattr(import_module(_PREFIX + home), name))
