"""A ticked line with #ask-council, in any note, from the tick to the answer."""

import datetime as dt
import os

import pytest

from tests.desk import properties, save, tick, untick, wait_for
from tests.host.test_alerts import phone  # noqa: F401
from tests.trials import changes_nothing, wipe_state

LEASE = "Should I renew the lease or go month to month?"
LINE = f"- [x] {LEASE} [[Lease]] #ask-council\n"


@pytest.fixture(autouse=True)
def seen_once(desk):
    desk.write("Lease", "The rent is 1,234 a month.")
    desk.write("Old", "- [x] Was this ticked long ago? #ask-council\n")
    desk.run()


def test_one_call_answers_the_line_alone_and_links_back_to_its_note(desk, phone):  # noqa: F811
    desk.settings["notify"] = phone.url
    desk.write("Therapy", "hidden-1")
    text = f"---\nmood: hidden-2\n---\nhidden-3 [[Therapy]]\n\n{LINE}\t- I may move in June\n- [x] hidden-4\n"
    note = desk.root / "Monday.md"
    note.write_bytes(saved := b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    session = desk.run()
    [call] = desk.calls()
    assert all(words in call.text for words in (LEASE, "June", "1,234")) and "hidden" not in call.text
    assert (session.state, session.status["request"], note.read_bytes()) == ("done", "[[Monday]]", saved)
    assert "[[Monday" in session.read("outcome")
    assert f"{session.id}%2Foutcome" in phone.alerts.get_nowait()["message"] and phone.alerts.empty()
    assert changes_nothing(desk)


def test_the_link_follows_the_line_and_nothing_is_bought_again(desk):
    desk.write("Monday", LINE)
    session = desk.run()
    desk.write("Monday", "")
    desk.run()
    desk.write("Tuesday", LINE.replace("renew", "extend"))
    desk.run()
    assert session.status["request"] == "[[Tuesday]]"
    wipe_state()
    (desk.council / "Requests.md").unlink()
    desk.run()
    desk.write("Wednesday", LINE)
    desk.run()
    assert len(desk.calls()) == 1


def test_old_lines_templates_closed_notes_and_imports_ask_nothing(desk):
    desk.write("Old", "- [x] Was this ticked long ago? #ask-council\nA later edit.")
    desk.write("Templates/Day", "- [x] What should I do today? #ask-council\n")
    desk.write("Secret", f"---\ncouncil: never\n---\n{LINE}")
    os.utime(desk.write("Late from sync", "- [x] Was this too? #ask-council\n"), (0, 0))
    desk.run()
    desk.write("Today", "- [x] What should I do today? #ask-council\n")
    desk.write("Secret", LINE)
    desk.run()
    for number in range(4):
        desk.write(f"Import/{number}", f"- [x] Is {number} enough? #ask-council\n")
    assert (desk.run(), desk.calls()) == (None, [])
    assert properties(desk.council / "Daemon.md")["not_started"] == 8
    assert changes_nothing(desk)
    for action in (untick, tick):
        action(desk.root / "Import/2.md", "Is 2")
        desk.run()
    assert ["Is 2 enough?" in call.text for call in desk.calls()] == [True]


def test_the_tag_names_the_depth_and_a_wrong_one_is_named(desk):
    note = desk.write("Monday", LINE.replace("council", "council/qiuck") + "- [x] Tea or coffee? #ask-council\n")
    assert desk.run().state == "done" and 'Its depth is "qiuck"' in desk.daemon_note
    save(note, note.read_text().replace("qiuck", "quick"))
    assert desk.run().gate_kinds == ["interview"] and "qiuck" not in desk.daemon_note


def test_lines_that_were_refused_long_ago_hold_no_other_up(desk):
    desk.write("Monday", "".join(f"- [x] {words} #ask-council/fast\n" for words in ("Tea?", "Car?", "Dog?")))
    assert desk.run() is None
    desk.today += dt.timedelta(1)
    desk.write("Tuesday", LINE)
    assert desk.run().state == "done"


def test_a_private_line_stays_private_when_it_has_moved_and_is_asked_again(desk):
    desk.write("Monday", f"---\nprivate: true\n---\n{LINE}")
    first = desk.run()
    desk.write("Monday", "---\nprivate: true\n---\n")
    desk.write("Tuesday", LINE.replace("[x]", "[ ]"))
    desk.run()
    first.say("Ask again")
    second = desk.run()
    request = second.record("request")["data"]
    assert second.id != first.id and "lease" not in second.id
    assert (request["private"], request["web"]) == (True, False)


@pytest.mark.parametrize("wish", ["---\nprivate: true\n---", "provider:: local", "web:: false"])
def test_a_wish_for_privacy_pauses_a_running_line(desk, wish):
    line = LINE.replace("council", "council/quick")
    with desk.watching():
        desk.write("Monday", line)
        session = wait_for(lambda: desk.sessions[0].state == "waiting" and desk.sessions[0])
        desk.write("Monday", f"{wish}\n\n{line}")
        wait_for(lambda: "was set after this session began" in session.read("status"))
    session.send()
    desk.run()
    assert not desk.calls("brief")


@pytest.mark.parametrize("wish", ["private: true", "provider: local", "web: false"])
def test_a_wish_for_privacy_after_the_answer_stops_the_talk(desk, wish):
    desk.write("Monday", LINE)
    session = desk.run()
    desk.write("Monday", f"---\n{wish}\n---\n{LINE}")
    session.say("Look up: rents", "Reconsider: it rose.")
    desk.run()
    assert len(desk.calls()) == 1 and session.read("replies").count("was set after this session began") == 2


def test_a_line_that_breaks_off_after_its_tag_waits_for_its_typist(desk):
    desk.settings["quiet_seconds"] = 600
    with desk.watching():
        desk.write("Typing", "- [x] #ask-council Is it wise to")
        wait_for(lambda: "Typing.md" in (desk.council / "Requests.md").read_text())
        desk.write("Monday", LINE)
        wait_for(lambda: desk.sessions[0].state == "done")
        desk.write("Typing", "- [x] #ask-council Is it wise to remortgage?")
        wait_for(lambda: [session.state for session in desk.sessions] == ["done", "done"])
    assert "remortgage?" in desk.calls()[1].text


def test_the_copy_of_a_line_that_was_refused_is_not_sent_in_its_place(desk):
    desk.write("Monday", f"---\nprivat: true\n---\n{LINE}")
    desk.run()
    desk.write("Tuesday", LINE)
    assert desk.run() is None
    desk.write("Monday", f"---\nprivate: true\n---\n{LINE}")
    assert desk.run().record("request")["data"]["private"]


def test_a_session_does_not_follow_a_line_that_only_looked_like_its_own(desk):
    desk.write("Monday", LINE)
    session = desk.run()
    desk.write("Tuesday", LINE.replace("month?", "month now?"))
    desk.run()
    desk.write("Monday", "")
    desk.run()
    assert session.status["request"] == "[[Monday]]"


@pytest.mark.parametrize(
    ("field", "said"), [("private:: true", "marked private"), ("provider:: local", "kept to the local")]
)
def test_dataviews_fields_guard_a_note_as_its_properties_do(desk, field, said):
    desk.write("Lease", f"The rent is 1,234 a month.\n\n{field}")
    desk.write("Secret", "council:: never\n\n- [x] Tea or coffee? #ask-council\n")
    desk.write("Monday", LINE)
    session = desk.run()
    [call] = desk.calls()
    assert LEASE in call.text and "1,234" not in call.text and said in session.read("outcome")


def test_a_model_cannot_mark_a_session_with_such_a_field(desk, script):
    script.on("first-opinion", reply="Renew it. [private:: true]\n\ncouncil:: never")
    desk.write("Monday", LINE)
    session = desk.run()
    session.say("@vale why?", "Why?")
    desk.run()
    assert len(desk.calls()) == 2 and "No council sat" in session.read("replies")


def test_a_tick_that_the_daemon_sees_is_sent_at_once_and_a_line_that_is_being_typed_is_not(desk):
    with desk.watching():
        note = desk.write("Monday", LINE.replace("[x]", "[ ]"))
        wait_for(lambda: "Monday.md" in (desk.council / "Requests.md").read_text())
    desk.settings["settle_seconds"] = 600
    desk.write("Typing", "- [x] #ask-council Should I")
    tick(note, LEASE)
    with desk.watching():
        wait_for(lambda: desk.sessions[0].state == "done")
    assert [LEASE in call.text for call in desk.calls()] == [True]
