"""The daemon's process under launchd or Task Scheduler: how it stands, and how it is asked to stop.

Neither system knows when a program is ready. launchctl's report is not meant for parsing, schtasks translates its own,
and Task Scheduler stops a program by killing it. So the process keeps a lock and two small files instead.
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from filelock import FileLock

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.host.autostart.common import Status, carried_variables, printable
from council_daemon.host.lock import is_held
from council_daemon.settings.places import log_file, read_if_there, state_dir

STOP_SECONDS = 90
"""A stop waits up to a minute for the replies that are on their way."""
_START_SECONDS = 120
_MARK = "_COUNCIL_JOB"
"""Set in the environment of a daemon that runs as a job."""


def arguments(vault_root: Path) -> list[str]:
    """Python's arguments. A task has no environment of its own, so the variables go among them."""
    given = (str(vault_root), *(f"{name}={value}" for name, value in carried_variables().items()))
    return ["-P", "-m", "council_daemon.commands.background", *map(_escaped, given)]


def read_arguments(given: list[str]) -> tuple[str, dict[str, str]]:
    """The vault and the variables."""
    vault, *variables = (unquote(each.replace("|", "%")) for each in given)
    return vault, dict(each.split("=", 1) for each in variables)


def _escaped(text: str) -> str:
    """Task Scheduler expands %NAME% and $(Arg0), and has no escape for either. No Windows path has a bar."""
    return re.sub(r"[%$|]", lambda found: f"|{ord(found[0]):02X}", printable(text))


@contextmanager
def running() -> Iterator[None]:
    """Be the job. The system lets go of the lock when the process ends, however it ends."""
    files.make_folder(_folder(), mode=0o700)
    os.environ[_MARK] = "1"
    with FileLock(_folder() / "lock", timeout=5):
        files.remove(_folder() / "stop")
        tell("activating")
        yield


def is_this_process() -> bool:
    return _MARK in os.environ


def tell(state: str) -> None:
    files.replace(_folder() / "state", f"{state} {os.getpid()}", within=_folder())


def is_asked_to_stop() -> bool:
    return (_folder() / "stop").exists()


def status(*, enabled: bool) -> Status:
    state, _, pid = read_if_there(_folder() / "state").partition(" ")
    if is_held(_folder() / "lock"):
        return Status(state or "activating", enabled, int(pid or 0))
    return Status("inactive" if state in ("", "inactive") else "failed", enabled, 0)


def stop() -> None:
    """Let the replies on their way come in. A process that is still there afterwards is for the system to end."""
    if is_held(_folder() / "lock"):
        files.create(_folder() / "stop", "", within=_folder())
        wait_until(lambda: not is_held(_folder() / "lock"), STOP_SECONDS)
    files.remove(_folder() / "state")


def wait_until_ready(also_check: str = "") -> None:
    wait_until(lambda: status(enabled=True).state in ("active", "failed"), _START_SECONDS)
    if not status(enabled=True).running:
        raise Fault(
            "The service is installed, but the daemon did not start.",
            f"Read why in {log_file()}. It is tried again within a minute. {also_check}".strip(),
        )


def wait_until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)


def _folder() -> Path:
    return state_dir() / "service"
