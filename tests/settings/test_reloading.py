"""Edits to the settings and the key while the daemon runs."""

import time
from functools import partial

import pytest

from council_daemon import load_settings
from council_daemon.settings.places import key_file, settings_file
from council_daemon.settings.reloading import LiveSettings
from tests.council import task_of
from tests.desk import save, wait_for
from tests.trials import SMALL, SMALL_CALLS, command, in_mid_call, records


def edit(text):
    save(settings_file(), f"{text}\n")


def reloading(desk):
    return desk.watching(reload=partial(load_settings, **desk.settings))


@pytest.mark.process
def test_the_command_follows_the_file_keeps_the_old_on_a_bad_edit_and_lets_the_environment_override(desk):
    desk.settings["member_model"] = "claude-sonnet-5-5"
    edit("monthly_cap: 0")
    desk.ask(**SMALL)
    with command(desk):
        session = wait_for(lambda: desk.sessions[0].gates and desk.sessions[0])
        edit("monthly_cap: plenty")
        wait_for(lambda: "monthly_cap in" in desk.daemon_note.replace("\\", ""))
        assert "of $0.00" in desk.daemon_note
        edit("monthly_cap: 7\nmember_model: claude-opus-4-7\nmoderator_model: claude-haiku-4-5")
        session.send("Try again")
        wait_for(lambda: session.state == "done" and "of $7.00" in desk.daemon_note)
        assert "not in force" not in desk.daemon_note
    assert (desk.calls("turn")[0].model, desk.calls("brief")[0].model) == ("claude-sonnet-5-5", "claude-haiku-4-5")


@pytest.mark.parametrize(("line", "state"), [("session_cap: 0.01", "waiting"), ("exclude: [Health]", "paused")])
def test_a_cap_or_an_exclusion_stops_the_very_next_call(desk, script, line, state):
    desk.write("Health/Scan", "It is benign.")
    desk.ask("Should I move? [[Scan]]", **SMALL)
    script.on("interview", reply=lambda call, usual: edit(line) or usual)
    with reloading(desk):
        wait_for(lambda: desk.sessions[0].state == state)
    assert [task for task in map(task_of, desk.calls()) if task != "first-opinion"] == [
        "interview"
    ]  # Those go together.


def test_an_exclusion_outlasts_an_editor_that_empties_the_file_to_save_it(desk, monkeypatch):
    edit("exclude: [Health]")
    desk.write("Health/Scan", "It is benign.")
    live = LiveSettings(load_settings(), load_settings)
    live.refresh()
    settings_file().write_text("")
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    live.refresh()
    assert live.current.exclude == ["Health"]
    monkeypatch.setattr(time, "monotonic", lambda: 102)
    assert live.refresh() and live.current.exclude == []


def test_a_setting_that_providers_are_built_from_waits_for_the_reply_on_its_way(desk, script):
    desk.ask(**SMALL)
    with reloading(desk):
        with in_mid_call(script, "brief") as asked:
            asked.wait(60)
            edit("prices: {claude-sonnet-5-6: {input: 0, output: 0}}")
            wait_for(lambda: "The settings have changed" in desk.daemon_note)
        wait_for(lambda: desk.sessions[0].state == "done")
    assert len(desk.calls()) == SMALL_CALLS
    assert "unanswered-1" not in records(desk.sessions[0])
    assert desk.sessions[0].record("round-1/holt")["bill"]["cost_usd"] == 0


def test_a_new_folder_is_named_as_waiting_for_the_next_start(desk):
    with desk.watching(reload=partial(load_settings, retry_seconds=desk.settings["retry_seconds"])):
        edit("folder: Other")
        wait_for(lambda: "from the next start" in desk.daemon_note)
    assert not (desk.root / "Other").exists()


def test_a_program_keeps_the_settings_that_it_gave(desk):
    with desk.watching():
        edit("monthly_cap: 0")
        desk.ask(depth="instant")
        wait_for(lambda: desk.sessions[0].state == "done")


def test_a_new_key_is_tried_at_once_and_a_garbled_one_leaves_the_old_in_use(desk, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    desk.settings["retry_seconds"] = 600
    with desk.watching():
        desk.ask(**SMALL | {"interrupt": "needed"})
        wait_for(lambda: "no Claude API key" in desk.daemon_note)
        save(key_file(), desk.api.key)
        desk.write("Any note", "wakes the daemon, whose own pulse is slow in this test.")
        session = wait_for(lambda: desk.sessions[0].gates and desk.sessions[0])
        save(key_file(), "not a key")
        session.send()
        wait_for(lambda: session.state == "done" and "The old key is still in use" in desk.daemon_note)
