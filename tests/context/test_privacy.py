"""Canaries are planted in every kind of place, and each test says where they may arrive."""

import json
import logging
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.canaries import ALONE, OFFLINE, SMALL, asked_next, canaries, sent
from tests.council import THREADS
from tests.desk import QUESTION, SEND, properties, save, type_under, untick, wait_for
from tests.fake_api import HttpError
from tests.fake_openai import FakeOpenAI
from tests.trials import run_until

SECRET = "Should I leave CANARY_question for another email host?"
FOLLOW_UP = "Which email plan is right?"


class Phone(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.alerts.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def alerts(desk, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as phone:
        phone.alerts = []
        desk.settings["notify"] = [f"json://127.0.0.1:{phone.server_port}"]
        threading.Thread(target=phone.serve_forever, args=(0.01,), daemon=True).start()
        yield phone.alerts
        phone.shutdown()


@pytest.fixture
def server(desk, script):
    with FakeOpenAI(script) as server:
        desk.settings |= {"local_url": server.url, "local_model": "mine"}
        yield server


@pytest.fixture
def on_show(desk, alerts, caplog, tmp_path):
    """The canaries in each place that is seen without opening a session's notes."""
    caplog.set_level(logging.DEBUG, "council_daemon")

    def look():
        notes = [note for note in desk.council.rglob("*.md") if note.read_text().startswith("---\n")]
        outside = [file for file in (tmp_path / "home").rglob("*") if file.is_file()]
        places = {
            "logs": caplog.text,
            "alerts": " ".join(alerts),
            "folder names": " ".join(session.id for session in desk.sessions),
            "properties": json.dumps([properties(note) for note in notes], default=str),
            "lists": "".join(note.read_text() for note in desk.council.glob("*.md")),
            "memory": "".join(note.read_text() for note in desk.council.glob("members/*/*.md")),
            "state folder": "".join(file.read_text(errors="ignore") for file in outside),
        }
        return {place: found for place, text in places.items() if (found := canaries(text))}

    return look


def models_echo(script, word, members=1):
    """In the next session, models repeat what they were told, in any field of a reply."""
    script.on("interview", times=1, depth_reason=word, questions=[{"text": f"How soon, {word}?", "choices": [word]}])
    script.on("brief", times=1, options=[f"Leave {word}", f"Keep {word}"], good_answer=word)
    script.on("turn", times=members, answer=word, headline=word, concession=word)
    script.on("ballot", times=members, rationale=word, questions_for_user=[word])
    script.on("digest", times=1, summary=word, tags=[word])
    script.on("synthesis", times=1, verdict=word, why=word, revisit_conditions=[f"The price of {word}"])
    script.on("memory", times=members, gist=word, lesson=word, on_the_user=[word], revisit=[word])


def review(desk, session, *ticks):
    """A tripwire opens the review at once."""
    session.say("Happened: price")
    desk.run()
    type_under(session.gate, "How did it go?", "CANARY_review")
    session.send("followed", "Well", *ticks)
    return desk.run()


def links_to_everything(desk, session):
    """The request, every file of the session, copies of its notes elsewhere, and the council's other notes."""
    for note in ("outcome", "review", "status", "brief", "questions-1", "turns/request"):
        if (session / f"{note}.md").exists():
            desk.write(f"Kept/{note.replace('/', ' ')}", session.read(note))
    shutil.copy(desk.root / "Request.md", desk.root / "Kept/Asked.md")
    files = [desk.root / "Request.md", *session.path.rglob("*.*"), *desk.root.glob("Kept/*")]
    files += [*desk.council.glob("*.md"), *desk.council.glob("decisions/*"), *desk.council.glob("members/holt/*")]
    return " ".join(f"[[{file.relative_to(desk.root)}]]" for file in files)


# An ordinary session


def test_an_ordinary_session_shows_its_question_and_keeps_its_notes_out_of_logs_and_alerts(desk, on_show):
    desk.write("Mail setup", "CANARY_note")
    desk.ask(f"{SECRET} CANARY_detail [[Mail setup]]", hunch="CANARY_hunch", **ALONE)
    session = desk.run()
    type_under(session.gate, "How soon", "CANARY_answer")
    session.add_fact("CANARY_fact")
    session.send()
    desk.run()

    assert sent(desk.calls()) == {"question", "detail", "note", "answer", "fact"}
    places = ("logs", "alerts", "folder names", "properties", "lists", "memory", "state folder")
    assert on_show() == {place: {"question"} for place in places}


def test_a_draft_sends_nothing(desk, on_show):
    desk.ask(SECRET, box=" ")
    assert desk.run() is None
    assert not desk.calls() and not on_show()


def test_of_a_request_only_the_question_is_sent(desk):
    for name in ("commented", "below", "related"):
        desk.write(f"Note {name}", f"CANARY_{name}")
    question = f"{QUESTION} %% CANARY_comment\n\n[[Note commented]] %% <!-- CANARY_html -->"
    request = desk.ask(question, name="CANARY_name", interrupt="never", mood="CANARY_mood", **ALONE)
    text = request.read_text().replace("---\n", '---\nrelated: "[[Note related]]"\n', 1)
    save(request, f"{text}\nCANARY_afterthought [[Note below]]\n")
    assert desk.run().state == "done"
    assert not sent(desk.calls())


def test_a_linked_note_goes_with_its_properties_but_not_its_comments_or_hunch(desk):
    desk.write("Plan", "---\nowner: CANARY_property\nHunch: |\n  CANARY_hunch\n---\nCANARY_text %% CANARY_comment %%")
    desk.ask(f"{QUESTION} [[Plan]]")
    desk.run()
    assert sent(desk.calls()) == {"property", "text"}


# private: true


def test_a_private_session_shows_nothing_from_interview_to_review(desk, script, alerts, on_show):
    models_echo(script, "CANARY_reply", members=2)
    script.on("turn", member="holt", times=1, reply=HttpError(400))
    desk.write("Mail setup", "CANARY_note")
    memory = {note: note.read_bytes() for note in desk.council.glob("members/*/*.md")}
    desk.settings["auto_promote"] = True
    desk.ask(f"{SECRET} [[Mail setup]]", private=True, web=True, hunch="CANARY_hunch", **SMALL)
    session = desk.run()
    while session.state != "done":
        assert not on_show() and len(session.gates) < 4
        session.send()
        desk.run()
    save(session.steer, "- [x] Promote to a decision\n")
    review(desk, session)

    assert (session / "review.md").exists()
    assert not on_show()
    assert session.id.endswith("private-question")
    assert alerts and all("Private question" in alert for alert in alerts)
    assert not desk.calls("research") and not desk.calls("memory")
    assert memory == {note: note.read_bytes() for note in desk.council.glob("members/*/*.md")}
    assert not list(desk.council.glob("decisions/*.md"))


def test_a_private_session_reads_no_memory(desk, script):
    script.on("memory", lesson="CANARY_lesson", on_the_user=["CANARY_fact"])
    desk.decide(**OFFLINE)
    _, calls = asked_next(desk, FOLLOW_UP, private=True)
    assert calls and not sent(calls)


def test_the_experts_of_a_private_session_show_nothing(desk, script, on_show):
    sheet = dict.fromkeys(("prior_job", "lens", "voice", "method"), "CANARY_expert") | {"model": "sonnet"}
    script.on("experts", experts=[sheet | {"name": name} for name in ("Ada Marlowe", "Bo Lind", "Chidi Nwosu")])
    assert desk.decide(SECRET, private=True, depth="quick", cast="experts").state == "done"
    assert not on_show()


def test_a_private_session_stays_private_when_it_is_asked_again_followed_or_reconvened(desk, on_show):
    first = desk.decide(SECRET, private=True, **ALONE)
    first.order("Ask again")
    desk.run()
    review(desk, first, "Reconvene")
    for waiting in desk.sessions[1:]:
        waiting.send_quick()
    asked_next(desk, "And CANARY_later?", follows=f"[[{first.id}/outcome]]", private=False, web=True)
    desk.ask("Or CANARY_changed?", private=True)
    desk.run()

    assert [(session.status["problem"], session.state) for session in desk.sessions] == 4 * [
        ("Private question", "done")
    ]
    assert "has changed" in desk.daemon_note
    assert not on_show()
    assert not desk.calls("research") and not desk.calls("memory")


def test_no_link_brings_a_private_session_to_an_open_one(desk, script):
    models_echo(script, "CANARY_reply")
    first = desk.decide(SECRET, private=True, **ALONE)
    desk.decide("And CANARY_later?", name="Unmarked", follows="[[Request]]", **ALONE)
    session, calls = asked_next(desk, f"{FOLLOW_UP} [[Unmarked]] {links_to_everything(desk, first)}")
    assert calls and not sent(calls)
    assert "private session" in session.read("outcome")


@pytest.mark.parametrize(
    "option",
    [
        "private: maybe",
        "private: [true, false]",
        "private: true\nprivate: false",
        "privat: true",
        "private: true\nhunch: [unclosed",
        "web: never",
        "provider: ollama",
        "provder: local",
        "council: never",
        "follows: '[[Gone]]'",
    ],
)
def test_a_privacy_option_that_cannot_be_read_starts_nothing(desk, on_show, option):
    desk.write("Request", f"---\ntype: council-request\n{option}\n---\n{SECRET}\n\n- [x] {SEND}\n")
    assert desk.run() is None
    assert "[[Request" in desk.daemon_note
    assert not desk.calls() and not on_show()


@pytest.mark.parametrize("option", ["Private: Yes", "private:\n  - true", "PRIVATE: 'on'"])
def test_private_counts_however_it_is_typed(desk, on_show, option):
    text = f"\ufeff---\ntype: council-request\n{option}\n---\n{SECRET}\n\n- [x] {SEND}\n"
    desk.write("Request", text.replace("\n", "\r\n"))
    assert desk.run().state == "waiting"
    assert not on_show()


# hunch


def test_no_model_sees_a_hunch_in_its_session_or_any_later_one(desk, on_show):
    desk.write("Other", "CANARY_other")
    first = desk.decide(hunch="CANARY_hunch, as in [[Other]]", **ALONE)
    first.order("Promote", "Ask again")
    desk.run()
    review(desk, first, "Reconvene")
    assert len(desk.sessions) == 3
    for waiting in desk.sessions[1:]:
        waiting.send_quick()
    asked_next(desk, f"{FOLLOW_UP} {links_to_everything(desk, first)}")
    asked_next(desk, "And the calendar?", name="Last", follows=f"[[{first.id}/outcome]]")

    assert {session.state for session in desk.sessions} == {"done"}
    assert "hunch" in canaries(first.read("outcome")) & canaries(first.read("review"))
    assert sent(desk.calls()) == {"review"}
    assert not any("hunch" in found for found in on_show().values())


# The web


def test_web_false_stops_every_search_including_those_for_gaps(desk, script):
    script.on("turn", research_gaps=["Port 25 blocking"])
    assert desk.decide(web=False, **ALONE | {"depth": "deep"}).state == "done"
    assert not any(call.tools for call in desk.calls())


def test_a_call_with_web_tools_gets_one_topic_and_nothing_of_the_users(desk, script):
    desk.write("Mail setup", "CANARY_note")
    save(desk.council / "members/holt/on-the-user.md", "CANARY_memory")
    script.on("brief", good_answer="CANARY_brief")
    script.on("turn", round=2, concession="CANARY_turn", research_gaps=["Does CANARY_gap block port 25?"])
    script.on("merge", gaps=["Port 25 blocking"])
    desk.ask(f"{SECRET} [[Mail setup]]", **ALONE | {"depth": "deep"})
    session = desk.run()
    type_under(session.gate, "How soon", "CANARY_answer")
    session.add_fact("CANARY_fact")
    session.send()
    desk.run()

    searches = [call for call in desk.calls() if call.tools]
    assert sorted(call.own for call in searches) == sorted(f"Topic: {t}" for t in (*THREADS, "Port 25 blocking"))
    assert not sent(searches)
    assert sent(desk.calls()) == {"question", "note", "memory", "brief", "turn", "gap", "answer", "fact"}


def test_only_the_threads_as_the_user_left_them_are_searched(desk, script):
    script.on("interview", threads=["Layoffs at CANARY_unticked", "Outages at CANARY_edited", "Mail prices"])
    desk.ask(**ALONE)
    session = desk.run()
    untick(session.gate, "Layoffs")
    save(session.gate, session.gate.read_text().replace("CANARY_edited", "large hosts"))
    type_under(session.gate, "searched for", "Spam filters")
    session.send()
    run_until(desk, "turn")
    topics = {call.own.removeprefix("Topic: ") for call in desk.calls("research")}
    assert topics == {"Outages at large hosts", "Mail prices", "Spam filters"}


def test_an_unticked_thread_does_not_come_back_as_a_topic_or_a_gap(desk, script):
    declined = "Layoffs at CANARY_unticked"
    script.on("interview", threads=[declined, "Mail prices"])
    script.on("topics", topics=["Mail prices", declined])
    script.on("turn", round=2, research_gaps=[declined, "Port 25 blocking"])
    desk.ask(**ALONE | {"depth": "deep"})
    session = desk.run()
    untick(session.gate, "Layoffs")
    session.send()
    desk.run()
    assert [call.own for call in desk.calls("research")] == ["Topic: Mail prices", "Topic: Port 25 blocking"]


def test_unticking_every_thread_stops_every_search(desk, script):
    script.on("turn", research_gaps=["Port 25 blocking"])
    desk.ask(**ALONE | {"depth": "deep"})
    session = desk.run()
    untick(session.gate, *THREADS)
    session.send()
    desk.run()
    assert session.state == "done"
    assert not any(call.tools for call in desk.calls())


# provider: local


@pytest.fixture
def local(desk, script, server, played_once):
    """A session that only the settings made local. They have since gone back to Claude."""

    def opening():
        models_echo(script, "CANARY_reply")
        desk.settings["provider"] = "local"
        return [desk.decide(SECRET, **ALONE)]

    [session] = played_once(opening)
    desk.settings["provider"] = "claude"
    return session


@pytest.mark.parametrize("chosen_in", ["the request", "the settings"])
def test_nothing_of_a_local_session_reaches_claude(desk, script, server, chosen_in):
    models_echo(script, "CANARY_reply")
    desk.write("Health", "CANARY_note")
    options = {"provider": "local"} if chosen_in == "the request" else {}
    desk.settings["provider"] = "claude" if options else "local"
    first = desk.decide(f"{QUESTION} CANARY_detail [[Health]]", **ALONE | options)
    first.order("Promote")
    review(desk, first)
    desk.settings["provider"] = "claude"

    session, calls = asked_next(desk, f"{FOLLOW_UP} {links_to_everything(desk, first)}")
    assert calls and not sent(calls)
    assert "local session" in session.read("outcome")

    server.calls.clear()
    asked_next(desk, "Is another email host cheaper?", name="Local", provider="local", interrupt="needed")
    assert "reply" in sent(server.calls)


def test_a_request_that_the_settings_would_make_local_is_not_read_by_claude(desk, server):
    desk.settings["provider"] = "local"
    desk.ask(SECRET, name="Draft", box=" ")
    _, calls = asked_next(desk, f"{FOLLOW_UP} [[Draft]]", provider="claude")
    assert calls and not sent(calls)


def test_deleting_a_local_session_does_not_open_its_request_or_its_memory(desk, local):
    shutil.rmtree(local.path)
    _, calls = asked_next(desk, f"{FOLLOW_UP} [[Request]]")
    assert calls and not sent(calls)


def test_a_local_memory_whose_mark_was_edited_away_stays_local(desk, script, server):
    models_echo(script, "CANARY_reply")
    desk.decide(SECRET, provider="local", **ALONE)
    for note in desk.council.glob("members/*/*.md"):
        note.write_text(note.read_text().replace(" (local)", ""))
    _, calls = asked_next(desk, FOLLOW_UP)
    assert calls and not sent(calls)


def test_a_local_session_stays_local_when_it_is_asked_again_followed_or_reconvened(desk, local):
    local.order("Ask again")
    review(desk, local, "Reconvene")
    asked_next(desk, FOLLOW_UP, follows="[[Request]]", provider="claude")
    assert len(desk.sessions) == 4
    assert not desk.calls()


def test_the_alerts_of_a_local_session_do_not_carry_its_question(desk, server, alerts):
    desk.ask(SECRET, provider="local", **ALONE)
    desk.run().send()
    desk.run()
    assert len(alerts) == 2
    assert not canaries(" ".join(alerts))


# council: never, and excluded folders


def test_forbidden_notes_are_not_read_from_a_request_an_answer_or_a_fact(desk, tmp_path):
    desk.settings["exclude"] = ["Diary"]
    desk.write("Marked", "---\nCouncil: Never\n---\n# Part\nCANARY_marked")
    desk.write("Unclear", "---\ncouncil: nevr\n---\nCANARY_unclear")
    desk.write("Broken", "---\ncouncil: [never\n---\nCANARY_broken")
    desk.write("diary/2026/Monday", "CANARY_excluded")
    desk.write(".trash/Old", "CANARY_hidden")
    (desk.root / "diary/Scan.png").write_bytes(b"CANARY_image")
    (desk.root / "Shortcut.md").symlink_to(desk.root / "diary/2026/Monday.md")
    (tmp_path / "Outside.md").write_text("CANARY_outside")
    (desk.root / "Door.md").symlink_to(tmp_path / "Outside.md")
    targets = ("Marked", "Marked#Part", "Unclear", "Broken", "Monday", "Scan.png", "Shortcut", "Door", "../Outside")
    links = " ".join(f"![[{target}]]" for target in (*targets, ".trash/Old"))
    desk.ask(f"{QUESTION} {links}", **ALONE)
    session = desk.run()
    type_under(session.gate, "How soon", links)
    session.add_fact(links)
    session.send()
    desk.run()

    assert session.state == "done"
    assert not sent(desk.calls())
    assert not canaries("".join(note.read_text() for note in session.path.rglob("*.md")))
    assert "exclude" in session.read("outcome")


def test_a_request_in_an_excluded_folder_starts_nothing(desk):
    desk.settings["exclude"] = ["Diary"]
    assert desk.decide(SECRET, name="Diary/Request") is None
    assert not desk.calls()


@pytest.mark.parametrize("note", ["request", "outcome"])
def test_marking_a_request_or_an_outcome_never_withdraws_its_session(desk, played_once, note):
    [first] = played_once(lambda: [desk.decide(SECRET, private=True, **ALONE)])
    marked = desk.root / "Request.md" if note == "request" else first / "outcome.md"
    save(marked, marked.read_text().replace("---\n", "---\ncouncil: never\n", 1))
    before = len(desk.calls())
    session, _ = asked_next(desk, f"{FOLLOW_UP} [[{first.id}/brief]]", follows=first.id)
    review(desk, first, "Reconvene")
    assert "council: never" in session.read("outcome")
    assert not sent(desk.calls()[before:])


def test_reconvening_sends_what_a_linked_note_says_now_only_after_send(desk):
    desk.write("Mail setup", "Three domains")
    first = desk.decide(f"{QUESTION} [[Mail setup]]", **OFFLINE)
    desk.write("Mail setup", "CANARY_since")
    second = review(desk, first, "Reconvene")
    assert "since" not in sent(desk.calls())
    second.send("Quick")
    run_until(desk, "turn")
    assert sent(desk.calls("turn")) == {"review", "since"}


@pytest.mark.parametrize("entry", ["Diary/*", "Dairy", "/home/me/vault/Diary"])
def test_an_exclusion_that_matches_nothing_stops_every_link(desk, entry):
    desk.settings["exclude"] = [entry]
    desk.write("Diary/Monday", "CANARY_diary")
    session = desk.decide(f"{QUESTION} [[Monday]]", **ALONE)
    assert not sent(desk.calls())
    assert all("names no folder" in note for note in (desk.daemon_note, session.read("outcome")))


def test_an_unticked_suggestion_reaches_no_model_not_even_its_name(desk):
    desk.write("Setup", "Three domains. #mail")
    desk.write("CANARY_folder/CANARY_name", "Our mailbox is full. CANARY_text")
    desk.write("CANARY_backlink", "See [[Setup]].")
    desk.write("CANARY_tagged", "#mail")
    desk.write("Prices", "Fastmail costs more now. CANARY_ticked")
    desk.write("CANARY_never", "---\ncouncil: never\n---\nFastmail mailbox")
    desk.ask(f"{QUESTION} [[Setup]]", **ALONE)
    with desk.watching():
        first = wait_for(lambda: desk.sessions[0].gates and desk.sessions[0])
    offered = first.gate.read_text()
    assert canaries(offered) == {"folder", "name", "backlink", "tagged"}
    assert all(why in offered for why in ("matches “mailbox”", "links to Setup", "shares the tag mail"))
    assert not sent(desk.calls())

    save(first.gate, offered.replace("- [ ] [[CANARY_tagged", "- [[CANARY_tagged"))  # A slip of the thumb.
    first.send("Prices")
    desk.run()
    assert (first.state, sent(desk.calls("turn"))) == ("done", {"ticked"})
    asked_next(desk, f"{FOLLOW_UP} [[{first.id}/questions-1]]", follows=f"[[{first.id}/outcome]]")
    assert sent(desk.calls()) == {"ticked"}


def test_nothing_is_suggested_when_the_setting_is_off(desk):
    desk.settings["suggest"] = False
    desk.write("Prices", "Fastmail costs more now.")
    desk.ask(**ALONE)
    assert "Also read?" not in desk.run().gate.read_text()
