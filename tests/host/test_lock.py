import subprocess
import sys

import pytest

from council_daemon.host.lock import AlreadyServed, serve_alone, vault_state_dir

HOLD = """
import pathlib, sys
from council_daemon.host.lock import serve_alone
with serve_alone(pathlib.Path(sys.argv[1])):
    print("serving", flush=True)
    sys.stdin.read()
"""


def test_a_second_daemon_is_told_who_serves_until_the_first_is_killed(tmp_path):
    vault = tmp_path / "vault"
    vault.mkdir()
    (tmp_path / "alias").symlink_to(vault)
    with subprocess.Popen([sys.executable, "-c", HOLD, vault], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        with pytest.raises(AlreadyServed, match=f"pid {first.pid}"), serve_alone(tmp_path / "alias"):
            pass
        first.kill()
    with serve_alone(vault):
        assert list(vault.iterdir()) == []


def test_two_vaults_of_one_name_are_served_side_by_side(tmp_path):
    with serve_alone(tmp_path / "a/Notes"), serve_alone(tmp_path / "b/Notes"):
        assert vault_state_dir(tmp_path / "a/Notes") != vault_state_dir(tmp_path / "b/Notes")
