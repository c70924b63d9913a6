"""What the three kinds of service share."""

import os
import re
import subprocess
from dataclasses import dataclass

from council_daemon.faults import Fault

BY_HAND = "Start `council-daemon run VAULT` with whatever keeps programs running on this system."

_CARRIED = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "HF_HOME")


@dataclass(frozen=True)
class Status:
    state: str
    """In systemd's words: active, activating, inactive, failed..."""
    enabled: bool
    """Whether it starts at login."""
    pid: int

    @property
    def running(self) -> bool:
        return self.state == "active"


def carried_variables() -> dict[str, str]:
    """These say where the settings, the key, the lock and the models are. A service must look where the shell does."""
    return {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}


def printable(text: str) -> str:
    """The text, unless it has a character that neither a unit nor XML can hold."""
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", text):
        raise Fault(f"{text!r} holds a line break, or another character that a service cannot.", "Rename the folder.")
    return text


def attempt(*command: str) -> subprocess.CompletedProcess[str]:
    """Run one of the system's own programs, which may fail."""
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise Fault(f"This system has no {command[0]}.", BY_HAND) from None


def run(*command: str, remedy: str) -> str:
    """As `attempt`, but return what it printed, and raise if it fails."""
    done = attempt(*command)
    if done.returncode:
        said = done.stderr.strip().partition("\n")[0].rstrip(".")
        verb = next(word for word in command[1:] if not word.startswith("--"))
        raise Fault(f"`{command[0]} {verb}` failed: {said}.", remedy)
    return done.stdout
