"""A stranger's install of the last commit: as a wheel and from git, with and without each extra (make test-install)."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.council import Script
from tests.desk import QUESTION, properties
from tests.fake_api import FakeAPI
from tests.fake_openai import FakeOpenAI
from tests.fake_vendors import FakeVendor
from tests.host.test_alerts import phone  # noqa: F401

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


def pip_install(venv, requirement):
    pip = (sys.executable, "-m", "pip", "--python", venv / "bin/python")
    run(*pip, "install", "--no-compile", requirement, cwd=venv)
    run(*pip, "check", cwd=venv)


@pytest.fixture(scope="module", params=["wheel", "git"])
def source(request, clone, dist):
    """Older pips refuse a URL with no host after an extra."""
    return next(dist.glob("*.whl")).as_uri() if request.param == "wheel" else f"git+file://localhost{clone}"


@pytest.fixture(scope="module")
def bare(source, tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=venv)
    pip_install(venv, source)
    return venv


@pytest.fixture
def command(bare):
    return bare / "bin" / "council-daemon"


@pytest.fixture
def with_extra(bare, source, tmp_path):
    """Each extra goes into a copy of the bare install, so that none can lean on what another brought."""
    venv = tmp_path / "venv"

    def install(extra):
        shutil.copytree(bare, venv, symlinks=True, copy_function=os.link)
        pip_install(venv, f"council-daemon[{extra}] @ {source}")
        return venv / "bin/python", "-m", "council_daemon"

    yield install
    shutil.rmtree(venv)


@pytest.fixture
def vault(command, tmp_path):
    run(command, "init", "Notes", cwd=tmp_path)
    return tmp_path / "Notes"


def ask(command, vault, *options):
    run(command, "ask", QUESTION, "--depth", "quick", "--interrupt", "never", *options, cwd=vault)


def states(vault):
    return [properties(note)["council_status"] for note in vault.glob("Council/sessions/*/status.md")]


def daemon_note(vault):
    return (vault / "Council" / "Daemon.md").read_text(encoding="utf-8")


def test_the_packages_hold_every_shipped_file_and_no_litter(clone, dist):
    tracked = run("git", "ls-files", "-z", "daemon", "vault-template", "obsidian-snippets", cwd=clone).split("\0")[:-1]
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        assert [name for name in sdist.getnames() if "node_modules" in name or "Diary" in name] == []
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == {
            name.removeprefix("daemon/") if name.startswith("daemon/") else f"council_daemon/shipped/{name}"
            for name in tracked
        }


def test_init_and_a_whole_session(command, vault):
    assert (vault / ".obsidian/snippets/council.css").is_file()
    ask(command, vault)
    with FakeAPI(Script()) as api:
        run(command, "run", "--once", cwd=vault, ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY=api.key)
    assert states(vault) == ["done"]
    assert "Move to Fastmail" in run(command, "show", cwd=vault)
    assert str(command.parent / "python") in run(command, "service", "install", "--print", cwd=vault)


def test_the_demo(command, tmp_path):
    said = run(command, "demo", cwd=tmp_path, TMPDIR=str(tmp_path))
    assert "scripted" in said.lower()
    assert len(list(tmp_path.rglob("sessions/*/outcome.md"))) == 1


def test_a_local_server_needs_no_extra_and_the_built_in_model_has_one(command, with_extra, vault):
    ask(command, vault, "--provider", "local")
    with FakeOpenAI(Script()) as server:
        run(command, "run", "--once", cwd=vault, COUNCIL_LOCAL_URL=server.url, COUNCIL_LOCAL_MODEL="mine")
    assert states(vault) == ["done"]
    program = with_extra("local")
    run(program[0], "-c", "import huggingface_hub, mistralrs", cwd=vault)


def test_only_google_waits_for_its_extra(command, with_extra, vault):
    ask(command, vault, "--provider", "openai")
    run(command, "ask", "Should I move?", "--depth", "quick", "--interrupt", "never", "--provider", "google", cwd=vault)
    with FakeVendor("openai", Script()) as openai, FakeVendor("google", Script()) as google:
        variables = {api.url_variable: api.url for api in (openai, google)}
        variables |= {api.key_variable: api.key for api in (openai, google)}
        run(command, "run", "--once", cwd=vault, **variables)
        assert "[vendors" in daemon_note(vault) and openai.calls and not google.calls
        run(*with_extra("vendors"), "run", "--once", cwd=vault, **variables)
    assert states(vault) == ["done", "done"]


def test_alerts_need_their_extra(command, with_extra, vault, phone):  # noqa: F811
    with FakeAPI(Script()) as api:
        variables = {"COUNCIL_NOTIFY": phone.url, "ANTHROPIC_BASE_URL": api.url, "ANTHROPIC_API_KEY": api.key}
        run(command, "run", "--once", cwd=vault, **variables)
        assert "`notify` extra" in daemon_note(vault)
        ask(command, vault)
        run(*with_extra("notify"), "run", "--once", cwd=vault, **variables)
    assert phone.alerts.get_nowait()["title"] == "Council: decided"
