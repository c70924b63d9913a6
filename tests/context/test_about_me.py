"""`About me.md`: made once, silent until it is written in, and then read by every role that cannot reach the web."""

import shutil
from pathlib import Path

import pytest

from council_daemon.vault import about_me, setup
from council_daemon.vault.paths import Vault
from tests.canaries import OFFLINE, SMALL, canaries, sent
from tests.desk import save
from tests.trials import wipe_state

BLANK = setup.blank_about_me()
RELEASE_1 = Path(__file__).parents[1] / "vaults/format-1"


def write(desk, text):
    save(desk.council / "About me.md", text)


def interviewed(desk, **options):
    desk.ask(**OFFLINE | options)
    return desk.run()


def test_every_role_reads_it_but_no_call_that_searches_or_words_a_search(desk):
    write(desk, f"{BLANK}I live in CANARY_town. %% CANARY_comment %%\n")
    desk.decide(**SMALL | {"depth": "standard"})
    blind = {call.task for call in desk.calls() if not sent([call])}
    assert {"topics", "research"} <= blind <= {"topics", "research", "merge"}
    assert sent(desk.calls()) == {"town"} and "who depends on you" not in str([call.body for call in desk.calls()])
    turn = str(desk.calls("turn")[0].body)
    assert turn.count("CANARY_town") == 1 and "outranks whatever a member remembers" in turn


@pytest.mark.parametrize("box", ["x", None])
def test_it_is_listed_in_the_interview_and_read_again_at_send(desk, box):
    write(desk, f"{BLANK}Savings: CANARY_before\n")
    session = interviewed(desk, box=box)
    assert "About me" in session.gate.read_text()
    assert sent(desk.calls()) == ({"before"} if box else set())
    so_far = len(desk.calls())
    write(desk, f"{BLANK}Savings: CANARY_after\n")
    session.send()
    desk.run()
    assert sent(desk.calls()[so_far:]) == {"after"}


@pytest.mark.parametrize("how", ["never", "exclude", "broken", "comment"])
def test_one_that_cannot_be_read_is_named_and_not_sent(desk, how):
    header = {"never": "council: never\n", "broken": "a: [\n"}.get(how, "")
    words = "%% CANARY_kept %%" if how == "comment" else "CANARY_kept"
    write(desk, BLANK.replace("---\n", f"---\n{header}", 1) + words)
    if how == "exclude":
        desk.settings["exclude"] = ["Council/About me.md"]
    session = interviewed(desk)
    assert "About me" in session.gate.read_text() and not sent(desk.calls()) and not canaries(session.gate.read_text())


@pytest.mark.parametrize("text", [BLANK, "CANARY_mine\n", "---\ntype: person\n---\nCANARY_mine, not council-about-me"])
def test_it_is_not_even_named_while_untouched_or_without_its_type(desk, text):
    write(desk, text)
    session = interviewed(desk)
    assert "About me" not in session.gate.read_text() + str([call.body for call in desk.calls()])
    assert not sent(desk.calls()) and (desk.council / "About me.md").read_text() == text


def test_a_formatter_does_not_count_as_writing_in_it_but_a_property_does(desk):
    linted = BLANK.replace("\n---\n", "\ntags: []\ntitle: About me\ndate modified: 2026-12-25\n---\n\n# About Me\n\n")
    for text in (linted, BLANK.replace(" you", "\nyou"), "\ufeff" + BLANK.replace("\n", "\r\n")):
        write(desk, text)
        assert not about_me.written_in(desk.vault, BLANK)
    write(desk, linted.replace("tags: []", "age: 41"))
    assert about_me.written_in(desk.vault, BLANK)


def test_a_vault_of_release_1_gets_it_once_and_never_again(desk):
    shutil.rmtree(desk.root)
    shutil.copytree(RELEASE_1, desk.root, ignore=shutil.ignore_patterns("sessions"))
    desk.run()
    assert (desk.council / "About me.md").read_text() == BLANK
    (desk.council / "About me.md").unlink()
    wipe_state()
    setup.set_up(desk.vault)
    desk.run()
    assert not (desk.council / "About me.md").exists()


def test_a_new_vault_does_not_get_it_again_either(desk):
    (desk.council / "About me.md").unlink()
    setup.set_up(desk.vault)
    desk.run()
    assert not (desk.council / "About me.md").exists()


@pytest.mark.parametrize("name", ["About me.md", "about ME.md"])
def test_a_note_of_that_name_that_the_user_had_is_left_alone(tmp_path, name):
    vault = Vault(tmp_path.resolve())
    save(vault.council / name, "Mine")
    setup.set_up(vault)
    assert [path.read_text() for path in vault.council.glob("[Aa]bout*")] == ["Mine"]
