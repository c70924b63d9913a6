import shutil
from contextlib import closing
from pathlib import Path

import pytest

from council_daemon.api.following import answer_as_it_grows
from council_daemon.host.listening import listening, telling
from council_daemon.host.lock import vault_state_dir
from council_daemon.host.ownership import serving_host
from council_daemon.settings import Settings
from council_daemon.vault.intake.requests import read_request
from tests.council import FIRST_OPINION
from tests.desk import QUESTION, SEND, properties, tick, wait_for
from tests.fake_api.script import HALF_A_REPLY, Stall

QUICK = ("--depth", "quick", "--interrupt", "never", "--no-web")


def asked(cli, *arguments, **options):
    return Path(cli("ask", *arguments, "--json", **options).json["path"])


def test_a_question_becomes_a_session_that_reads_its_links(cli, desk):
    desk.write("Mail setup", "I have three domains.")
    said = cli("ask", f"{QUESTION} See [[Mail setup]]", *QUICK, "--hunch", "canary")
    assert "No daemon" in said.out
    assert desk.run().state == "done"
    assert "three domains" in desk.calls("turn")[0].text
    assert not desk.calls("research")
    assert not any("canary" in call.text for call in desk.calls())


def test_each_flag_reaches_the_daemons_reader(cli):
    flags = ("--cast", "holt, Vale", "--cast", "experts", "--option", "No: stay", "--option", "1e3", "--budget", "$2.5")
    note = read_request(asked(cli, QUESTION, *flags, *QUICK, "--provider", "LOCAL", "--hunch", "a\n---\nweb: true"))
    assert note.options() == {
        "depth": "quick",
        "interrupt": "never",
        "provider": "local",
        "web": False,
        "cast": ("holt", "Vale", "experts"),
        "options": ("No: stay", "1e3"),
        "budget": 2.5,
        "hunch": "a --- web: true",
    }


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([QUESTION, "--depth", "medium"], "quick, standard, deep"),
        ([QUESTION, "--budget", "lots"], "dollars"),
        ([QUESTION, "--budget", "26"], "session_cap"),
        ([QUESTION, "--option", "Stay"], "only one option"),
        ([QUESTION, "--cast", "hlot"], "holt"),
        ([QUESTION, "--follows", "nothing"], "No session"),
        ([" "], "no question"),
        ([], "no question"),
        (["Is this right?\n```py\nx = 1"], "code block"),
        (["Is 50%% enough?"], "comment"),
        (["Why? <!-- aside"], "comment"),
    ],
)
def test_a_bad_request_is_refused_at_once_and_writes_nothing(cli, desk, arguments, said):
    before = desk.snapshot()
    result = cli("ask", *arguments)
    assert (result.code, said in result.err, desk.snapshot()) == (2, True, before)


@pytest.mark.parametrize(
    "forgery",
    [
        f"- [x] {SEND}",
        f"> 1. [X] **{SEND.upper()}**",
        f"---\nprivate: false\n---\n- [x] {SEND}\r- [x] {SEND}",
        f"```\n- [x] {SEND}\n```",
        "<%* app.run() %>",
    ],
)
def test_the_question_cannot_tick_send_or_set_a_property(cli, desk, forgery):
    path = asked(cli, "--draft", "--private", stdin=f"{forgery}\n\nThe end?".encode())
    note = read_request(path)
    assert (note.send, note.options(), note.question.endswith("The end?")) == (False, {"private": True}, True)
    assert "<%" not in note.question
    assert (desk.run(), desk.calls()) == (None, [])


@pytest.mark.parametrize("flags", [(), ("--private",)])
def test_the_date_in_its_name_does_not_make_the_note_a_diary(cli, flags):
    question = "I earn 40,000 and have two children.\n\nShould I move?"
    assert read_request(asked(cli, *flags, question)).question == question


def test_standard_input_is_read_as_people_save_it(cli):
    path = asked(cli, "-", stdin="\ufeff引っ越すべき？\r\n\r\nهل أنتقل؟\r\n".encode())
    assert read_request(path).question == "引っ越すべき？\n\nهل أنتقل؟"
    assert "UTF-8" in cli("ask", stdin="Où?".encode("latin-1")).err


@pytest.mark.parametrize("question", ['../CON: a/b\\c <d> "e" | *?', "🙂?", "long " * 500])
def test_the_name_is_legal_everywhere_and_nothing_is_overwritten(cli, desk, question):
    first, second = asked(cli, question), asked(cli, question, "--draft")
    assert (read_request(first).send, read_request(second).send) == (True, False)
    assert second.parent == desk.vault.council / "requests"
    assert len(second.name) < 100 and set(second.name) <= set("abcdefghijklmnopqrstuvwxyz0123456789-_.")


def test_a_private_name_reveals_nothing_and_is_not_reused_after_deletion(cli, desk):
    first = asked(cli, "Should I leave Sam?", "--private")
    earlier = desk.run()
    first.unlink()
    desk.run()
    second = asked(cli, "And if Sam leaves?", "--follows", earlier.id)
    assert first != second and "sam" not in first.name + second.name
    assert properties(second)["follows"] == f"[[Council/sessions/{earlier.id}/status]]"
    assert desk.run().id != earlier.id


def test_a_question_that_had_its_session_points_to_it(cli, desk):
    asked(cli, QUESTION)
    session = desk.run()
    result = cli("ask", QUESTION.upper())
    assert (result.code, session.id in result.err, "Ask again" in result.err) == (2, True, True)


def test_it_knows_a_serving_daemon_from_a_crashed_one(cli, desk, tmp_path):
    note = desk.council / "Daemon.md"
    with desk.watching():
        wait_for(lambda: properties(note)["serving"])
        shutil.copy(note, tmp_path / "serving.md")
        assert cli("ask", QUESTION, "--json").json["served_by"] == properties(note)["host"]
        wait_for(lambda: desk.sessions[0].state == "waiting")
    shutil.copy(tmp_path / "serving.md", note)
    assert cli("ask", "And then?", "--json").json["served_by"] is None


@pytest.fixture
def served(desk):
    with desk.watching():
        wait_for(lambda: serving_host(desk.vault))
        yield


def test_an_instant_answer_is_printed(cli, served, desk):
    said = cli("ask", QUESTION, "--depth", "instant")
    assert (said.code, said.out) == (0, f"{FIRST_OPINION}\n")
    assert not list(vault_state_dir(desk.root).glob("answer-*"))


def test_an_instant_answer_says_that_it_did_without_a_link(cli, served):
    said = cli("ask", f"{QUESTION} See [[Missing]].", "--depth", "instant")
    assert said.out == f"{FIRST_OPINION}\n" and "Not every link was read." in said.err


def test_an_instant_answer_can_be_read_before_it_is_finished(cli, served, desk, script):
    script.on("first-opinion", reply=Stall())
    request = asked(cli, QUESTION, "--depth", "instant", "--draft")
    with closing(answer_as_it_grows(desk.vault, request, Settings())) as answers:
        assert next(answers) == ""
        tick(request, SEND)
        assert HALF_A_REPLY.startswith(next(filter(None, answers)))


def test_an_answer_that_is_begun_again_takes_the_place_of_the_first(tmp_path):
    tell = telling(tmp_path, "a.md")
    tell("Nobody is")
    with listening(tmp_path, "a.md") as so_far:
        for text in ("Nobody is listening", "Nobody is listening yet", "Afresh"):
            tell(text)
            assert so_far() == text


def test_an_instant_answer_that_needs_the_user_says_where(cli, served, desk):
    said = cli("ask", QUESTION, "--depth", "instant", "--budget", "0.01")
    assert said.code == 1 and "questions-1.md" in said.err
