import os
import re
import socket
import tempfile
from importlib.resources import files

import pytest
import typer
from typer.testing import CliRunner

from council_daemon.commands.demo import demo
from council_daemon.demo.play import OWN_WORDS
from council_daemon.demo.provider import NOTICE
from council_daemon.faults import Fault
from council_daemon.settings.places import settings_file
from tests.desk import SessionFolder, save


def play(*arguments):
    app = typer.Typer()
    app.command()(demo)
    return CliRunner().invoke(app, ["--fast", *map(str, arguments)], catch_exceptions=False).output


def session_in(vault):
    (folder,) = (vault / "Council" / "sessions").iterdir()
    return SessionFolder(folder)


def test_it_plays_a_whole_session_and_says_that_it_is_scripted(tmp_path):
    vault = tmp_path / "a new" / "vault"
    printed = play("--folder", vault)

    session = session_in(vault)
    assert (session.state, session.gate_kinds, session.status["cost_usd"]) == ("done", ["interview"], 0)
    assert not list(session.path.rglob("*.failed-*"))
    for wave in ("round-1", "round-2", "vote", "memory"):
        assert sum(step.startswith(f"{wave}/") for step in session.steps) == 10
    assert OWN_WORDS in session.read("brief")
    assert "It feels irresponsible" in session.read("outcome")

    interview, outcome = session.read("questions-1"), session.read("outcome")
    assert re.search(r"- \[x] \[\[One-to-one with Marta.*\n> - \[ ] \[\[Birthday ideas", interview)
    assert "Lentil soup" not in interview
    assert len(session.sections("sources/")) == 3
    assert outcome.index("€7,320") < outcome.index("This isn't my acceptance") < outcome.index("What the council")
    assert "I am glad to accept" not in outcome
    assert not [note for note in vault.rglob("*.md") if "(unverified)" in note.read_text(encoding="utf-8")]
    assert "overlooked" not in outcome.lower()

    script = files("council_daemon.demo").joinpath("replies.yaml").read_text(encoding="utf-8")
    for figure, note in (("€6,110", "outcome"), ("€8,460", "replies")):
        assert (figure in session.read(note), figure in printed, figure in script) == (True, True, False)

    assert len(re.findall(r"^Round [12] · ", printed, re.MULTILINE)) == 20
    assert printed.count("→") == 1
    assert "\x1b" not in printed
    assert printed.splitlines()[-1] == str(vault)

    assert NOTICE in " ".join(printed.split())
    assert NOTICE in session.read("status")
    assert NOTICE in session.read("outcome")
    assert {bill["model"] for step in session.steps if (bill := session.record(step)["bill"])} == {"scripted"}
    guide = (vault / "Start here.md").read_text(encoding="utf-8")
    assert "scripted" in guide
    assert {(vault / f"{target}.md").is_file() for target in re.findall(r"\[\[([^]|]+)", guide)} == {True}


def test_it_ignores_the_users_setup_and_leaves_only_its_vault(tmp_path, monkeypatch):
    save(settings_file(), "folder: Elsewhere\nprovider: local\nmonthly_cap: not a number\n")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    reached = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: reached.append(address))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setenv("COUNCIL_NOTIFY", "json://localhost")
    before, environment = set(tmp_path.rglob("*")), dict(os.environ)

    play()

    (vault,) = scratch.iterdir()
    assert session_in(vault).state == "done"
    assert {path for path in tmp_path.rglob("*") if not path.is_relative_to(vault)} == before
    assert reached == []
    assert dict(os.environ) == environment


@pytest.mark.parametrize("name", [".", "Diary.md"])
def test_it_never_plays_among_the_users_notes(tmp_path, name):
    save(tmp_path / "Diary.md", "Mine.")
    with pytest.raises(Fault, match="not an empty folder"):
        play("--folder", tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["Diary.md"]
