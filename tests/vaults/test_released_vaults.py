"""A vault written by a release opens whole in every later one. The vaults beside this file are never edited."""

import shutil
from pathlib import Path

import pytest

from council_daemon.vault.records import FORMAT
from tests.desk import properties

VAULTS = sorted(Path(__file__).parent.glob("format-*"))
TICKS = {
    "interview": ["No hurry"],
    "clarify": ["Yes"],
    "interlude": ["Magnus Holt"],
    "deadlock": ["Hold the follow-up"],
    "tie": ["Magnus Holt"],
    "failure": [],
    "budget": ["Raise"],
    "review": ["followed", "came true"],
}


def test_the_current_format_has_a_vault():
    assert f"format-{FORMAT}" in [vault.name for vault in VAULTS]


@pytest.fixture(params=VAULTS, ids=lambda vault: vault.name)
def released(request, desk):
    """As on a new machine, with no state."""
    shutil.rmtree(desk.root)
    shutil.copytree(request.param, desk.root)
    return desk


def test_opening_it_buys_nothing_and_leaves_each_session_at_its_gate(released):
    released.run()
    assert not released.calls()
    assert sorted(properties(session.gate)["gate"] for session in released.sessions) == sorted(TICKS)
    for session in released.sessions:
        assert session.gate.stem in session.status["waiting_on"]
    assert "## Sessions that need a fix" not in released.daemon_note


def test_every_session_can_be_finished(released):
    kept = {path: path.read_bytes() for path in [*released.root.glob("*.md"), *released.root.rglob("turns/**/*.md")]}
    for session in released.sessions:
        session.send(*TICKS[properties(session.gate)["gate"]])
    released.run()

    assert len(released.sessions) == len(TICKS)
    for session in released.sessions:
        assert (session.state, session.status.get("waiting_on")) == ("done", None)
        assert released.memory("holt").count(f"{session.id}/outcome") == 1
    assert properties(released.council / "Track record.md")["forecasts"] == 1
    assert not released.calls("interview")
    assert {path: path.read_bytes() for path in kept} == kept
