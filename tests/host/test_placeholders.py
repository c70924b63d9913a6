"""Files that iCloud or OneDrive has not downloaded. Each system's way is imitated, on whatever runs the tests."""

import builtins
import errno
import io
import os
from contextlib import contextmanager
from itertools import product

import pytest
from PIL import Image

import council_daemon
from council_daemon.faults import Fault
from tests.desk import QUESTION, wait_for
from tests.trials import SMALL, run_until

WAITS = "has not been downloaded"
INTERVIEWED = {name: value for name, value in SMALL.items() if name != "interrupt"}


@contextmanager
def stubs(*paths):
    """iCloud until macOS 13: a hidden stub takes the file's place."""
    held = {path: path.read_bytes() for path in paths}
    for path in paths:
        path.with_name(f".{path.name}.icloud").write_bytes(b"bplist00")
        path.unlink()
    yield
    assert [path for path in paths if path.exists()] == [], "Written afresh, as if deleted."
    for path, content in held.items():
        path.write_bytes(content)
        path.with_name(f".{path.name}.icloud").unlink()


def offline(code, **flags):
    """The file keeps its name and size, and is flagged. Opening it fails."""

    @contextmanager
    def evicted(*paths):
        held, names, real_stat, real_open = [p.read_bytes() for p in paths], set(map(str, paths)), os.stat, io.open

        def stat(path, **options):
            status = real_stat(path, **options)
            if str(path) not in names:
                return status
            return type("Status", (), {name: getattr(status, name) for name in dir(status) if "st_" in name} | flags)

        def open(path, *arguments, **options):
            if str(path) in names:
                raise OSError(code, os.strerror(code))
            return real_open(path, *arguments, **options)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "stat", stat)
            patch.setattr(io, "open", open)
            patch.setattr(builtins, "open", open)
            for path in paths:
                os.utime(path)
            yield
        assert [path.read_bytes() for path in paths] == held, "Written over, as if empty."

    return evicted


SYSTEMS = {
    "old iCloud": stubs,
    "iCloud": offline(errno.EDEADLK, st_flags=0x40000000),
    "OneDrive": offline(errno.EINVAL, st_file_attributes=0x500020),
}


@pytest.fixture(params=SYSTEMS)
def evicted(request):
    return SYSTEMS[request.param]


def test_a_request_waits_for_each_file_that_it_needs(desk, evicted):
    costs = desk.write("Costs", "A server is 61 euros.")
    Image.new("RGB", (8, 8)).save(desk.root / "Rack.png")
    request = desk.ask(f"{QUESTION} [[Costs]] ![[Rack.png]]", **INTERVIEWED)
    persona, profile = desk.council / "members/holt/persona.md", desk.council / "About me.md"
    for path in (costs, desk.root / "Rack.png", persona, profile):
        with evicted(path):
            assert desk.run() is None
            assert f"{path.name} {WAITS}" in desk.daemon_note
    with evicted(request):
        assert desk.run() is None
    session = desk.run()
    assert session.gate_kinds == ["interview"] and "61 euros" in session.read("turns/request")
    assert WAITS not in desk.daemon_note


def test_a_session_waits_for_each_of_its_files_and_buys_nothing_twice(desk):
    request = desk.ask(**INTERVIEWED)
    session = desk.run()
    session.send_quick()
    calls, records = len(desk.calls()), sorted((session / "turns").rglob("*.md"))
    for system, path in product(SYSTEMS, (*records, session.gate, session.steer, request)):
        with SYSTEMS[system](path):
            desk.run()
            assert WAITS in desk.daemon_note, (system, path.name)
            assert len(desk.calls()) == calls, (system, path.name)
    assert desk.run().state == "done" and len(desk.sessions) == 1
    assert WAITS not in desk.daemon_note


def test_members_wait_for_their_memory_and_for_a_picture(desk):
    Image.new("RGB", (8, 8)).save(desk.root / "Rack.png")
    desk.ask(f"{QUESTION} ![[Rack.png]]", **INTERVIEWED)
    session = desk.run()
    session.send_quick()
    journals = list(desk.council.glob("members/*/journal.md"))
    for system, paths in product(SYSTEMS, ([desk.root / "Rack.png"], journals)):
        with SYSTEMS[system](*paths):
            desk.run()
            assert f"{paths[0].name} {WAITS}" in session.read("status") and not desk.calls("turn"), system
    run_until(desk, "turn")
    assert WAITS not in session.read("status")


def test_no_session_is_forgotten_while_the_members_memory_is_away(desk, decided, evicted):
    with evicted(*desk.council.glob("members/*/journal.md")), pytest.raises(Fault, match=WAITS):
        council_daemon.forget(desk.root, decided.id)


def test_a_vault_that_is_all_in_the_cloud_is_not_set_up_again(desk, decided, evicted, caplog):
    calls, everything = len(desk.calls()), [path for path in desk.root.rglob("*") if path.is_file()]
    with evicted(*everything):
        listed = set(desk.root.rglob("*"))
        desk.run()
        assert set(desk.root.rglob("*")) == listed and WAITS in caplog.text
    assert desk.run().state == "done" and len(desk.calls()) == calls


def test_a_watching_daemon_goes_on_when_the_download_comes(desk):
    costs = desk.write("Costs", "A server is 61 euros.")
    with desk.watching():
        with stubs(costs):
            desk.ask(f"{QUESTION} [[Costs]]", depth="instant")
            wait_for(lambda: WAITS in desk.daemon_note)
        wait_for(lambda: desk.sessions[0].state == "done")
