"""A vault written by a release opens whole in every later one. The vaults beside this file are never edited."""

import re
import shutil
from pathlib import Path

import pytest

from council_daemon.vault.session.records import FORMAT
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
    "outage": ["the other vendors"],
}
SESSIONS = {"format-1": set(TICKS) - {"outage"}, "format-2": {*TICKS, "talk"}, "format-3": {*TICKS, "talk"}}
"""Each session is named for its gate. The one named talk has had one reply, and is owed another."""


def waiting(desk):
    return {name: session for session in desk.sessions if (name := session.id.partition("_")[2]) != "talk"}


def test_the_current_format_has_a_vault():
    assert f"format-{FORMAT}" in [vault.name for vault in VAULTS]


@pytest.fixture(params=VAULTS, ids=lambda vault: vault.name)
def released(request, desk):
    """As on a new machine, with no state."""
    shutil.rmtree(desk.root)
    shutil.copytree(request.param, desk.root)
    desk.expected = SESSIONS[request.param.name]
    return desk


def test_opening_it_buys_only_what_is_owed_and_leaves_each_session_at_its_gate(released):
    released.run()
    assert [call.task for call in released.calls()] == ["reply"] * ("talk" in released.expected)
    assert waiting(released).keys() == released.expected - {"talk"}
    for name, session in waiting(released).items():
        assert properties(session.gate)["gate"] == name
        assert session.gate.stem in session.status["waiting_on"]
    assert "## Sessions that need a fix" not in released.daemon_note


def test_every_session_can_be_finished(released):
    kept = {path: path.read_bytes() for path in [*released.root.glob("*.md"), *released.root.rglob("turns/**/*.md")]}
    steps = {session.id: {step: session.record(step) for step in session.steps} for session in released.sessions}
    for name, session in waiting(released).items():
        session.send(*TICKS[name])
    released.run()

    assert len(released.sessions) == len(released.expected)
    for session in released.sessions:
        assert (session.state, session.status.get("waiting_on")) == ("done", None)
        assert released.memory("holt").count(f"{session.id}/outcome") == 1
    assert properties(released.council / "Track record.md")["forecasts"] == 1
    assert not released.calls("interview")
    for session in released.sessions:
        for step, before in steps[session.id].items():
            now = session.record(step)  # Packing writes out the default of a field that is new.
            assert now | {"data": {name: now["data"][name] for name in before["data"]}} == before
        kept = {path: was for path, was in kept.items() if not (session.is_packed and session.path in path.parents)}
    assert {path: path.read_bytes() for path in kept} == kept


@pytest.mark.parametrize("released", VAULTS[1:], ids=lambda vault: vault.name, indirect=True)
def test_a_talk_goes_on_where_it_stopped(released):
    (session,) = [session for session in released.sessions if session.id.endswith("talk")]
    for other in waiting(released).values():
        shutil.rmtree(other.path)
    session.say("One more thing?")
    released.run()
    assert re.findall(r"\w+ on \d+ words", session.read("replies")) == [
        "holt on 6 words",
        "Moderator on 5 words",
        "Moderator on 3 words",
    ]
    assert len(released.calls()) == 2
