"""The systemd user service: its unit, and what `systemctl --user` is asked to do with it."""

import getpass
import re
import sys
from pathlib import Path
from string import Template

import platformdirs

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.host.autostart import common
from council_daemon.host.autostart.common import Status

UNIT = "council-daemon.service"
VARIABLES_GO = "in: systemctl --user edit council-daemon"


def unit_file() -> Path:
    return platformdirs.user_config_path() / "systemd" / "user" / UNIT


def unit_text(vault_root: Path) -> str:
    if re.search(r"""["'\\]""", sys.executable):
        raise Fault(
            "systemd cannot run a program whose path holds a quote or a backslash.",
            "Install council-daemon in a folder with a plainer name.",
        )
    environment = {"PYTHONUNBUFFERED": "1", "PYTHONSAFEPATH": "1"}  # Or -m would import from the home folder first.
    environment |= common.carried_variables()
    return Template(Path(__file__).with_name(f"{UNIT}.in").read_text(encoding="utf-8")).substitute(
        python=_quoted(sys.executable),
        vault=_quoted(str(vault_root)),
        environment=" ".join(_quoted(f"{name}={value}") for name, value in environment.items()),
    )


def require(platform: str = sys.platform) -> None:
    if platform != "linux":
        raise Fault("There is no service for this system.", common.BY_HAND)
    _systemctl("show", "--property=Version")


def install(vault_root: Path) -> None:
    text = unit_text(vault_root)
    files.make_folder(unit_file().parent)
    files.replace(unit_file(), text, within=unit_file().parent)
    _systemctl("daemon-reload")
    _systemctl("enable", UNIT)
    _systemctl("restart", UNIT, remedy=f"Read why with: {log()} -n 30")


def uninstall() -> bool:
    if not unit_file().exists():
        return False
    _systemctl("disable", "--now", UNIT)
    files.remove(unit_file())
    _systemctl("daemon-reload")
    return True


def status() -> Status | None:
    if not unit_file().exists():
        return None
    shown = _systemctl("show", UNIT, "--property=ActiveState,UnitFileState,MainPID")
    values = dict(line.split("=", 1) for line in shown.splitlines())
    return Status(values["ActiveState"], values["UnitFileState"] == "enabled", int(values["MainPID"]))


def lingering_advice() -> Fault | None:
    if Path("/var/lib/systemd/linger", getpass.getuser()).exists():
        return None
    return Fault("The service stops when you log out.", "To keep it running: loginctl enable-linger")


def log() -> str:
    return "journalctl --user -u council-daemon"


def _quoted(text: str) -> str:
    return '"' + common.printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _systemctl(*arguments: str, remedy: str = "") -> str:
    remedy = remedy or f"Try from a login of your own, not su or sudo. Or: {common.BY_HAND}"
    return common.run("systemctl", "--user", *arguments, remedy=remedy)
