import asyncio
import os
import socket
import sys
import tempfile

import pytest

from council_daemon.host import heartbeat

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd")


@pytest.fixture(params=["path", "abstract"])
def listener(request, monkeypatch):
    # tmp_path can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        address = f"{folder}/notify" if request.param == "path" else f"@{folder}"
        channel.bind(address.replace("@", "\0"))
        channel.settimeout(20)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))
        yield channel


def test_systemd_hears_of_the_start_and_the_stop(listener):
    heartbeat.ready()
    heartbeat.stopping()
    assert [listener.recv(99), listener.recv(99)] == [b"READY=1", b"STOPPING=1"]


def test_the_beat_goes_on_during_a_long_wait(listener, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "2000")

    async def wait():
        beating = asyncio.create_task(heartbeat.beat())
        heard = [await asyncio.to_thread(listener.recv, 99) for _ in range(3)]
        beating.cancel()
        return heard

    assert asyncio.run(wait()) == [b"WATCHDOG=1"] * 3


@pytest.mark.parametrize("variables", [{}, {"WATCHDOG_USEC": "0"}, {"WATCHDOG_USEC": "2000", "WATCHDOG_PID": "0"}])
def test_without_a_watchdog_of_its_own_nothing_beats(listener, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    asyncio.run(asyncio.wait_for(heartbeat.beat(), 20))
    heartbeat.ready()
    assert listener.recv(99) == b"READY=1"


def test_a_socket_that_is_gone_is_only_logged(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    heartbeat.ready()
    assert "Could not tell systemd" in caplog.text
