import asyncio
import json
import logging
import queue
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from council_daemon.host.alerts import Alerts
from council_daemon.vault.paths import Vault

pytest.importorskip("apprise")


class Phone(BaseHTTPRequestHandler):
    def do_POST(self):
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.awake.wait()
        status = 500 if self.path in self.server.broken else 200
        if status == 200:
            self.server.alerts.put(alert | {"path": self.path})
        self.send_response(status)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.alerts, server.broken, server.awake = queue.SimpleQueue(), set(), threading.Event()
        server.url = f"json://127.0.0.1:{server.server_port}/hunter22"
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path / "My notes & more")


def sent(alerts, vault, kind="decided", key="email", title="Self-host email?", seconds=30):
    alerts.send(kind, key, title, vault.sessions / "é/outcome.md")
    asyncio.run(alerts.flush(seconds))
    return alerts


def test_an_alert_links_to_its_note(phone, vault, tmp_path):
    assert sent(Alerts([phone.url], vault, tmp_path / "state"), vault).notice is None
    alert = phone.alerts.get_nowait()
    assert alert["title"] == "Council: decided"
    assert alert["message"].splitlines() == [
        "Self-host email?",
        "obsidian://open?vault=My%20notes%20%26%20more&file=Council%2Fsessions%2F%C3%A9%2Foutcome",
    ]


def test_each_occasion_is_sent_once_even_after_a_restart(phone, vault, tmp_path):
    for _ in range(2):
        alerts = Alerts([phone.url], vault, tmp_path / "state")
        for kind in ("needs you", "needs you", "decided"):
            sent(alerts, vault, kind)
    assert phone.alerts.qsize() == 2


def test_a_title_cannot_ping_link_or_add_a_line(phone, vault, tmp_path):
    sent(Alerts([phone.url], vault, tmp_path), vault, title="@everyone <!here>\n[a](b)\x1b\ud800" + "x" * 999)
    title, _link = phone.alerts.get_nowait()["message"].splitlines()
    assert len(title) == 120
    assert not set(title) & set("@<>[]\x1b")


def test_a_failed_delivery_is_reported_and_retried_without_repeating_the_others(phone, vault, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    phone.broken.add("/hunter22")
    alerts = sent(Alerts([f"{phone.url}-fine", phone.url], vault, tmp_path, retry_seconds=0.003), vault)
    assert "entry 2 of notify" in alerts.notice.cause
    assert "hunter22" not in f"{alerts.notice} {caplog.text}"
    phone.broken.clear()
    assert [phone.alerts.get(timeout=20)["path"] for _ in range(2)] == ["/hunter22-fine", "/hunter22"]
    asyncio.run(alerts.flush(30))
    assert alerts.notice is None
    assert phone.alerts.empty()


def test_a_service_that_hangs_holds_up_neither_the_loop_nor_the_exit(phone, vault, tmp_path):
    phone.awake.clear()
    sent(Alerts([phone.url], vault, tmp_path), vault, seconds=0.01)
    assert phone.alerts.empty()
    phone.awake.set()
    assert phone.alerts.get(timeout=20)["title"] == "Council: decided"


def test_a_bad_url_is_named_by_its_place_and_the_others_still_work(phone, vault, tmp_path, caplog):
    alerts = sent(Alerts(["nonsense://hunter22", phone.url], vault, tmp_path), vault)
    assert "entry 1 of notify" in alerts.notice.cause
    assert "hunter22" not in f"{alerts.notice} {caplog.text}"
    assert phone.alerts.qsize() == 1


def test_without_the_extra_only_those_who_asked_for_alerts_are_told(phone, vault, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert sent(Alerts([], vault, tmp_path), vault).notice is None
    assert "council-daemon[notify]" in sent(Alerts([phone.url], vault, tmp_path), vault).notice.remedy
