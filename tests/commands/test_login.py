import json
import re
import sys

import pytest

from council_daemon.faults import Fault
from council_daemon.models.sign_in import chatgpt
from council_daemon.settings.key import load_key
from council_daemon.settings.loading import load_settings
from council_daemon.settings.places import key_file, settings_file
from council_daemon.settings.saving import save_setting
from tests.commands.terminal import on_terminal, on_terminal_in_a_thread
from tests.fake_vendors import FakeVendor
from tests.fake_vendors.sign_in import FakeChatGPT, FakeOpenRouter, User, approve


@pytest.fixture(autouse=True)
def no_browser(isolated, monkeypatch):
    monkeypatch.delenv("BROWSER", raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "elsewhere")


@pytest.fixture
def mistral(desk, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with FakeVendor("mistral", None) as api:
        monkeypatch.setenv(api.url_variable, api.url)
        yield api


@pytest.mark.skipif(sys.platform != "linux", reason="The folders, and the stand-in for systemctl, are Linux's.")
@pytest.mark.parametrize(
    ("kind", "number", "start"), [(FakeChatGPT, "1", on_terminal), (FakeOpenRouter, "2", on_terminal_in_a_thread)]
)
def test_a_newcomer_gets_a_first_answer_with_one_command_and_one_sign_in(
    kind, number, start, script, monkeypatch, tmp_path
):
    vault, obsidian = tmp_path / "My notes #1", settings_file().parent.with_name("obsidian")
    for folder in (vault, obsidian):
        folder.mkdir(parents=True)
    listed = {"a": {"path": str(tmp_path / "gone"), "ts": 2}, "b": {"path": str(vault), "ts": 1}}
    (obsidian / "obsidian.json").write_text(json.dumps({"vaults": listed}))
    script.on("first-opinion", reply=lambda call, usual: "Keep Fastmail.")
    monkeypatch.chdir(tmp_path)

    with kind(script, monkeypatch) as api, start("init") as terminal:
        assert "gone" not in terminal.answer("Number [1]: ", "")
        terminal.answer("Number: ", number)
        if kind is FakeChatGPT:
            assert "in the background" in terminal.answer("[y/N]: ", "y")
        page = re.search(r"http://\S+", terminal.read_until("not shown): "))[0]
        terminal.answer("not shown): ", approve(page))
        terminal.answer("[Y/n]: ", "n")
        terminal.answer("Enter to skip)", "Should I self-host my email at <%5 spam?")  # The note respells that.
        screen = terminal.read_until("council-daemon run")
        assert terminal.exit_code() == 0
    assert "Keep Fastmail." in screen and len(api.calls) == 1
    assert (load_settings().vault, load_settings().provider) == (vault, api.vendor)


def test_a_dragged_folder_is_found_and_a_way_that_fails_is_asked_again(desk, mistral, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with on_terminal_in_a_thread("init") as terminal:
        terminal.answer("new one: ", rf"{tmp_path}/My\ notes\ \(1\) ")
        for key in ("wrong", mistral.key):
            said = terminal.answer("Number: ", "3")
            terminal.answer("Number: ", "Mistral")
            terminal.answer("not shown): ", key)
        terminal.answer("[Y/n]: ", "n")
        terminal.answer("Enter to skip)", "")
        assert terminal.exit_code() == 0
    assert "does not accept" in said and load_key("mistral") == mistral.key
    assert load_settings().vault == tmp_path / "My notes (1)"


def test_a_sign_in_that_has_ended_is_offered_anew_and_is_removed_once(cli, monkeypatch):
    with FakeChatGPT(None, monkeypatch) as api:
        api.lifetime = 0
        chatgpt.sign_in(User())
        api.refresh_token = "withdrawn"
        with pytest.raises(Fault, match="expired"):
            chatgpt.fresh_token()
        assert "Continue with ChatGPT" in cli("login", stdin=b"").out
        assert [cli("logout").out.split()[0] for _ in range(2)] == ["Signed", "Nobody"]


def test_init_with_no_vault_and_no_terminal_asks_for_one(cli):
    assert cli("init").code == 2


def test_init_on_a_note_asks_for_its_folder(cli, desk):
    assert "is a file" in cli("init", str(desk.write("Note", "Mine."))).err


def test_a_key_of_no_known_shape_goes_to_the_vendor_that_was_named_and_no_other(cli, desk, mistral):
    said = cli("login", "Mistral", stdin=f'export MISTRAL_API_KEY="{mistral.key}"\r\n'.encode())
    assert (said.code, load_key("mistral"), load_settings().provider) == (0, mistral.key, "mistral")
    assert mistral.key not in said.out and not key_file().exists()
    assert "Removed" in cli("logout", "mistral").out and load_key("mistral") is None


@pytest.mark.parametrize(("key", "words", "asked"), [("wrong", "does not accept", 1), ("AQ.abc", "for Google", 0)])
def test_a_key_that_is_refused_or_is_anothers_does_not_replace_the_one_that_works(cli, mistral, key, words, asked):
    cli("login", "mistral", stdin=mistral.key.encode())
    said = cli("login", "mistral", stdin=key.encode())
    assert (words in said.err, load_key("mistral"), len(mistral.headers_seen)) == (True, mistral.key, 1 + asked)


def test_a_login_never_moves_someone_off_their_local_model_unasked(cli, mistral):
    save_setting("provider", "local")
    assert "provider: mistral" in cli("login", "mistral", stdin=mistral.key.encode()).out
    assert load_settings().provider == "local"


def test_a_key_typed_in_place_of_a_name_is_not_repeated(cli):
    said = cli("login", "sk-hunter22")
    assert said.code == 2 and "hunter22" not in said.err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "provider: xai\n"),
        ("# Mine\nbudget: 5", "# Mine\nbudget: 5\nprovider: xai\n"),
        ("Provider : local  # for now\nbudget: 5\n", "provider: xai  # for now\nbudget: 5\n"),
        ("provider:\nbudget: 5\n", "provider: xai\nbudget: 5\n"),
        ("{budget: 5}", None),
    ],
)
def test_saving_a_setting_leaves_the_rest_of_the_file_and_its_link(tmp_path, before, after):
    (dotfile := tmp_path / "dotfile").write_text(before)
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().symlink_to(dotfile)
    if after:
        save_setting("provider", "xai")
    else:
        with pytest.raises(Fault, match="provider: xai"):
            save_setting("provider", "xai")
    assert (dotfile.read_text(), settings_file().is_symlink()) == (after or before, True)
