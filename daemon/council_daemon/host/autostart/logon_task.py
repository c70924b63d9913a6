"""The logon task of Windows: its XML, and what `schtasks` is asked to do with it."""

import getpass
import os
import re
import subprocess
import sys
from pathlib import Path
from string import Template
from xml.sax.saxutils import escape

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.host.autostart import common, job
from council_daemon.host.autostart.common import Status
from council_daemon.settings.places import log_file, state_dir

VARIABLES_GO = "in your account, from the next logon: setx NAME VALUE"

_NOT_ALLOWED = f"Check in Task Scheduler that you may make tasks. Or: {common.BY_HAND}"


def task_name() -> str:
    """All users of a machine share one list of tasks."""
    return f"council-daemon ({getpass.getuser()})"


def unit_file() -> Path:
    """What `schtasks` is given. Task Scheduler keeps a copy of its own."""
    return state_dir() / "logon-task.xml"


def unit_text(vault_root: Path) -> str:
    """In ASCII, so that it reads the same in any code page."""
    python = str(Path(sys.executable).with_name("pythonw.exe"))  # This one opens no window.
    if re.search(r"%.*%", python):
        raise Fault(
            "Task Scheduler cannot run a program whose path holds two percent signs.",
            "Install council-daemon in a folder with a plainer name.",
        )
    values = {
        "user": "\\".join(filter(None, (os.environ.get("USERDOMAIN"), getpass.getuser()))),
        "python": f'"{python}"',
        "arguments": subprocess.list2cmdline(job.arguments(vault_root)),
    }
    template = Template(Path(__file__).with_name("logon-task.xml.in").read_text(encoding="utf-8"))
    text = template.substitute({name: escape(common.printable(value)) for name, value in values.items()})
    return text.encode("ascii", "xmlcharrefreplace").decode()


def require() -> None:
    common.attempt("schtasks", "/?")


def install(vault_root: Path) -> None:
    text = f'<?xml version="1.0" encoding="UTF-16"?>\n{unit_text(vault_root)}'
    _stop()
    files.make_folder(unit_file().parent, mode=0o700)
    files.replace(unit_file(), text.encode("utf-16"), within=unit_file().parent)
    _schtasks("/create", "/xml", str(unit_file()), "/f")
    _schtasks("/run")
    job.wait_until_ready()


def uninstall() -> bool:
    if status() is None:
        return False
    _stop()
    _schtasks("/delete", "/f")
    files.remove(unit_file())
    return True


def status() -> Status | None:
    found = common.attempt("schtasks", "/query", "/tn", task_name(), "/xml")
    if found.returncode:
        return None
    return job.status(enabled="<Enabled>false<" not in found.stdout.replace("\0", ""))  # It may come as UTF-16.


def log() -> str:
    return str(log_file())


def lingering_advice() -> Fault | None:
    return None


def _stop() -> None:
    """The task is disabled first, or it would start the daemon again. Any of this may find nothing to do."""
    common.attempt("schtasks", "/change", "/tn", task_name(), "/disable")
    job.stop()
    common.attempt("schtasks", "/end", "/tn", task_name())


def _schtasks(verb: str, *arguments: str) -> None:
    common.run("schtasks", verb, "/tn", task_name(), *arguments, remedy=_NOT_ALLOWED)
