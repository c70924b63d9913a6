"""What is offered beside the question's own links, what a tick sends, and what the outcome names."""

import pytest

from council_daemon.protocol.opening import also_read
from tests.canaries import ALONE, OFFLINE, canaries, sent
from tests.context.test_links_in_a_session import line_on
from tests.desk import QUESTION, SEND, save, type_under, untick, wait_for
from tests.trials import changes_nothing

PAGE = "https://flats.example/CANARY_page_(2)?a=1&b_c=2"


def test_embeds_and_the_requests_other_links_come_ticked_and_go_only_at_send(desk):
    for name in ("profile", "offer", "flat", "below", "hunch", "deeper"):
        desk.write(name, f"CANARY_{name}" + " ![[deeper]]" * (name == "profile"))
    desk.write("CANARY_name", "CANARY_unticked")
    desk.write("Hub", "![[profile]] [[hunch]]")
    links = {"related": ["[[offer]]", "[[CANARY_name]]"], "options": ["[[flat]]", "Stay"], "hunch": "[[hunch]]"}
    desk.ask(f"{QUESTION} [[Hub]]\n\n- [x] {SEND}\n\nSee [[below]]", box=None, **OFFLINE, **links)

    with desk.watching():
        session = wait_for(lambda: desk.sessions[0].gates and desk.sessions[0])
        interview = session.gate.read_text()
        assert "Also read?" in interview and "hunch" not in interview
        assert line_on("profile", interview) == "> - [x] [[profile|profile]] · embedded in Hub"
        assert line_on("offer", interview) == "> - [x] [[offer|offer]] · in the property related"
        assert not sent(desk.calls())
        untick(session.gate, "CANARY_name")
        session.send()
        wait_for(lambda: session.state == "done")

    assert sent(desk.calls("turn")) == sent(desk.calls()) == {"profile", "offer", "flat", "below"}
    assert "not ticked" in line_on("CANARY", session.read("outcome"))
    assert "Not read: **deeper** (embedded in profile)" in session.read("outcome")
    assert changes_nothing(desk)


def test_hands_off_nothing_is_added_and_the_outcome_names_what_was_left(desk, script):
    desk.write("Hub", "![[Profile]] ![[Flats.base]] ![[Diary]] ![[Gone]]")
    desk.write("Profile", "CANARY_profile")
    desk.write("Offer", "CANARY_offer")
    desk.write("Diary", "---\ncouncil: never\n---\nCANARY_diary")
    (desk.root / "Flats.base").write_text("filters: CANARY_base")
    script.on("interview", threads=[f"What {PAGE} says", "Mail prices"])
    script.on("topics", topics=["flats.example/CANARY_page_(2)?a=1&b_c=2", "Mail prices"])
    outcome = desk.decide(f"{QUESTION} [[Hub]] {PAGE}.", related="[[Offer]]", **ALONE).read("outcome")

    assert sent(desk.calls()) == {"page"}
    assert [call.own for call in desk.calls("research")] == ["Topic: Mail prices"]
    causes = {"Profile": "hands-off", "Offer": "hands-off", "Flats.base": "Base", "Diary": "never", "Gone": "No file"}
    assert all(cause in line_on(name, outcome) for name, cause in (causes | {"flats.example": "ticked"}).items())


def test_a_pasted_address_is_fetched_alone_if_it_is_ticked_or_typed_as_a_thread(desk, script):
    script.on("interview", threads=[])
    desk.ask(f"CANARY_question: {QUESTION} [This one]({PAGE}) or www.other.example/CANARY_other?", **ALONE)
    session = desk.run()
    assert line_on("other.example", session.gate.read_text().partition("searched for")[2]).startswith("> - [ ] Fetch")
    type_under(session.gate, "searched for", "https://typed.example/a")
    type_under(session.gate, "How soon", "As https://answer.example/b says")
    session.send("flats.example")
    desk.run()

    searches = [call for call in desk.calls() if call.tools]
    assert {call.own for call in searches} == {f"Topic: {PAGE}", "Topic: https://typed.example/a"}
    assert sent(searches) == {"page"}
    left = line_on("Not read", session.read("outcome"))
    assert "other.example" in left and "answer.example" in left and "flats" not in left


def test_an_interview_with_nothing_to_offer_has_no_such_item_and_a_long_list_is_cut(desk):
    desk.ask(f"{QUESTION}\n\n- [x] {SEND}\n\n![[Council/council-chamber.base#This request]]", box=None, **OFFLINE)
    interview = desk.run().gate.read_text()
    assert "Also read?" not in interview and "council reads" not in interview

    days = [desk.write(f"Day {number}", "text").stem for number in range(also_read.MAX_LINKED + 3)]
    desk.write("Month", " ".join(f"![[{day}]]" for day in days))
    desk.ask("Was it a good [[Month]] or not? https://a.example/b", name="Next", **OFFLINE)
    interview = desk.run().gate.read_text()
    assert interview.count("· embedded in Month") == also_read.MAX_LINKED
    assert "Day 12, Day 13, Day 14" in line_on("could not offer", interview)
    assert "a.example" in line_on("no web", interview)


@pytest.mark.parametrize("change", ["box deleted", "marked never"])
def test_an_offered_note_is_withdrawn_by_any_sign_before_send(desk, change):
    desk.write("Work/Plan", "CANARY_work")
    desk.write("Home/Plan", "CANARY_home")
    desk.ask(related=["[[Work/Plan]]", "[[Home/Plan]]"], **OFFLINE)
    session = desk.run()
    if change == "box deleted":
        save(session.gate, session.gate.read_text().replace("- [x] [[Work/Plan", "- [[Work/Plan"))
    else:
        desk.write("Work/Plan", "---\ncouncil: never\n---\nCANARY_work")
    session.send()
    desk.run()
    assert sent(desk.calls()) == {"home"}


def test_sources_are_read_again_at_send(desk):
    desk.write("Empty", "")
    for name in ("Edited", "Banned", "Renamed"):
        desk.write(name, f"CANARY_{name.lower()}")
    desk.ask(f"{QUESTION} [[Empty]] [[Edited]] [[Banned]] [[Renamed]]", **OFFLINE)
    session = desk.run()
    desk.write("Empty", "CANARY_pasted")
    desk.write("Edited", "CANARY_new")
    desk.write("Banned", "---\ncouncil: never\n---\nCANARY_banned")
    (desk.root / "Renamed.md").rename(desk.root / "Other.md")
    before = len(desk.calls())
    session.send()
    desk.run()

    assert sent(desk.calls()[before:]) == {"pasted", "new", "renamed"}
    read = session.read("outcome")
    assert "is empty" not in read and "never" in line_on("Banned", read) and "earlier text" in line_on("Renamed", read)
    copy = line_on("Edited", read).partition("record#")[2].partition("|")[0]
    assert canaries(session.sections("sources/")[copy]) == {"new"}
