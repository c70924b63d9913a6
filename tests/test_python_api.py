"""The names that `council_daemon` exports, and the page that documents them."""

import asyncio
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import council_daemon as council
from council_daemon.host.lock import serve_alone, vault_state_dir
from tests.desk import save
from tests.fake_api import HttpError
from tests.trials import SMALL

PAGE = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text(encoding="utf-8")


def test_the_example_on_the_page_runs(desk, tmp_path, monkeypatch, capsys):
    save(tmp_path / "example.py", re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    monkeypatch.setattr(sys, "argv", ["example.py", str(desk.root)])
    runpy.run_path(str(tmp_path / "example.py"))

    [session] = desk.sessions
    listed, verdict, *places = capsys.readouterr().out.splitlines()
    assert (listed, verdict) == (f"{session.id} done", "Move to Fastmail on your own domain.")
    assert [place.partition(": ")[2] for place in places] == ["Use Fastmail (70)"] * 2
    assert council.list_sessions(desk.root, unpromoted=True) == []
    assert "Council/members/holt/journal.md" in council.forget(desk.root, "email").removed_from


def test_every_public_name_resolves_and_is_on_the_page():
    assert all(getattr(council, name) for name in council.__all__)
    assert [name for name in council.__all__ if not re.search(rf"`(await )?{name}\b", PAGE)] == []
    with pytest.raises(AttributeError):
        council.convene  # noqa: B018


def test_listing_loads_nothing_slow(tmp_path):
    program = "import sys, council_daemon.commands.cli; sys.modules['council_daemon'].list_sessions(sys.argv[1])"
    command = [sys.executable, "-c", f"{program}; print(*sys.modules)", tmp_path]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "council_daemon.api.listing" in loaded
    assert not {"anthropic", "jinja2", "pydantic"} & set(loaded)


def test_a_lone_string_is_one_option_and_a_bad_one_is_a_fault(desk):
    asked = council.ask(str(desk.root), "Stay or go?", cast="holt", draft=True)
    assert ("- holt\n" in asked.path.read_text(), asked.sent) == (True, False)
    with pytest.raises(council.Fault, match="not a voting member"):
        council.ask(desk.root, "Stay or leave?", cast="nobody")


def test_a_failed_synthesis_leaves_one_verdict(desk, script):
    script.on("advice", reply=HttpError(400))
    session = desk.decide(**SMALL)
    report = council.read_session(desk.root)
    assert report.outcome.synthesis is None
    assert report.outcome.verdict == "Use Fastmail, says vaasa in round 1"
    assert report.summary.verdict == session.status["verdict"] == report.outcome.verdict
    assert report.outcome.verdict in session.read("outcome")

    save(session / "status.md", session.read("status").replace(", says vaasa in round 1", ""))  # As release 1 had it.
    assert council.read_session(desk.root).summary.verdict == report.outcome.verdict


def test_asking_finds_the_daemon_without_taking_its_lock(desk):
    asyncio.run(council.serve(desk.root, once=True))
    save(desk.council / "Daemon.md", desk.daemon_note.replace("serving: false", "serving: true"))  # As after a crash.
    state = vault_state_dir(desk.root)
    (state / "pid").write_text("1")
    (state / "lock").unlink(missing_ok=True)

    assert council.ask(desk.root, "One?", draft=True).served_by is None
    assert ((state / "pid").read_text(), (state / "lock").exists()) == ("1", False)
    with serve_alone(desk.root):
        assert council.ask(desk.root, "Two?", draft=True).served_by
