import dataclasses
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

from council_daemon.faults import Fault
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key, store_key
from council_daemon.settings.loading import load_settings
from council_daemon.settings.places import key_file, settings_file
from council_daemon.settings.values import Price

CLEAN = "provider: local\nsession_cap: 12\npolling: true\nexclude:\n  - Diary\n"


def save(text, path=None):
    path = path or settings_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)


def refusal(text):
    save(text)
    with pytest.raises(Fault) as caught:
        load_settings()
    return str(caught.value).replace(str(settings_file().parent), "")


def test_the_defaults_need_no_file():
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "---\n# Mine\nProvider: LOCAL\nSession cap: $12\nPOLLING: Yes\nexclude: Diary\n",
        "provider: 'local '\nsession-cap: 12.00 USD\npolling: on\nexclude: [/Diary/, '']\n",
        CLEAN + "vault: ~\nbudget:\nfolder: ''\nnotify:\n  -\nprices:\nlocal_url: null\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_typed(typed):
    save(typed)
    assert load_settings() == Settings(provider="local", session_cap=12, polling=True, exclude=["Diary"])


def test_the_environment_beats_the_file_and_the_command_line_beats_both(monkeypatch):
    save("budget: 1\nmonthly_cap: 2\nsession_cap: 9\nprovider: claude")
    monkeypatch.setenv("COUNCIL_BUDGET", "$3")
    monkeypatch.setenv("COUNCIL_MONTHLY_CAP", "")
    monkeypatch.setenv("COUNCIL_PROVIDER", "claude")
    assert load_settings(provider="Local", session_cap=None) == Settings(
        budget=3, monthly_cap=2, session_cap=9, provider="local"
    )


def test_lists_and_prices_come_from_the_environment_too(monkeypatch):
    monkeypatch.setenv("COUNCIL_EXCLUDE", "[Diary, Work/HR]")
    monkeypatch.setenv("COUNCIL_NOTIFY", "ntfy://topic#one")
    monkeypatch.setenv("COUNCIL_PRICES", "{My-Model: {Input: $3, output: 15, cache read: 0.3}}")
    settings = load_settings()
    assert (settings.exclude, settings.notify) == (["Diary", "Work/HR"], ["ntfy://topic#one"])
    assert settings.prices == {"my-model": Price(3, 15, cache_read=0.3)}


def test_lowering_the_cap_lowers_the_default_budget():
    save("session_cap: 2")
    assert load_settings().budget == 2


def test_a_vault_may_start_at_home_but_not_wherever_the_command_runs():
    save("vault: ~/Notes")
    assert load_settings().vault == Path.home() / "Notes"
    assert "relative" in refusal("vault: Notes")


def test_a_typo_is_named_with_the_nearest_setting(monkeypatch):
    assert re.search("montly_cap in .*settings.yaml.*monthly_cap", refusal("montly_cap: 5"))
    monkeypatch.setenv("COUNCIL_BUGDET", "5")
    assert re.search("COUNCIL_BUGDET.*COUNCIL_BUDGET", refusal(""))


@pytest.mark.parametrize(
    "line",
    [
        *(f"monthly_cap: {amount}" for amount in ("nan", "inf", "-1", "1,000", "5,50", "€5", "[1, 2]", "$")),
        "parallel_calls: 0",
        "parallel_calls: 2.5",
        "rescan_seconds: 0",
        "polling: maybe",
        "provider: open ai",
        "local_url: localhost:11434",
        "prices: 3",
        "prices: {m: {input: 3}}",
        "prices: {m: {input: -3, output: 1}}",
        "exclude: {a: b}",
        *(f"folder: '{name}'" for name in ("/", "/etc", "..", "a/../b", ".hidden", "~/x", "C:\\x", "a#b", "a|b", "a.")),
    ],
)
def test_a_bad_value_names_its_setting(line):
    assert f"setting {line.partition(':')[0]} in" in refusal(line)


@pytest.mark.parametrize(
    ("typed", "folder"), [(".", "."), ("./", "."), ("./Rat/", "Rat"), ("A\\Räte", "A/Räte"), ("👩\u200d⚖", "👩\u200d⚖")]
)
def test_folders_inside_the_vault_are_accepted(typed, folder):
    save(f"folder: {typed}")
    assert load_settings().folder == folder


def test_a_second_cap_does_not_silently_replace_the_first():
    assert "line 3" in refusal("monthly_cap: 5\nbudget: 1\nMonthly_Cap: 500")


def test_caps_in_a_file_with_the_other_extension_are_not_silently_ignored():
    save("monthly_cap: 5", settings_file().with_suffix(".yml"))
    with pytest.raises(Fault, match="Rename"):
        load_settings()


def test_a_file_in_another_encoding_says_how_to_save_it():
    assert "UTF-8" in refusal(CLEAN.encode("utf-16"))


@pytest.mark.parametrize(
    "text",
    [
        "api_key: hunter22",
        "member_model: sk-ant-hunter22",
        "sk-ant-hunter22",
        "sk-ant-hunter22: x",
        "tgram://hunter22/1: x",
        "notify: [tgram://hunter22",
        "notify: {tgram: hunter22}",
        "notfy: tgram://hunter22",
        "local_url: me:hunter22@host",
    ],
)
def test_no_message_repeats_a_secret(text):
    assert "hunter22" not in refusal(text).lower()


def test_printing_the_settings_shows_no_url():
    assert "hunter22" not in repr(Settings(notify=["tgram://hunter22"], local_url="http://me:hunter22@localhost"))


def test_the_key_is_private_read_afresh_and_second_to_the_environment(monkeypatch):
    assert load_key() is None
    save("dummy-1\n", key_file())
    store_key(" dummy-1 ")
    assert (load_key(), key_file().stat().st_mode & 0o777) == ("dummy-1", 0o600)
    save('\ufeffANTHROPIC_API_KEY="dummy-2"\r\n', key_file())
    assert load_key() == "dummy-2"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-3")
    assert load_key() == "dummy-3"


def test_a_key_that_no_header_could_carry_is_refused_unquoted():
    save("hunter22\nsecond line", key_file())
    with pytest.raises(Fault) as caught:
        load_key()
    assert "hunter22" not in str(caught.value)


def test_loading_settings_imports_nothing_heavy():
    code = "import sys, council_daemon.settings.loading as s; s.load_settings(); sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manual_lists_every_setting_as_the_code_has_it():
    rows, described = [], dict(re.findall(r'(\w+): Annotated.*\n +"""(.*)"""', inspect.getsource(Settings)))
    for setting in dataclasses.fields(Settings):
        default = getattr(Settings(), setting.name)
        shown = (
            "none"
            if default in (None, [], {})
            else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        )
        rows.append(f"| `{setting.name}` | {shown} | {described[setting.name]} |")
    table = "|---|---|---|\n" + "\n".join(rows) + "\n\n"
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    assert table in manual, f"Put this in docs/settings.md:\n{table}"


def test_the_example_in_the_manual_loads():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    save(manual.split("```yaml")[1].split("```")[0])
    assert load_settings().monthly_cap == 20


def test_a_retry_pause_of_zero_still_grows():
    assert load_settings(retry_seconds="0").retry_seconds == 0.01
