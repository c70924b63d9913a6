import os
import re
import socket
import sys

import pytest
import typer
from typer.testing import CliRunner

from council_daemon.commands.doctor import doctor
from council_daemon.host import autostart
from council_daemon.settings.key import store_key
from council_daemon.vault.paths import Vault
from council_daemon.vault.setup import set_up
from tests.fake_api import FakeAPI, HttpError, Reply
from tests.fake_openai import FakeOpenAI
from tests.fake_vendors import serving


@pytest.fixture(autouse=True)
def api(isolated, monkeypatch):
    with FakeAPI(lambda call: Reply("OK", searches=0, web_tokens=0, stop_reason="max_tokens")) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", api.key)
        yield api


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault").mkdir()
    set_up(vault := Vault(tmp_path / "vault"))
    return vault


def examine(root):
    """The exit code, and every finding that is not ok, with its remedy."""
    app = typer.Typer()
    app.command()(doctor)
    result = CliRunner().invoke(app, [str(root)], catch_exceptions=False)
    assert "dummy-key" not in result.output
    found = re.findall(r"^(?:warning|fault).*\n +\S.*", result.output, re.MULTILINE)
    assert len(found) == len(re.findall("^(warning|fault)", result.output, re.MULTILINE))
    return result.exit_code, [" ".join(finding.split()) for finding in found]


def test_a_healthy_set_up_passes_for_one_token_and_changes_no_file(vault, api, tmp_path):
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert examine(vault.root) == (0, [])
    assert [call.body["max_tokens"] for call in api.calls] == [1]
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


def test_a_cap_of_nothing_stops_the_paid_check_too(vault, api, monkeypatch):
    monkeypatch.setenv("COUNCIL_MONTHLY_CAP", "0")
    assert (examine(vault.root), api.calls) == ((0, []), [])


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("ANTHROPIC_API_KEY", "", "no Claude API key"),
        ("ANTHROPIC_API_KEY", "wrong-dummy-key", "does not accept"),
        ("COUNCIL_WORKSPACE_ID", "wrkspc_other", "`workspace_id`"),
        ("COUNCIL_WORKSPACE_ID", "My workspace", "wrkspc_"),
        ("SSL_CERT_FILE", "/no/such/file", "certificates"),
        ("COUNCIL_BUGDET", "5", "COUNCIL_BUDGET"),
        ("COUNCIL_SCRIBE_MODEL", "claude-unheard-of", "no known price"),
        ("COUNCIL_NOTIFY", "nonsense://dummy-key", "notify"),
    ],
)
def test_each_fault_is_named_once(vault, monkeypatch, variable, value, said):
    monkeypatch.setenv(variable, value)
    code, [finding] = examine(vault.root)
    assert (code, said in finding) == (1, True)


def test_a_file_where_the_councils_folder_goes_is_a_fault(tmp_path, api):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/Council").write_text("Not a folder")
    code, [finding] = examine(tmp_path / "notes")
    assert (code, "cannot be written" in finding) == (1, True)


def test_a_missing_vault_does_not_hide_the_other_faults(tmp_path, api):
    api.responder = lambda call: HttpError(400, "invalid_request_error", "Web search is disabled for this organization")
    code, [vault, web] = examine(tmp_path / "gone")
    assert (code, "no folder" in vault, "switched off" in web) == (1, True, True)


def test_retirement_warns_ahead_and_fails_afterwards(vault, api):
    api.model_info["claude-haiku-5-5"] = {"lifecycle": "deprecated", "retires_at": "2099-04-16T00:00:00Z"}
    code, [finding] = examine(vault.root)
    assert (code, "retires on 2099-04-16" in finding) == (0, True)
    api.model_info["claude-haiku-5-5"] = {"lifecycle": "retired"}
    assert examine(vault.root)[0] == 1


def test_a_model_that_needs_data_retention_is_a_fault(vault, api):
    api.refusals["claude-opus-5-6"] = HttpError(400, "invalid_request_error", "This model requires data retention.")
    code, [finding] = examine(vault.root)
    assert (code, "30 days" in finding) == (1, True)


def test_a_proxy_of_an_unknown_kind_is_one_fault(vault, monkeypatch):
    monkeypatch.setenv("http_proxy", "socks4://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "")
    code, [finding] = examine(vault.root)
    assert (code, "socks5://" in finding) == (1, True)


def test_a_hosted_model_named_as_the_local_one_is_a_fault(vault, monkeypatch):
    with FakeOpenAI(None, models=["big:cloud"]) as server:
        monkeypatch.setenv("COUNCIL_LOCAL_URL", server.url)
        monkeypatch.setenv("COUNCIL_LOCAL_MODEL", "big:cloud")
        code, [finding] = examine(vault.root)
    assert (code, "is a hosted model" in finding) == (1, True)


def test_a_personas_own_model_is_checked_too(vault):
    persona = vault.members / "holt" / "persona.md"
    persona.write_text(persona.read_text().replace("---\n", "---\ndebate_model: claude-unheard-of\n", 1))
    code, [finding] = examine(vault.root)
    assert (code, "claude-unheard-of has no known price" in finding) == (1, True)


def test_an_older_template_is_only_a_warning(vault):
    (vault.council / "Council.md").write_text("%% council_template: 0 %%")
    code, [finding] = examine(vault.root)
    assert (code, "Council/Council.md comes from an older version, and you have edited it" in finding) == (0, True)


def test_a_local_council_checks_its_server_and_never_calls_claude(vault, api, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("COUNCIL_PROVIDER", "local")
        monkeypatch.setenv("COUNCIL_LOCAL_MODEL", "mine")
        monkeypatch.setenv("COUNCIL_LOCAL_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        code, [finding] = examine(vault.root)
    assert (code, "cannot be reached" in finding, api.calls) == (1, True, [])


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_an_installed_service_that_has_failed_is_a_fault(vault, tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text("#!/bin/sh\nprintf 'MainPID=0\\nActiveState=failed\\nUnitFileState=enabled'")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    autostart.for_system().install(vault.root)
    code, findings = examine(vault.root)
    assert (code, "journalctl" in findings[0], "No key is stored" in findings[1]) == (1, True, True)


def test_every_vendor_in_use_is_checked_for_free_and_no_other(vault, api, monkeypatch):
    with serving(monkeypatch, None, "openai", "google", "mistral", "xai", "work") as apis:
        monkeypatch.setenv("COUNCIL_PROVIDER", "openai")
        monkeypatch.setenv("COUNCIL_MEMBER_MODELS", "[google:gemini-4-carbon, mistral:mistral-small-latest]")
        monkeypatch.setenv("COUNCIL_SERVERS", f"{{work: {{url: '{apis['work'].url}', model: Big}}}}")
        monkeypatch.setenv("MISTRAL_API_KEY", "wrong")
        code, (google, mistral, work) = examine(vault.root)
    assert code == 1 and "Google has no model gemini-4-carbon" in google and "work:Big has no known price" in work
    assert "Mistral does not accept the API key" in mistral
    assert apis["openai"].headers_seen and not apis["xai"].headers_seen
    assert not any(each.calls for each in (api, *apis.values()))


def test_a_default_that_is_gone_is_named_with_the_nearest_model_also_for_a_key_that_is_only_stored(vault, monkeypatch):
    monkeypatch.setenv("COUNCIL_SCRIBE_MODEL", "claude-haiku-5-6")
    monkeypatch.setenv("COUNCIL_PRICES", "{claude-haiku-5-6: {input: 1, output: 1}}")
    with serving(monkeypatch, None, "google") as apis:
        store_key(apis["google"].key, "google")
        apis["google"].prices = dict.fromkeys(("gemini-4-neon", "gemini-4-hydrogen", "gemini-4-carbon", "veo-4"))
        code, (claude, google) = examine(vault.root)
    assert code == 1 and "no model claude-haiku-5-6" in claude and "Did you mean claude-haiku-5-5?" in claude
    assert "no model gemini-4-argon" in google and "Did you mean gemini-4-carbon?" in google
