"""What the user takes back is in no later call, even though the models repeat every word that they hear."""

import re
import shutil
from contextlib import nullcontext

import pytest

import council_daemon
from tests.canaries import ALONE, OFFLINE, SMALL, asked_next, canaries, mark, models_repeat_everything, sent
from tests.council import FASTMAIL, task_of
from tests.desk import tick, wait_for
from tests.trials import run_until

FIRST = "Should I move my email? It is CANARY_question. [[Bills]]"
LATER = "Which email plan is right?"


def decide_and_talk(desk):
    desk.write("Bills", "I owe CANARY_note.")
    session = desk.decide(FIRST, web=False, **SMALL)
    session.say("I work at CANARY_talk.")
    desk.run()
    return session


@pytest.fixture
def first(desk, script, played_once):
    models_repeat_everything(desk, script)
    return played_once(lambda: [decide_and_talk(desk)])[0]


@pytest.fixture
def spread(desk, script, played_once):
    """The first session, one that follows it and one that recalls it."""

    def opening():
        first = decide_and_talk(desk)
        follows = f"[[{first.id}/outcome]]"
        follower, calls = asked_next(desk, "Is email CANARY_own worth it?", follows=follows, web=False)
        recaller, more = asked_next(desk, "Is my email safe?", name="Recalls", web=False)
        assert sent(calls) >= sent(more) >= {"question", "note"}
        return [first, follower, recaller]

    models_repeat_everything(desk, script)
    return played_once(opening)


def heard_next(desk, question=LATER, name="Last", **options):
    return sent(asked_next(desk, question, name=name, web=False, **options)[1])


def calls_of(desk, action):
    before = len(desk.calls())
    action()
    desk.run()
    assert desk.calls()[before:]
    return desk.calls()[before:]


TAKING_BACK = {
    "request marked never": lambda desk, session: mark(desk.root / "Request.md"),
    "request marked private": lambda desk, session: mark(desk.root / "Request.md", "private: true"),
    "request made local": lambda desk, session: mark(desk.root / "Request.md", "provider: local"),
    "talk marked never": lambda desk, session: mark(session.talk),
    "talk marked private": lambda desk, session: mark(session.talk, "Private: Yes"),
    "folder deleted": lambda desk, session: shutil.rmtree(session.path),
    "forgotten": lambda desk, session: council_daemon.forget(desk.root, session.id),
}


@pytest.mark.parametrize("how", TAKING_BACK)
def test_a_session_is_gone_from_memory_from_those_that_followed_it_and_from_those_that_recalled_it(desk, spread, how):
    first, follower, recaller = spread
    TAKING_BACK[how](desk, first)
    links = f"[[{first.id}/outcome]] [[{follower.id}/outcome]] [[{recaller.id}/outcome]]"
    assert heard_next(desk, f"{LATER} {links}") == {"own"}
    assert sent(calls_of(desk, lambda: (follower.say("Why?"), recaller.say("@holt Why?")))) == {"own"}


@pytest.mark.parametrize("how", ["council: never", "private: true", "deleted", "excluded"])
def test_a_note_is_gone_from_memory_talk_and_reconsider_but_the_rest_of_its_session_is_not(desk, first, how):
    note = desk.root / "Bills.md"
    if how == "excluded":
        (desk.root / "Kept").mkdir()
        note.rename(desk.root / "Kept/Bills.md")
        desk.settings["exclude"] = ["Kept"]
    else:
        note.unlink() if how == "deleted" else mark(note, how)
    assert "note" not in heard_next(desk)
    assert sent(calls_of(desk, lambda: first.say("@holt Why?"))) == {"question", "talk"}
    assert sent(calls_of(desk, lambda: first.say("Reconsider: prices rose."))) == {"question", "talk"}


def test_a_note_is_gone_from_its_sessions_talk_even_as_the_models_retold_it(desk, script):
    retold = "You are in CANARY_retold trouble"
    script.on("interview", questions=[{"text": retold, "choices": ["Yes", "No"]}], assumptions=[retold])
    script.on("brief", question=retold, good_answer=retold, limits=[retold])
    script.on("turn", answer=f"{retold}. " * 9, concession=retold)
    script.on("ballot", rationale=retold)
    script.on("advice", times=1, reply=f"{retold}. " * 9)
    script.on("reply", answer="It is as CANARY_since says. " * 3)
    note = desk.write("Bills", "I owe CANARY_note.")
    desk.ask(FIRST, web=False, **SMALL)
    session = desk.run()
    session.send()
    desk.run()
    assert "retold" in sent(calls_of(desk, lambda: session.say("Why?")))
    script.rules = script.rules[-1:]
    follower, calls = asked_next(desk, LATER, follows=f"[[{session.id}/outcome]]", web=False)
    assert "retold" in sent(calls)

    mark(note)
    assert not sent(calls_of(desk, lambda: follower.say("Why?"))) and "It retells a source" in follower.read("replies")
    [call] = calls_of(desk, lambda: session.say("And now?"))
    assert sent([call]) == {"question"} and FASTMAIL in call.text
    assert sent(calls_of(desk, lambda: session.say("@holt And then?"))) == {"question", "since"}
    assert sent(calls_of(desk, lambda: session.say("Reconsider: prices rose."))) == {"question", "since"}


def test_a_note_that_is_marked_in_mid_session_is_not_sent_again_and_the_outcome_says_so(desk, script):
    models_repeat_everything(desk, script)
    script.on("interview", options=["Pay CANARY_note", "Wait"])
    script.on("brief", options=["Pay CANARY_note", "Wait"])
    script.on("topics", questions_for_user=["Where do you live?"])
    note = desk.write("Bills", "I owe CANARY_note.")
    desk.ask(FIRST, **ALONE)
    session = desk.run()
    session.send()
    desk.run()
    mark(note)
    assert sent(calls_of(desk, session.send)) == {"question"}
    assert session.state == "done" and "Bills is no longer read" in session.read("outcome")
    assert "[…]" not in session.read("votes")


def test_a_request_that_is_marked_in_mid_session_sends_nothing_more(desk):
    request = desk.ask(**SMALL)
    session, before = desk.run(), len(desk.calls())
    mark(request)
    session.send()
    desk.run()
    assert len(desk.calls()) == before and "council: never" in session.read("status")


def test_nothing_is_lost_when_a_folder_is_away_for_a_while_or_things_are_renamed(desk, first, tmp_path):
    away = shutil.move(first.path, tmp_path / "away")
    assert not heard_next(desk, name="Meanwhile")
    shutil.move(away, first.path.with_name("Email, sorted"))
    (desk.root / "Bills.md").rename(desk.root / "Debts.md")
    assert heard_next(desk, "Is another email host cheaper?") >= {"question", "note"}


def test_forgetting_a_reconsidered_session_empties_the_members_notes_of_both(desk, first):
    first.say("Reconsider: prices rose.")
    second = desk.run()
    assert second.id in desk.memory("holt")
    council_daemon.forget(desk.root, first.id)
    assert not canaries("".join(note.read_text() for note in desk.vault.members.glob("*/*.md")))


def test_a_forgotten_session_refuses_to_be_reconsidered_and_still_talks(desk, decided):
    council_daemon.forget(desk.root, decided.id)
    calls = calls_of(desk, lambda: decided.say("Reconsider: prices rose.", "Why?"))
    assert [call.task for call in calls] == ["reply"] and "has forgotten this session" in decided.read("replies")


def test_a_session_that_is_forgotten_before_it_ends_leaves_no_memory(desk):
    desk.ask(**OFFLINE)
    session = desk.run()
    council_daemon.forget(desk.root, session.id)
    session.send()
    assert desk.run().state == "done" and session.id not in desk.memory("holt")


def test_an_earlier_decision_reaches_the_moderator_and_its_whole_session_is_offered(desk, script):
    script.on("synthesis", times=1, verdict="Move to CANARY_verdict.")
    desk.write("Bills", "CANARY_note")
    first = desk.decide("Should I move my email? [[Bills]]", **OFFLINE)
    first.say("My savings are CANARY_reported.")
    desk.decide("Should I get a CANARY_dog?", name="Dog", **OFFLINE)

    before = len(desk.calls())
    desk.ask(LATER, name="Next", **OFFLINE)
    session = desk.run()
    assert f"- [ ] [[Council/sessions/{first.id}/outcome|Should I move my email?]]" in session.gate.read_text()
    session.send()
    desk.run()
    told = {task_of(call): sent([call]) for call in desk.calls()[before:]}
    assert all(told[task] == {"verdict", "reported"} for task in ("interview", "brief", "audit", "advice"))
    assert not told["first-opinion"]

    desk.ask("Is another email host cheaper?", name="Third", **OFFLINE)
    third = desk.run()
    tick(third.gate, f"{first.id}/outcome")
    third.send()
    run_until(desk, "brief")
    assert "An earlier session of this council" in desk.calls("brief")[-1].text


def test_what_the_user_chose_reaches_later_sessions_until_its_steps_are_marked(desk, decided):
    steps = decided / "steps.md"
    steps.write_text(steps.read_text().replace("[ ] I have decided:", "[x] I have decided: CANARY_choice"))
    desk.run()
    assert heard_next(desk, name="Recalls") == heard_next(desk, f"And a dog? [[{decided.id}/outcome]]") == {"choice"}
    mark(steps)
    assert not heard_next(desk, "Is another email host cheaper?", name="Third")


def test_a_line_that_is_deleted_from_one_members_note_is_gone_for_all(desk, decided):
    decided.say("My savings are CANARY_kept.", "I earn CANARY_deleted.", "I rent at CANARY_stale.")
    desk.run()
    note = desk.vault.members / "vire/on-the-user.md"
    note.write_text(re.sub(r".*deleted.*\n", "", note.read_text()).replace("CANARY_stale", "CANARY_edited"))
    assert heard_next(desk) == {"kept", "edited"}


@pytest.mark.parametrize("while_running", [False, True])
def test_a_banner_goes_with_the_session_it_names_and_comes_back_with_it(desk, played_once, tmp_path, while_running):
    def opening():
        first = desk.decide(**OFFLINE)
        first.say("Reconsider: prices rose.")
        return [first, desk.run()]

    first, second = played_once(opening)

    def becomes(named):
        if not while_running:
            desk.run()
        notes = ("status", "standing", "replies")
        wait_for(lambda: all((f"{second.id}/outcome" in first.read(note)) == named for note in notes), 10)
        assert bool(first.status.get("superseded_by")) == named

    with desk.watching() if while_running else nullcontext():
        becomes(True)
        away = shutil.move(second.path, tmp_path / "away")
        becomes(False)
        shutil.move(away, second.path)
        becomes(True)
