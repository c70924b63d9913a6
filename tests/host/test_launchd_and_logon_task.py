"""The services of macOS and Windows. A stand-in plays the system's part, and starts a real daemon."""

import os
import plistlib
import signal
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from council_daemon.commands.service import app
from council_daemon.faults import Fault
from council_daemon.host import autostart
from council_daemon.host.autostart import job, launchd, logon_task
from council_daemon.host.doctor import _service
from council_daemon.host.lock import is_served
from council_daemon.settings import Settings
from council_daemon.settings.places import log_file
from tests.desk import wait_for
from tests.host.service_manager import task_arguments

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The stand-in is a script.")

AWKWARD = 'Zoë\'s "R&D" <日本> 100%PATH% $(Arg0) |25 %41'


@pytest.fixture(params=[launchd, logon_task], ids=["launchd", "logon task"])
def system(request, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("launchctl", "schtasks"):
        (folder / name).write_text(f"#!{sys.executable}\n{Path(__file__).with_name('service_manager.py').read_text()}")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "hunter22")
    monkeypatch.setattr(autostart, "for_system", lambda: request.param)
    yield request.param
    with suppress(OSError):
        if job.status(enabled=True).pid:
            os.kill(int((folder / "pid").read_text()), signal.SIGKILL)


@pytest.fixture
def vault(tmp_path):
    (tmp_path / AWKWARD / ".obsidian").mkdir(parents=True)
    return tmp_path / AWKWARD


def service(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.process
def test_a_service_from_install_through_a_crash_to_uninstall(system, vault):
    assert str(log_file()) in service("install", vault).output
    assert is_served(vault) and (vault / "Council" / "Council.md").exists()
    assert "hunter22" not in system.unit_file().read_bytes().replace(b"\0", b"").decode(errors="ignore")
    first = system.status().pid
    assert f"running (pid {first}), and starts at login" in service("status").output

    os.kill(first, signal.SIGKILL)
    wait_for(lambda: service("status").exit_code == 1)
    finding = next(_service(Settings()))
    assert (finding.level, "failed" in finding.text, str(log_file()) in finding.remedy) == ("fault", True, True)

    service("install", vault)
    assert system.status().pid not in (0, first)
    assert "Removed" in service("uninstall").output
    assert "serving: false" in (vault / "Council" / "Daemon.md").read_text(), "It was killed, not asked to stop."
    assert not system.unit_file().exists() and not is_served(vault)
    assert log_file().read_text().count(f"Watching {vault}") == 2
    assert "not installed" in service("status").output and "not installed" in service("uninstall").output


@pytest.mark.process
def test_a_service_that_finds_a_bare_mount_point_fails_and_writes_nothing_there(system, tmp_path):
    (tmp_path / "drive").mkdir()
    (tmp_path / "drive" / ".DS_Store").touch()
    with pytest.raises(Fault, match=r"did not start.*daemon\.log"):
        system.install(tmp_path / "drive")
    assert "Mount it" in log_file().read_text()
    assert [path.name for path in (tmp_path / "drive").iterdir()] == [".DS_Store"]


def test_print_changes_nothing(system, vault):
    assert service("install", vault, "--print").stdout == system.unit_text(vault)
    assert system.status() is None and not (vault / "Council").exists()


@pytest.mark.parametrize("name", ["a\nb", "not-utf8-\udcff"])
def test_a_path_that_xml_cannot_hold_is_refused(system, name):
    with pytest.raises(Fault, match="Rename the folder"):
        system.unit_text(Path("/vaults", name))


@pytest.mark.parametrize("path", ["D:\\", "C:\\My notes\\", r"\\nas\a b\%USERNAME%", r"C:\OneDrive - R&D\Zoë"])
def test_a_windows_path_comes_back_from_the_task_unchanged(path):
    text = logon_task.unit_text(path)
    arguments = task_arguments(ElementTree.fromstring(text).findtext(".//{*}Arguments"))
    vault, variables = job.read_arguments(arguments[3:])
    assert (vault, variables["XDG_STATE_HOME"], text.isascii()) == (path, os.environ["XDG_STATE_HOME"], True)


def test_both_restart_a_daemon_that_failed_and_never_time_one_out():
    agent = plistlib.loads(launchd.unit_text(Path("/Notes")).encode())
    assert (agent["RunAtLoad"], agent["KeepAlive"]) == (True, {"SuccessfulExit": False})
    assert (agent["ProcessType"], agent["ExitTimeOut"]) == ("Interactive", 60)
    task = ElementTree.fromstring(logon_task.unit_text(Path("/Notes")))
    names = ("Interval", "MultipleInstancesPolicy", "ExecutionTimeLimit", "StopIfGoingOnBatteries")
    assert [task.findtext(f".//{{*}}{name}") for name in names] == ["PT1M", "IgnoreNew", "PT0S", "false"]


@pytest.mark.parametrize(("platform", "service"), [("darwin", launchd), ("win32", logon_task)])
def test_each_system_gets_its_own_kind_of_service(platform, service, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = autostart.for_system()
    assert found is service
