"""The unit is judged by systemd's own parser. `systemctl` is a script that records what it is asked."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from council_daemon.commands.service import app
from council_daemon.faults import Fault
from council_daemon.host.autostart import systemd
from council_daemon.settings.places import key_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd")

SYSTEMCTL = """#!/bin/sh
echo "$*" >> "$0.calls"
if [ "$2" = "$FAILING" ]; then echo "It went wrong." >&2; exit 1; fi
printf 'MainPID=42\\nActiveState=%s\\nUnitFileState=enabled\\n' "${STATE:-active}"
"""


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    script = tmp_path / "bin" / "systemctl"
    script.parent.mkdir()
    script.write_text(SYSTEMCTL)
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}:{os.environ['PATH']}")
    return lambda: [line for line in script.with_suffix(".calls").read_text().splitlines() if " show " not in line]


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault/.obsidian").mkdir(parents=True)
    return str(tmp_path / "vault")


def service(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
@pytest.mark.parametrize("name", ["My notes", "100%h ${HOME} $$", 'Zoë\'s "idées" 日本', "a\\n ; b\\"])
def test_systemd_accepts_the_unit_and_reads_the_path_back_unchanged(tmp_path, name):
    unit = tmp_path / systemd.UNIT
    unit.write_text(systemd.unit_text(Path("/vaults", name)))
    verify = ["systemd-analyze", "--user", "--recursive-errors=no", "verify", unit]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"}
    done = subprocess.run(verify, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    command = next(line for line in done.stdout.splitlines() if "Command Line:" in line)
    as_systemd_prints_it = "".join(f"\\{char}" if char in '"\\$' else char for char in name)
    assert command.endswith(f' -m council_daemon run "/vaults/{as_systemd_prints_it}"')


@pytest.mark.parametrize("name", ["a\nExecStartPre=/bin/true", "a\rb", "not-utf8-\udcff"])
def test_a_path_cannot_add_a_line_to_the_unit(name):
    with pytest.raises(Fault, match="Rename the folder"):
        systemd.unit_text(Path("/vaults", name))


def test_install_starts_the_service_and_uninstall_removes_it(vault, calls):
    assert "is running" in service("install", vault).output
    assert f'run "{vault}"' in systemd.unit_file().read_text()
    assert "pid 42" in service("status").output
    service("uninstall")
    assert not systemd.unit_file().exists()
    assert [call.split()[1] for call in calls()] == ["daemon-reload", "enable", "restart", "disable", "daemon-reload"]
    assert service("status").exit_code == 1
    assert "not installed" in service("uninstall").output


def test_print_changes_nothing_and_names_what_the_service_will_not_see(vault, monkeypatch):
    monkeypatch.setenv("COUNCIL_MONTHLY_CAP", "5")
    result = service("install", vault, "--print")
    assert result.stdout == systemd.unit_text(Path(vault))
    assert f"XDG_CONFIG_HOME={os.environ['XDG_CONFIG_HOME']}" in result.stdout
    assert "will not see COUNCIL_MONTHLY_CAP" in result.stderr
    assert not systemd.unit_file().exists()


def test_the_shells_key_is_neither_put_in_the_unit_nor_stored_unasked(vault, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "hunter22")
    output = service("install", vault).output
    assert "has no key" in output
    assert "hunter22" not in output + systemd.unit_file().read_text()
    assert not key_file().exists()


def test_install_names_each_vendor_whose_key_or_address_the_service_would_lack(vault, monkeypatch):
    monkeypatch.setenv("COUNCIL_PROVIDER", "openai")
    monkeypatch.setenv("COUNCIL_SCRIBE_MODEL", "google:gemini-4-hydrogen")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1")
    output = service("install", vault).output
    assert "no key for OpenAI" in output and "no key for Google" in output and "OPENAI_BASE_URL" in output
    assert "Claude" not in output


def test_on_a_terminal_install_offers_to_store_the_key(vault, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "hunter22")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-c", "from council_daemon.commands.service import app; app()", "install", vault]
    output = subprocess.run(command, stdin=terminal, capture_output=True, text=True, check=True).stdout
    os.close(keyboard)
    os.close(terminal)
    assert (key_file().read_text(), key_file().stat().st_mode & 0o777) == ("hunter22\n", 0o600)
    assert "hunter22" not in output


def test_a_service_that_fails_points_to_its_log(vault, monkeypatch):
    monkeypatch.setenv("FAILING", "restart")
    monkeypatch.setenv("STATE", "failed")
    with pytest.raises(Fault, match=r"It went wrong.*journalctl"):
        service("install", vault)
    result = service("status")
    assert (result.exit_code, "journalctl" in result.output) == (1, True)


def test_without_a_user_systemd_no_unit_is_left_behind(vault, monkeypatch):
    monkeypatch.setenv("FAILING", "show")
    with pytest.raises(Fault, match="council-daemon run VAULT"):
        service("install", vault)
    assert not systemd.unit_file().exists()


def test_a_system_with_no_service_is_told_what_to_do_instead():
    with pytest.raises(Fault, match="council-daemon run VAULT"):
        systemd.require("freebsd14")
