"""New keys, proxies and models that an account cannot use: a verdict, or the one thing to change before paying."""

import socket

import pytest

from tests.desk import wait_for
from tests.fake_api import HttpError
from tests.socks import socks_proxy
from tests.trials import ALONE, SMALL, billed, spent

OPUS = "claude-opus-5-6"
WORKSPACE = "wrkspc_01AbCd"
RETENTION = HttpError(400, "invalid_request_error", "To use this model, your organization needs 30-day data retention.")


@pytest.mark.parametrize(("setting", "depth"), [(None, "quick"), ("", "instant"), ("wrkspc_other", "instant")])
def test_a_key_without_a_workspace_waits_for_the_setting(desk, setting, depth):
    desk.api.workspace, desk.settings["workspace_id"] = WORKSPACE, setting
    session = desk.decide(**ALONE | {"depth": depth})
    assert (session.state, session.gates, spent(desk)) == ("waiting", [], 0)
    assert "`workspace_id`" in desk.daemon_note
    desk.settings["workspace_id"] = f" {WORKSPACE} "
    assert desk.run().state == "done"


def test_an_expired_key_is_called_so(desk):
    desk.api.responder = lambda call: HttpError(401, "authentication_error", "This API key has expired.")
    assert desk.decide(**SMALL).state == "waiting"
    assert "key has expired" in desk.daemon_note


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (lambda api: api.refusals.update({OPUS: RETENTION}), "claude-opus-5-5"),
        (lambda api: api.refusals.update({OPUS: HttpError(404, "not_found_error", f"model: {OPUS}")}), "misspelt"),
        (lambda api: api.model_info.update({OPUS: {"lifecycle": "retired"}}), "is retired"),
    ],
    ids=["retention", "unknown", "retired"],
)
def test_a_model_that_only_a_late_step_needs_is_found_wanting_before_the_first_call(desk, trouble, said):
    trouble(desk.api)
    desk.ask(**ALONE)
    with desk.watching():
        wait_for(lambda: desk.sessions[0].gate_kinds == ["failure"])
    [session] = desk.sessions
    assert (desk.calls(), spent(desk)) == ([], 0)
    assert OPUS in session.gate.read_text()
    assert said in session.gate.read_text()

    desk.settings["synthesizer_model"] = "claude-opus-5-5"  # A quick session has no debate, so that model may stay.
    session.send()
    assert desk.run().state == "done"


def test_a_retention_refusal_that_no_check_showed_has_the_same_remedy(desk, script):
    script.on("turn", reply=RETENTION)
    assert "30 days" in desk.decide(**SMALL).gate.read_text()


@pytest.mark.parametrize(("status", "depth"), [(403, "instant"), (404, "quick"), (500, "instant")])
def test_a_gateway_that_serves_only_messages_is_no_reason_to_stop(desk, status, depth):
    desk.api.other_paths = HttpError(status, "not_found_error", "Not Found")
    session = desk.decide(**ALONE | {"depth": depth})
    assert (session.state, session.gates) == ("done", [])


@pytest.fixture
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize(("scheme", "depth"), [("socks", "quick"), ("socks5", "instant"), ("socks5h", "instant")])
def test_a_session_goes_through_a_socks_proxy(desk, monkeypatch, no_proxies, scheme, depth):
    with socks_proxy(desk.api.port) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}/")
        monkeypatch.setenv("NO_PROXY", "localhost,fe80::/10,[::1],*.example.org")
        assert desk.decide(**ALONE | {"depth": depth}).state == "done"
    assert proxy.connections
    assert spent(desk) == pytest.approx(billed(desk))


@pytest.mark.parametrize("exempt", ["127.0.0.1", "a.example, 127.0.0.0/8", "*", "a.example,*"])
def test_no_proxy_is_obeyed_even_if_the_proxy_is_of_no_use(desk, monkeypatch, no_proxies, exempt):
    monkeypatch.setenv("ALL_PROXY", "socks4://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert desk.decide(**SMALL | {"interrupt": "needed"}).gate_kinds == ["interview"]


@pytest.mark.parametrize(
    ("proxy", "said"),
    [
        ("socks4://ann:hunter2@127.0.0.1:{}", "not one that the daemon can use"),
        ("http://ann:hunter2@127.0.0.1:port", "not one that the daemon can use"),
        ("socks5://ann:hunter2@127.0.0.1:{}", "through the proxy"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_and_nothing_is_booked(desk, monkeypatch, no_proxies, proxy, said):
    desk.ask(**SMALL)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", proxy.format(deaf.getsockname()[1]))
        with desk.watching():
            note = wait_for(lambda: said in desk.daemon_note and desk.daemon_note)
    assert (desk.calls(), spent(desk), desk.sessions[0].gates, "hunter2" in note) == ([], 0, [], False)
