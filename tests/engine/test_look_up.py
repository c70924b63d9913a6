"""`Look up:` in the talk: one line goes to the web, and the reply uses what came back."""

import pytest

import council_daemon
from council_daemon.host.ownership import serving_host
from tests.canaries import sent
from tests.desk import tick, wait_for
from tests.fake_api import HttpError
from tests.trials import ALONE, changes_nothing, money_adds_up, run_until

LINE = "Fastmail price for a family"


@pytest.fixture
def session(desk):
    desk.write("CANARY_name", "CANARY_note")
    return desk.decide("Should I move my mail, CANARY_question?", depth="instant")


def test_one_web_call_gets_the_line_alone_and_the_reply_cites_it(desk, script, session):
    answer = "It is $11. [[fastmail-price-for-a-family]] See https://invented.example/page"
    script.on("reply", answer=answer)
    session.say(
        f"**look up:** {LINE} [[CANARY_name]] #home 📅 2027-01-02 %%CANARY_aside%%\n  We are five, CANARY_below."
    )
    desk.run()

    _, search, reply = desk.calls()
    assert search.tools and search.own.strip() == f"Topic: {LINE}" and sent([search]) == set()
    assert not reply.tools and sent([reply]) == {"question", "name", "note", "below"}
    assert f"What the pages say about {LINE}." in reply.text
    replies, pages = session.read("replies"), session.record("lookup-1")["data"]["evidence"]
    assert "record#research/fastmail-price-for-a-family" in replies and session.sections("research/")
    assert [page["url"] in replies for page in pages if page["cited"]][:1] == [True]
    assert replies.count("(unverified)") == 1
    assert money_adds_up(desk) and changes_nothing(desk)


def test_a_failed_search_buys_no_reply_and_can_be_sent_again(desk, script, session):
    script.on("research", times=1, reply=HttpError(400, "invalid_request_error"))
    session.say(f"Nachschlagen: {LINE}")
    desk.run()
    assert "could not be looked up" in session.read("replies") and not desk.calls("reply")
    for mark in " x":
        tick(session.talk, LINE, mark=mark)
        desk.run()
    assert len(desk.calls("reply")) == 1


@pytest.mark.parametrize(
    ("options", "message", "said"),
    [
        ({"web": False}, f"Look up: {LINE}", "has no web"),
        ({"private": True}, f"Look up: {LINE}", "has no web"),
        ({}, "Look up: [[Lease]]", "what to look up"),
        ({}, "Look up:\n  - My salary", "what to look up"),
        ({}, "Look up: reviews of [[Maria]] as a landlord", "not sent to the web"),
        ({}, "Look up", "what to look up"),
    ],
)
def test_what_may_not_be_looked_up_gets_a_line_and_no_call(desk, options, message, said):
    session = desk.decide(depth="instant", **options)
    session.say(message)
    desk.run()
    assert said in session.read("replies") and len(desk.calls()) == 1


def test_the_talk_offers_the_word_in_the_language_of_the_session(desk):
    assert "`Nachschlagen:`" in desk.decide(depth="instant", language="de").read("replies")


def test_the_api_gives_the_sources_and_a_reconsider_keeps_the_research(desk):
    session = desk.decide(**ALONE | {"web": True})
    with desk.watching():
        wait_for(lambda: serving_host(desk.vault))
        [reply] = council_daemon.say(desk.root, f"Look up: {LINE}", wait=True).replies
    assert reply.sources
    searches = len(desk.calls("research"))
    session.say("Reconsider: it is dearer.")
    run_until(desk, "turn")
    assert f"What the pages say about {LINE}." in desk.calls("turn")[-1].text
    assert len(desk.calls("research")) == searches
