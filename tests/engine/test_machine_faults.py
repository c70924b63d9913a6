"""Lost events, a disk that is full, read-only or gone, and links that lead elsewhere."""

import datetime as dt
import os
import shutil
import subprocess
import sys
import threading

import pytest
from filelock import FileLock
from watchdog.observers.api import EventEmitter

from council_daemon.faults import Fault
from council_daemon.settings.places import state_dir
from tests.desk import Desk, save, wait_for
from tests.trials import (
    OPENING_CALLS,
    SMALL,
    SMALL_CALLS,
    as_ordinary_user,
    changes_nothing,
    command,
    in_mid_call,
    records,
    wait_briskly,
    wait_for_first_opinion,
)

pytestmark = pytest.mark.usefixtures("watched")

ASKS = SMALL | {"interrupt": "needed"}


def done(desk):
    return wait_for(lambda: desk.sessions[0].state == "done")


def watch(desk):
    """Return once the first scan is over."""
    return wait_for(lambda: "serving: true" in desk.daemon_note)


@pytest.mark.parametrize("polling", [False, True])
def test_a_folder_that_is_moved_in_is_found(desk, tmp_path, polling):
    desk.settings["polling"] = polling
    desk.ask(name="../outside/deep/Request", depth="instant")
    with desk.watching():
        watch(desk)
        (tmp_path / "outside").rename(desk.root / "inside")
        assert done(desk)


@pytest.mark.parametrize("cause", ["the rescan", "waking on another day"])
def test_a_change_that_raises_no_event_is_found(desk, tmp_path, cause):
    desk.settings["rescan_seconds"] = 0.5 if cause == "the rescan" else 3600
    twin = tmp_path / "twin.md"  # A write through a hard link elsewhere raises no event in the vault.
    twin.hardlink_to(desk.ask(box=" ", depth="instant"))
    with desk.watching():
        watch(desk)
        twin.write_text(twin.read_text().replace("[ ]", "[x]"))
        desk.today += dt.timedelta(cause != "the rescan")
        assert done(desk)


def test_so_is_a_tick_on_a_line_that_earlier_rescans_have_passed_over(desk, tmp_path):
    twin = tmp_path / "twin.md"
    twin.hardlink_to(desk.write("Monday", "- [ ] Tea or coffee? #ask-council\n"))
    with desk.watching():
        wait_for(lambda: "Monday.md" in (desk.council / "Requests.md").read_text())
        twin.write_text(twin.read_text().replace("[ ]", "[x]"))
        desk.today += dt.timedelta(1)
        assert done(desk)


def test_a_dead_observer_is_replaced_long_before_the_rescan(desk):
    desk.settings["rescan_seconds"] = 3600
    others = set(threading.enumerate())
    with desk.watching():
        watch(desk)
        (emitter,) = wait_for(
            lambda: [each for each in {*threading.enumerate()} - others if isinstance(each, EventEmitter)]
        )
        emitter.stop()
        emitter.join()
        desk.ask(depth="instant")
        assert done(desk)


@pytest.fixture
def drive(desk, tmp_path):
    """A desk whose vault is a small file system of its own."""
    root = tmp_path / "drive"
    root.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", root]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("Needs the right to mount a tmpfs")
    try:
        yield Desk(root, desk.api)
    finally:
        subprocess.run(["umount", "--lazy", root], check=True)


def spoil(drive, how):
    """Return how to mend it."""
    if how == "read-only":
        remount = ["mount", drive.root, "-o"]
        wait_for(lambda: not subprocess.run([*remount, "remount,ro"], check=False).returncode)
        return lambda: subprocess.run([*remount, "remount,rw"], check=True)
    with (drive.root / "ballast").open("wb", buffering=0) as ballast:
        ballast.write(bytes(5 * 2**20))
    return (drive.root / "ballast").unlink


@pytest.mark.parametrize("how", ["full", "read-only"])
def test_a_reply_waits_in_memory_until_the_disk_takes_it(drive, script, caplog, skip_time, how):
    drive.ask(**SMALL)
    with drive.watching():
        with in_mid_call(script, "interview") as asked:
            assert asked.wait(60)
            wait_for(lambda: watch(drive) and "filed/first-opinion" in records(drive.sessions[0]))
            mend = spoil(drive, how)
        wait_for(lambda: "Could not write" in caplog.text)
        assert "interview" not in records(drive.sessions[0])
        assert len(drive.calls()) == OPENING_CALLS
        mend()
        wait_briskly(skip_time, lambda: drive.sessions[0].state == "done")
    assert len(drive.calls()) == SMALL_CALLS
    assert not list(drive.root.rglob("*.tmp"))


@pytest.mark.parametrize("how", ["full", "read-only"])
def test_nothing_is_bought_that_could_not_be_recorded(drive, caplog, monkeypatch, how):
    with monkeypatch.context() as keyless:
        keyless.delenv("ANTHROPIC_API_KEY")
        session = drive.decide(depth="instant")
    mend = spoil(drive, how)
    drive.run()
    assert (drive.calls(), session.state) == ([], "waiting")
    assert {"full": "Free some disk space", "read-only": "Mount the folder"}[how] in caplog.text
    mend()
    assert drive.run().state == "done"


def test_a_vault_that_vanishes_in_mid_call_is_not_rebuilt_and_goes_on_when_it_is_back(desk, script, tmp_path, caplog):
    desk.ask(**SMALL)
    with desk.watching():
        with in_mid_call(script, "interview") as asked:
            assert asked.wait(60)
            wait_for_first_opinion(desk)
            desk.root.rename(tmp_path / "unmounted")
            desk.root.mkdir()
        wait_for(lambda: "is gone" in caplog.text and desk.calls("interview")[0].ended)
        assert not list(desk.root.iterdir())
        (tmp_path / "unmounted").replace(desk.root)
        done(desk)
    assert (len(desk.sessions), len(desk.calls())) == (1, SMALL_CALLS)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's capabilities")
@pytest.mark.process
def test_what_cannot_be_read_is_named_and_the_rest_goes_on(desk):
    desk.decide(name="Inbox/Served", **SMALL)
    fresh = desk.ask("Should I move abroad?", name="Fresh", **ASKS)
    fresh.chmod(0)
    (desk.root / "Inbox").chmod(0)
    desk.settings["rescan_seconds"] = 0.5
    with command(desk, preexec_fn=as_ordinary_user) as daemon:
        wait_for(lambda: "Inbox/Served" in desk.daemon_note and desk.daemon_note.count("It cannot be read") == 2)
        fresh.chmod(0o644)
        wait_for(lambda: any(session.gates for session in desk.sessions))
        for folder in (desk.vault.sessions, desk.vault.members):
            folder.chmod(0)
            wait_for(lambda: desk.daemon_note.count("Permission denied") >= 2)
            folder.chmod(0o755)
            wait_for(lambda: desk.daemon_note.count("Permission denied") == 1)
        (desk.root / "Inbox").chmod(0o755)
        wait_for(lambda: "Permission denied" not in desk.daemon_note)
        assert daemon.poll() is None
    assert len(desk.calls()) == SMALL_CALLS + OPENING_CALLS


def test_a_session_that_waits_for_the_memory_lock_holds_up_no_other(desk):
    state_dir().mkdir(parents=True)
    with desk.watching():
        with FileLock(state_dir() / "memory.lock"):
            desk.ask(**SMALL)
            wait_for(lambda: {"memory/holt", "memory/vaasa"} <= records(desk.sessions[0]))
            desk.ask("Should I use a pen name?", name="Other", **ASKS)
            wait_for(lambda: desk.sessions[1].gates)
            assert "filed/memory" not in records(desk.sessions[0])
        done(desk)
    assert desk.sessions[0].id in desk.memory("holt")


def test_a_stop_in_mid_round_is_told_in_the_status(desk, script):
    with in_mid_call(script, "turn") as asked, desk.watching() as daemon:
        desk.ask(**SMALL)
        assert asked.wait(60)
        wait_for_first_opinion(desk)
        session = desk.sessions[0]
        wait_for(lambda: "thinking" in session.read("status"))
    assert daemon.done()
    assert "The daemon stopped" in session.read("status")
    assert "thinking" not in session.read("status")
    assert session.state == "waiting"
    assert desk.run().state == "done"


def test_a_fault_in_one_session_stops_no_other(desk):
    desk.ask("Should I move house?", name="Other", **ASKS)
    broken = desk.run()
    broken.send()
    (broken / "status.md").unlink()
    (broken / "status.md").mkdir()
    broken.steer.write_bytes(b"\xff\xfe")
    assert desk.decide(depth="instant").state == "done"
    assert "move house" in desk.daemon_note.partition("need a fix")[2]


@pytest.mark.parametrize("place", ["sessions", "session", "turns", "turns/round-1", "members/holt", "Daemon.md"])
def test_nothing_is_written_through_a_link_that_leads_out(desk, interviewed, tmp_path, place):
    session, outside = interviewed, tmp_path / "outside"
    session.send()
    session.order("Promote")
    inside = session.path if place == "session" else session / place if "turns" in place else desk.council / place
    inside.rename(outside) if inside.exists() else outside.mkdir()
    inside.symlink_to(outside)

    def contents():
        return {path: path.read_bytes() for path in (outside, *outside.rglob("*")) if path.is_file()}

    before = contents()
    desk.run()
    assert contents() == before
    assert len(desk.sessions) <= 1
    if place in ("sessions", "turns", "turns/round-1"):
        assert not desk.calls("turn")
        assert "link" in desk.daemon_note


def test_a_council_folder_that_leads_out_of_the_vault_is_refused(desk, tmp_path):
    desk.council.symlink_to(desk.council.rename(tmp_path / "outside"))
    with pytest.raises(Fault, match="leads out"):
        desk.decide(**SMALL)
    desk.settings["folder"] = "../outside"
    with pytest.raises(Fault, match="folder"):
        desk.run()
    assert not (tmp_path / "outside/Daemon.md").exists()


def test_dots_in_a_question_or_an_option_name_no_path(desk, tmp_path):
    desk.ask("Should I move house?", name="Follows", follows="../../..", **SMALL)
    desk.ask("Should I move abroad?", name="Cast", cast=["../holt"])
    desk.ask("Should I linger?", name="../elsewhere", **SMALL)
    (desk.root / "Link.md").symlink_to(tmp_path / "elsewhere.md")
    session = desk.decide("../../../escape?", **SMALL)
    assert (session.id, session.state, len(desk.sessions)) == ("2026-12-25_escape", "done", 1)
    assert {path.name for path in tmp_path.iterdir()} == {"vault", "home", "elsewhere.md"}


@pytest.mark.skipif(os.name != "posix", reason="Needs named pipes")
def test_a_pipe_named_like_a_note_does_not_hang_the_daemon(desk):
    with desk.watching():
        watch(desk)
        os.mkfifo(desk.root / "pipe.md")
        desk.ask(depth="instant")
        assert done(desk)


def test_the_council_can_live_at_the_vaults_root(desk, tmp_path):
    flat = Desk(tmp_path / "flat", desk.api, folder=".")
    with flat.watching():
        watch(flat)
        request = flat.ask(**ASKS)
        wait_for(lambda: flat.sessions[0].gates)
        flat.sessions[0].send()
        save(flat.root / "Renamed.md", request.read_text())
        request.unlink()
        wait_for(lambda: flat.sessions[0].status["request"] == "[[Renamed]]")
        done(flat)
    assert changes_nothing(flat)
