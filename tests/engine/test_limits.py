"""Past a limit, the refusal is in `Daemon.md`, and other requests go on."""

import datetime as dt
import sys

import pytest

from tests.desk import QUESTION, SEND
from tests.trials import SMALL, command

ASKS = SMALL | {"interrupt": "needed"}
LAUGHS = "a0: &a0 [ha, ha]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
TOO_MUCH = {
    "limit is 1 MB": ("", "word " * 210_000),
    "limit of 64 KB": (f"notes: {'a' * 66_000}\n", ""),
    "YAML alias": (LAUGHS, ""),
    "nested over 8": (f"deep: {'[' * 200}{']' * 200}\n", ""),
}


@pytest.mark.parametrize("cause", TOO_MUCH)
def test_a_request_past_a_limit_is_refused(desk, cause):
    header, body = TOO_MUCH[cause]
    desk.write("Request", f"---\ntype: council-request\n{header}---\n{QUESTION} {body}\n\n- [x] {SEND}\n")
    assert (desk.run(), desk.calls()) == (None, [])
    assert cause in desk.daemon_note


def test_a_request_just_within_the_limits_starts(desk):
    desk.ask(f"{QUESTION}\n\n{'incomprehensibilities ' * 43_200}", notes="a" * 60_000, **ASKS)
    assert desk.run().gate_kinds == ["interview"]


def test_a_flood_of_requests_waits_its_turn(desk):
    desk.settings["sessions_per_hour"] = 2
    for number in range(3):
        desk.ask(f"Should I take job {number}?", name=f"Job {number}", **ASKS)
    for _ in range(2):
        desk.run()
        assert len(desk.sessions) == 2
    assert "in the last hour" in desk.daemon_note
    desk.today += dt.timedelta(1)
    desk.run()
    assert len(desk.sessions) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Needs a memory cap that is enforced")
@pytest.mark.process
def test_a_100_mb_note_is_refused_under_a_600_mb_memory_cap(desk):
    import resource

    with desk.ask(name="Huge").open("ab") as huge:
        for _ in range(100):
            huge.write(b"- [ ] a\n" * 2**17)
    desk.ask("Should I move house? See [[Huge]].", **SMALL)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)

    with command(desk, "--once", preexec_fn=cap) as daemon:
        assert daemon.wait(120) == 0, daemon.stdout.read()
    (desk.root / "Huge.md").unlink()
    assert "It is 100.0 MB" in desk.daemon_note
    assert [session.state for session in desk.sessions] == ["done"]
