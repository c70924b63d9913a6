"""The launchd agent of macOS: its property list, and what `launchctl` is asked to do with it."""

import os
import plistlib
import sys
from pathlib import Path

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.host.autostart import common, job
from council_daemon.host.autostart.common import Status
from council_daemon.settings.places import log_file

LABEL = "local.council-daemon"
VARIABLES_GO = "in launchd, until you log out: launchctl setenv NAME VALUE"

_AT_THE_MAC = "Run it while you are logged in at the Mac itself, and without sudo."
_ALLOW = "Allow it in System Settings > General > Login Items, and install it again."
_RELEASE_SECONDS = 20
"""launchd keeps a label for some seconds after `bootout` has returned, and refuses it meanwhile."""


def unit_file() -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def unit_text(vault_root: Path) -> str:
    agent = {
        "Label": LABEL,
        "ProgramArguments": [common.printable(sys.executable), *job.arguments(vault_root)],
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": 60,  # The most that launchd allows.
        "ProcessType": "Interactive",  # Any other job is throttled, and someone is waiting for this one.
        "MaterializeDatalessFiles": True,  # Or reading a note that is only in iCloud fails, instead of fetching it.
        "StandardErrorPath": common.printable(str(log_file())),  # For a Python that cannot start.
    }
    return plistlib.dumps(agent, sort_keys=False).decode()


def require() -> None:
    common.run("launchctl", "print", _domain(), remedy=_AT_THE_MAC)


def install(vault_root: Path) -> None:
    text = unit_text(vault_root)
    _unload()
    files.make_folder(log_file().parent)
    files.make_folder(unit_file().parent)
    # launchd refuses one that others may write.
    files.replace(unit_file(), text, within=unit_file().parent, mode=0o644)
    common.run("launchctl", "enable", f"{_domain()}/{LABEL}", remedy=_AT_THE_MAC)
    Retrying(
        retry=retry_if_exception_type(Fault),
        stop=stop_after_delay(_RELEASE_SECONDS),
        wait=wait_exponential(0.1, max=2),
        reraise=True,
    )(common.run, "launchctl", "bootstrap", _domain(), str(unit_file()), remedy=_ALLOW)
    job.wait_until_ready(
        "For a vault in Documents, Desktop, iCloud Drive or on another drive, macOS must let Python in: "
        f"add {os.path.realpath(sys.executable)} to System Settings > Privacy & Security > Full Disk Access."
    )


def uninstall() -> bool:
    if not unit_file().exists():
        return False
    _unload()
    files.remove(unit_file())
    return True


def status() -> Status | None:
    return job.status(enabled=_is_loaded()) if unit_file().exists() else None


def log() -> str:
    return str(log_file())


def lingering_advice() -> Fault | None:
    return None


def _unload() -> None:
    job.stop()
    if _is_loaded():
        common.run("launchctl", "bootout", f"{_domain()}/{LABEL}", remedy=_AT_THE_MAC)


def _is_loaded() -> bool:
    return not common.attempt("launchctl", "print", f"{_domain()}/{LABEL}").returncode


def _domain() -> str:
    if sys.platform == "win32":
        raise Fault("Windows has no launchd.", common.BY_HAND)
    return f"gui/{os.getuid()}"
