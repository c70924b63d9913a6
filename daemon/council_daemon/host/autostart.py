"""The systemd user service: its unit, and what `systemctl --user` is asked to do with it."""

import getpass
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template

import platformdirs

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.settings.vendors import VENDORS

UNIT = "council-daemon.service"
READ_THE_LOG = "Read why with: journalctl --user -u council-daemon -n 30"

# These say where the settings, the key, the lock and the models are. The service must look where the shell does.
_CARRIED = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "HF_HOME")
_INSTEAD = {
    "darwin": "Start `council-daemon run VAULT` from a launchd agent in ~/Library/LaunchAgents, with KeepAlive set.",
    "win32": "Start `council-daemon run VAULT` from Task Scheduler, at log on.",
}
_ELSEWHERE = "Start `council-daemon run VAULT` with whatever keeps programs running on this system."


@dataclass(frozen=True)
class Status:
    state: str
    """systemd's word for it: active, activating, inactive, failed..."""
    enabled: bool
    pid: int

    @property
    def running(self) -> bool:
        return self.state == "active"


def unit_file() -> Path:
    return platformdirs.user_config_path() / "systemd" / "user" / UNIT


def unit_text(vault_root: Path) -> str:
    if re.search(r"""["'\\]""", sys.executable):
        raise Fault(
            "systemd cannot run a program whose path holds a quote or a backslash.",
            "Install council-daemon in a folder with a plainer name.",
        )
    environment = {"PYTHONUNBUFFERED": "1", "PYTHONSAFEPATH": "1"}  # Or -m would import from the home folder first.
    environment |= {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    return Template(Path(__file__).with_name(f"{UNIT}.in").read_text(encoding="utf-8")).substitute(
        python=_quoted(sys.executable),
        vault=_quoted(str(vault_root)),
        environment=" ".join(_quoted(f"{name}={value}") for name, value in environment.items()),
    )


def left_behind() -> list[str]:
    """The names of this shell's variables that change what the daemon does, and that the service will not see."""
    addresses = {vendor.url_variable for vendor in VENDORS.values()}
    return sorted(name for name in os.environ if name.startswith("COUNCIL_") or name in addresses)


def require(platform: str = sys.platform) -> None:
    """Raise, with what to do instead, unless this user has a systemd to talk to."""
    if platform != "linux":
        raise Fault("The service needs systemd, which only Linux has.", _INSTEAD.get(platform, _ELSEWHERE))
    _systemctl("show", "--property=Version")


def install(vault_root: Path) -> None:
    """Write the unit, enable it, and start it afresh. Returns once the daemon has said that it is ready."""
    text = unit_text(vault_root)
    require()
    files.make_folder(unit_file().parent)
    files.replace(unit_file(), text, within=unit_file().parent)
    _systemctl("daemon-reload")
    _systemctl("enable", UNIT)
    _systemctl("restart", UNIT, remedy=READ_THE_LOG)


def uninstall() -> bool:
    """Stop the service and remove its unit. Return False if there was none."""
    if not unit_file().exists():
        return False
    _systemctl("disable", "--now", UNIT)
    files.remove(unit_file())
    _systemctl("daemon-reload")
    return True


def status() -> Status | None:
    """None if the service is not installed."""
    if not unit_file().exists():
        return None
    shown = _systemctl("show", UNIT, "--property=ActiveState,UnitFileState,MainPID")
    values = dict(line.split("=", 1) for line in shown.splitlines())
    return Status(values["ActiveState"], values["UnitFileState"] == "enabled", int(values["MainPID"]))


def lingering_advice() -> Fault | None:
    if Path("/var/lib/systemd/linger", getpass.getuser()).exists():
        return None
    return Fault("The service stops when you log out.", "To keep it running: loginctl enable-linger")


def _quoted(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise Fault(f"{text!r} holds a line break, or another character that a unit cannot.", "Rename the folder.")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _systemctl(*arguments: str, remedy: str = f"Try from a login of your own, not su or sudo. Or: {_ELSEWHERE}") -> str:
    try:
        done = subprocess.run(["systemctl", "--user", *arguments], capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise Fault("This system has no systemctl.", _ELSEWHERE) from None
    if done.returncode:
        said = done.stderr.strip().partition("\n")[0].rstrip(".")
        raise Fault(f"`systemctl --user {arguments[0]}` failed: {said}.", remedy)
    return done.stdout
