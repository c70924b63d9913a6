"""The installed service, under a real `systemd --user` of its own. `make test-service` runs this through `boot`."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

import council_daemon
from council_daemon.host.autostart.systemd import UNIT, unit_file
from council_daemon.settings.key import store_key
from tests.commands.terminal import COMMAND
from tests.desk import properties, wait_for
from tests.trials import SMALL

pytestmark = pytest.mark.service

PATIENCE = 240
"""Seconds. The guest is several times slower than its host."""


def output(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done.stdout + done.stderr


def systemctl(*arguments):
    return output("systemctl", "--user", *arguments).strip()


def shown(name):
    return systemctl("show", UNIT, "--value", f"--property={name}")


def journal():
    return output("journalctl", f"--user-unit={UNIT}", "--output=cat", "--no-pager")


def eventually(condition):
    """Each look may start a program, so they are spaced."""
    return wait_for(lambda: condition() or time.sleep(1), PATIENCE)


def is_back_after(pid):
    return shown("ActiveState") == "active" and shown("MainPID") not in ("0", str(pid))


def hold_back(script, task):
    """Keep the replies for a task on their way, until the event is set."""
    release = threading.Event()
    script.on(task, reply=lambda call, usual: release.wait(PATIENCE) and usual)
    return release


@pytest.fixture
def manager(desk, monkeypatch, tmp_path):
    assert "COUNCIL_GUEST" in Path("/proc/cmdline").read_text(), "Run it with: make test-service"
    (tmp_path / "run").mkdir(mode=0o700)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "run"))
    monkeypatch.setenv("PYTHONPATH", str(Path(council_daemon.__file__).parents[1]))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    store_key(desk.api.key)
    # Only the waits are shortened.
    (drop_ins := unit_file().with_name(f"{UNIT}.d")).mkdir(parents=True)
    (drop_ins / "sooner.conf").write_text("[Service]\nRestartSec=1\nWatchdogSec=60\n")
    with subprocess.Popen(["/lib/systemd/systemd", "--user", "--log-target=journal"]) as process:
        eventually(lambda: systemctl("is-system-running") in ("running", "degraded"))
        yield
        print(journal())
        process.terminate()


def test_from_install_to_uninstall(manager, desk, script):
    # Install returns once the daemon has told systemd that it is ready.
    assert "The service is running" in output(*COMMAND, "service", "install", desk.root)
    assert (shown("Type"), shown("ActiveState")) == ("notify", "active")
    eventually(lambda: properties(desk.council / "Daemon.md")["serving"])
    assert f"(pid {shown('MainPID')}), and starts at login" in output(*COMMAND, "service", "status")

    # Killed during the vote, it comes back, and buys only the calls that were under way.
    ballots = hold_back(script, "ballot")
    desk.ask(**{"interrupt": "never"} | SMALL)
    eventually(lambda: desk.calls("ballot"))
    turns, pid = len(desk.calls("turn")), int(shown("MainPID"))
    os.kill(pid, signal.SIGKILL)
    ballots.set()
    eventually(lambda: desk.sessions[0].state == "done")
    assert is_back_after(pid) and shown("NRestarts") == "1"
    assert len(desk.calls("turn")) == turns > 0 and "Fastmail" in desk.sessions[0].read("outcome")

    # It feeds the watchdog, which restarts it once it hangs.
    fed, pid = shown("WatchdogTimestampMonotonic"), int(shown("MainPID"))
    eventually(lambda: shown("WatchdogTimestampMonotonic") != fed)
    assert shown("NRestarts") == "1"
    os.kill(pid, signal.SIGSTOP)
    eventually(lambda: is_back_after(pid))
    assert "Watchdog timeout" in journal()

    # A stop waits for the reply that is on its way, which is not bought again.
    reply, asked = hold_back(script, "first-opinion"), len(desk.calls("first-opinion"))
    desk.ask("Which laptop should I buy?", name="Laptop", depth="instant")
    eventually(lambda: len(desk.calls("first-opinion")) > asked)
    systemctl("stop", "--no-block", UNIT)
    eventually(lambda: shown("ActiveState") == "deactivating")
    reply.set()
    eventually(lambda: shown("ActiveState") != "deactivating")
    assert (shown("ActiveState"), shown("Result")) == ("inactive", "success")
    assert not properties(desk.council / "Daemon.md")["serving"]
    systemctl("start", UNIT)
    eventually(lambda: [each.state for each in desk.sessions] == ["done", "done"])
    assert len(desk.calls("first-opinion")) == asked + 1

    pid = shown("MainPID")
    assert "Removed the service" in output(*COMMAND, "service", "uninstall")
    assert shown("LoadState") == "not-found" and not Path("/proc", pid).exists()
    assert not list(unit_file().parent.rglob(UNIT))
    assert str(desk.root) in journal() and desk.api.key not in journal()
