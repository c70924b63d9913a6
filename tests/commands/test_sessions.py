"""The commands that read a session, promote it or forget it."""

import shutil

from tests.council import FASTMAIL, SELF_HOST
from tests.desk import properties, wait_for
from tests.fake_api import HttpError


def waiting(desk, question="Should I buy the boat?", **options):
    desk.ask(question, name="Second", **options)
    return desk.run()


def test_an_empty_vault_lists_nothing_and_has_no_latest_session(cli):
    assert (cli("list").out, cli("list", "--json").json) == ("", [])
    assert (cli("show").code, "no session" in cli("show").err) == (1, True)


def test_a_vault_that_is_not_there_gets_a_remedy(cli):
    assert "init" in cli("list", "--vault", "missing").err
    assert "~/" in cli("init", "~Notes").err


def test_list_is_newest_first_and_survives_a_broken_note(cli, desk, decided):
    private = waiting(desk, private=True)
    desk.write("Council/sessions/2020-01-01_broken/status", "---\n: [\n---\n")
    rows = cli("list", "--json").json
    assert [(row["id"], row["status"]) for row in rows] == [
        (private.id, "waiting"),
        (decided.id, "done"),
        ("2020-01-01_broken", "unknown"),
    ]
    assert desk.root / rows[0]["waiting_on"] == private.gate
    assert (rows[1]["convergence"], rows[1]["cost_usd"]) == (100, decided.status["cost_usd"])
    listed = cli("list").out
    assert len(listed.splitlines()) == 3 and "boat" not in listed


def test_a_session_is_named_by_id_part_or_path_and_is_never_guessed(cli, desk, decided, monkeypatch, tmp_path):
    latest = waiting(desk)
    assert cli("show", "--json").json["id"] == latest.id
    for name in (decided.id, "EMAIL", decided.path, decided / "outcome.md", f"Council/sessions/{decided.id}/"):
        assert cli("show", name, "--json").json["id"] == decided.id
    for name in ("2026", "", "nothing", "x" * 5000):
        assert cli("forget", name).code == 2
    assert latest.id in cli("show", "2026").err
    assert (cli("promote").code, cli("forget").code) == (2, 2)
    monkeypatch.chdir(tmp_path)
    assert cli("show", decided.path, "--json").json["id"] == decided.id
    assert cli("show", "--vault", desk.root, "--json").json["id"] == latest.id


def test_show_gives_the_verdict_or_what_is_awaited_and_reading_writes_nothing(cli, desk, decided):
    second = waiting(desk)
    before = desk.snapshot()
    assert "Move to Fastmail on your own domain." in cli("show", "email").out
    assert cli("show", "email", "--json").json["outcome"]["votes"] == decided.outcome["votes"]
    assert str(second.gate) in cli("show").out
    assert cli("show", "--json").json["outcome"] is None
    assert (cli("board").code, cli("timeline", "--json").json["rounds"]) == (0, [])
    assert desk.snapshot() == before


def test_the_board_and_timeline_show_a_changed_mind(cli, desk, script):
    script.stances = {"holt": {1: SELF_HOST, 2: FASTMAIL}}
    script.convictions = {"holt": 30}
    desk.decide(cast=["holt", "vaasa"], depth="standard", web=False)
    assert f"███░░░░░░░  30 {SELF_HOST} → {FASTMAIL}" in cli("board").out
    assert {each["member"]: each["votes"] for each in cli("board", "--json").json["members"]} == {"holt": 0, "vaasa": 2}
    rounds = cli("timeline", "--json").json["rounds"]
    assert [round["convergence"] for round in rounds] == [70, 100]
    assert [round["members"][0]["shifted_from"] for round in rounds] == [None, SELF_HOST]
    assert "Holt's point about the way out." in cli("timeline").out


def test_a_models_words_cannot_steer_the_terminal(cli, desk, script):
    words = "[bold]引っ越し[/bold] هل أنتقل :smile:"
    hostile = f"{words}\x1b]0;title\x07\x1b[2J\u202e\x9b\r"
    script.on("turn", headline=hostile)
    script.on("synthesis", verdict=hostile)
    desk.decide(f"{words}?", cast=["holt", "vaasa"], depth="quick", web=False)
    for command in ("list", "show", "board", "timeline"):
        assert "引っ越し" in cli(command).out
        assert not set("\x1b\x07\u202e\x9b\r") & set(cli(command).out + cli(command, "--json").out)
    assert words in cli("board").out and words in cli("show").out


def test_promotion_counts_at_once_with_no_daemon_and_never_overwrites(cli, desk, decided):
    assert [row["id"] for row in cli("list", "--unpromoted", "--json").json] == [decided.id]
    assert cli("promote", "email", "--json").json["created"]
    assert cli("list", "--unpromoted", "--json").json == []
    decision = desk.vault.decision(decided.id)
    assert properties(decision)["type"] == "council-decision"
    decision.write_text("Mine now.")
    assert not cli("promote", decision, "--json").json["created"]
    assert (desk.run().status["promoted"], decision.read_text()) == (True, "Mine now.")


def test_a_running_daemon_notices_a_promotion(cli, desk, decided):
    with desk.watching():
        assert cli("promote", "email").code == 0
        assert wait_for(lambda: decided.status["promoted"])


def test_an_undecided_or_private_session_is_not_promoted(cli, desk):
    private = desk.decide(cast=["holt", "vaasa"], depth="quick", private=True)
    undecided = waiting(desk)
    assert "private" in cli("promote", private.id).err
    assert "no outcome" in cli("promote", undecided.id).err
    assert not list(desk.council.glob("decisions/*"))


def test_forget_names_what_it_removed_even_when_all_else_is_deleted(cli, desk, decided):
    other = desk.decide("Should I buy the boat?", name="Second", cast=["holt", "vale"], depth="quick", web=False)
    shutil.rmtree(decided.path)
    desk.vault.receipts_note.unlink()
    said = cli("forget", "email").out
    assert decided.id in said and said.count("Council/members/") == 6
    assert decided.id not in desk.memory("holt") and other.id in desk.memory("holt")


def test_a_session_that_is_forgotten_before_it_ends_is_never_remembered(cli, desk):
    session = waiting(desk, cast=["holt"], depth="quick", web=False)
    assert cli("forget", "boat", "--json").json["removed_from"] == []
    session.send()
    desk.run()
    assert "boat" not in desk.memory("holt")


def test_show_gives_one_verdict_after_a_failed_synthesis(cli, desk, script):
    script.on("advice", reply=HttpError(400))
    desk.decide(cast=["vaasa"], depth="quick", web=False)
    shown = cli("show", "--json").json
    assert shown["verdict"] == shown["outcome"]["verdict"] == "Use Fastmail, says vaasa in round 1"


def test_list_marks_the_reviews_that_are_due_even_with_no_daemon_running(cli, desk, decided):
    assert (cli("list", "--due").err.strip(), "review due" in cli("list").out) == ("No review is due.", False)
    waiting(desk)
    status = decided / "status.md"
    status.write_text(
        decided.read("status").replace(f"review_on: {decided.status['review_on']}", "review_on: 2020-01-01")
    )
    [row] = cli("list", "--due", "--json").json
    assert (row["id"], row["review_on"], row["review_due"]) == (decided.id, "2020-01-01", True)
    assert [decided.id in line for line in cli("list").out.splitlines() if "done, review due" in line] == [True]
