"""Keeping the daemon running: a systemd user service, a launchd agent or a Windows logon task, behind one interface."""

import os
import sys
from pathlib import Path
from typing import Protocol

from council_daemon.faults import Fault
from council_daemon.host.autostart import launchd, logon_task, systemd
from council_daemon.host.autostart.common import Status
from council_daemon.settings.vendors import VENDORS


class Service(Protocol):
    """One system's way to start the daemon at login, and again after a failure. Each module here is one."""

    VARIABLES_GO: str
    """Where else the user can set a variable for the service, as the end of a sentence."""

    def unit_text(self, vault_root: Path) -> str:
        """What the system is given to read. It holds no key."""

    def require(self) -> None:
        """Raise, with what to do instead, unless this user can have a service."""

    def install(self, vault_root: Path) -> None:
        """Replace any earlier service, after `require`. Returns once the daemon has said that it is ready."""

    def uninstall(self) -> bool:
        """Stop the service and remove it. Return False if there was none."""

    def status(self) -> Status | None:
        """None if the service is not installed."""

    def log(self) -> str:
        """The log's file, or the command that shows it."""

    def lingering_advice(self) -> Fault | None:
        """How to keep the service running after logout, where the system has a way and it is not in use."""


def for_system() -> Service:
    services: dict[str, Service] = {"darwin": launchd, "win32": logon_task}
    return services.get(sys.platform, systemd)


def left_behind() -> list[str]:
    """The names of this shell's variables that change what the daemon does, and that the service will not see."""
    addresses = {vendor.url_variable for vendor in VENDORS.values()}
    return sorted(name for name in os.environ if name.startswith("COUNCIL_") or name in addresses)
