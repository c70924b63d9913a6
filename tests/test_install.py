"""A stranger's install of the last commit: no checkout, no extras. Needs a package index (make test-install)."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.council import Script
from tests.desk import QUESTION, properties
from tests.fake_api import FakeAPI

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """With the litter that a checkout in use has."""
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", "-q", ROOT, clone, cwd=ROOT)
    for litter in ("tests/obsidian/node_modules/left/index.js", "vault/Diary.md", "My notes/Diary.md"):
        (clone / litter).parent.mkdir(parents=True)
        (clone / litter).touch()
    return clone


@pytest.fixture(scope="module")
def dist(clone):
    run(sys.executable, "-m", "build", cwd=clone)  # It makes the sdist, and then the wheel from that.
    return clone / "dist"


@pytest.fixture(scope="module", params=["wheel", "git"])
def command(request, clone, dist, tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    source = next(dist.glob("*.whl")) if request.param == "wheel" else f"git+{clone.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=venv)
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-compile", source, cwd=venv)
    return venv / "bin" / "council-daemon"


def test_the_packages_hold_every_shipped_file_and_no_litter(clone, dist):
    tracked = run("git", "ls-files", "-z", "daemon", "vault-template", "obsidian-snippets", cwd=clone).split("\0")[:-1]
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        assert [name for name in sdist.getnames() if "node_modules" in name or "Diary" in name] == []
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == {
            name.removeprefix("daemon/") if name.startswith("daemon/") else f"council_daemon/shipped/{name}"
            for name in tracked
        }


def test_init_and_a_whole_session(command, tmp_path):
    run(command, "init", "Notes", cwd=tmp_path)
    vault = tmp_path / "Notes"
    assert (vault / ".obsidian/snippets/council.css").is_file()
    run(command, "ask", QUESTION, "--depth", "quick", "--interrupt", "never", cwd=vault)
    with FakeAPI(Script()) as api:
        run(command, "run", "--once", cwd=vault, ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY=api.key)
    assert [properties(note)["council_status"] for note in vault.glob("Council/sessions/*/status.md")] == ["done"]
    assert "Move to Fastmail" in run(command, "show", cwd=vault)


def test_the_demo(command, tmp_path):
    said = run(command, "demo", cwd=tmp_path, TMPDIR=str(tmp_path))
    assert "scripted" in said.lower()
    assert len(list(tmp_path.rglob("sessions/*/outcome.md"))) == 1


def test_a_local_request_without_the_extra_gets_the_remedy(command, tmp_path):
    run(command, "init", ".", cwd=tmp_path)
    run(command, "ask", QUESTION, "--provider", "local", cwd=tmp_path)
    assert "`local` extra" in run(command, "run", "--once", cwd=tmp_path)
    assert "[local" in (tmp_path / "Council" / "Daemon.md").read_text(encoding="utf-8")
