"""What links bring to a session, seen from the API's side and from the notes."""

import base64
import re

import pytest

from tests.canaries import ALONE, OFFLINE, SMALL, asked_next, canaries, sent
from tests.context.test_sources import pdf, png
from tests.desk import QUESTION, save, type_under
from tests.trials import run_until

FOLLOW_UP = "Which Fastmail plan is right?"


def attached(call):
    return [base64.b64decode(block["source"]["data"]) for block in call.blocks if block["type"] != "text"]


def change_at_the_brief(script, change):
    def reply(call, usual):
        change()
        return usual

    script.on("brief", reply=reply)


def line_on(name, text):
    return next(line for line in text.splitlines() if line.lstrip("> ").startswith("- ") and name in line)


def test_links_in_the_request_reach_the_moderator_and_every_member_one_hop_deep(desk):
    desk.write("Home/Mail setup", "CANARY_whole, see [[Further]] and ![[Further]]")
    desk.write("Further", "CANARY_further")
    desk.write("Costs", "# Rent\nCANARY_rent\n# Mail\nCANARY_heading")
    desk.write("Log", "CANARY_before\n\nCANARY_block ^outage")
    desk.write("Café plan", "CANARY_markdown")
    desk.write("Unlinked", "CANARY_unlinked")
    desk.decide(f"{QUESTION} [[mail SETUP|x]] ![[Costs#Mail]] [[Log#^outage]] [y](Caf%C3%A9%20plan.md)", **SMALL)

    readers = [*desk.calls("interview"), *desk.calls("brief"), *desk.calls("turn")]
    assert [sent([call]) for call in readers] == 4 * [{"whole", "heading", "block", "markdown"}]
    assert sent(desk.calls()) == sent(readers)


def test_links_in_an_answer_and_in_a_ticked_fact_join_the_session(desk):
    for name in ("answer", "fact", "unticked"):
        desk.write(name, f"CANARY_{name}")
    desk.ask(web=False, **SMALL)
    session = desk.run()
    type_under(session.gate, "How soon", "See [[answer]]")
    session.add_fact("Also [[fact]]")
    session.steer.write_text(session.read("steer") + "- [ ] Perhaps [[unticked]]\n")
    desk.run()
    assert not sent(desk.calls())

    session.send()
    run_until(desk, "turn", 2)
    assert [sent([call]) for call in desk.calls("turn")] == 2 * [{"answer", "fact"}]
    assert canaries("".join(session.sections("sources/").values())) == {"answer", "fact"}


def test_pdfs_and_images_go_as_files_and_are_not_copied(desk):
    files = {"Offer.pdf": pdf("Five dollars"), "Rack.png": png()}
    for name, content in files.items():
        (desk.root / name).write_bytes(content)
    session = desk.decide(f"{QUESTION} [[Offer.pdf]] ![[Rack.png]]", **SMALL)

    assert [attached(call) for call in (*desk.calls("interview"), *desk.calls("turn"))] == 3 * [[*files.values()]]
    assert not any(map(attached, desk.calls("research")))
    assert not session.sections("sources/")
    assert all(f"[[{name}" in session.read("outcome") for name in files)


def test_the_interview_lists_each_source_with_its_size(desk):
    desk.write("Short", "x" * 120)
    desk.write("Long", "x" * 25_000)
    desk.ask(f"{QUESTION} [[Short]] [[Long]]", **SMALL)
    interview = desk.run().gate.read_text()
    assert "120 bytes" in line_on("Short", interview)
    assert re.search(r"\b25(\.0)? kB", line_on("Long", interview))


def test_editing_a_note_or_its_copy_after_send_does_not_change_a_running_session(desk, script):
    desk.write("Mail setup", "CANARY_original")
    desk.ask(f"{QUESTION} [[Mail setup]]", **ALONE)
    session = desk.run()
    (copy,) = session.sections("sources/").values()
    assert canaries(copy) == {"original"}

    def edit():
        desk.write("Mail setup", "CANARY_edited")
        session.add_fact("As [[Mail setup]] says")

    change_at_the_brief(script, edit)
    save(session / "record.md", "CANARY_copy")
    session.send()
    desk.run()
    assert sent(desk.calls("turn")) == sent(desk.calls()) == {"original"}


def test_an_attachment_that_changed_after_send_is_not_sent_and_the_outcome_says_so(desk, script):
    (desk.root / "Offer.pdf").write_bytes(pdf("Five dollars"))
    change_at_the_brief(script, lambda: (desk.root / "Offer.pdf").write_bytes(pdf("Nine dollars")))
    desk.ask(f"{QUESTION} [[Offer.pdf]]", web=False, **SMALL)
    session = desk.run()
    session.send()
    desk.run()
    assert [attached(call) for call in desk.calls("turn")] == [[], []]
    assert "Offer.pdf has changed" in session.read("outcome")


@pytest.mark.parametrize("place", ["Filed/Offer.pdf", "Offer from Acme.pdf"])
def test_an_attachment_that_is_moved_or_renamed_after_send_is_still_sent(desk, place):
    file = desk.root / "Offer.pdf"
    file.write_bytes(content := pdf("Five dollars"))
    desk.ask(f"{QUESTION} [[Offer.pdf]]", **OFFLINE)
    session = desk.run()
    session.send()
    desk.run()
    (desk.root / "Filed").mkdir()
    file.rename(desk.root / place)
    session.say("Why?")
    desk.run()
    assert attached(desk.calls("reply")[0]) == [content]


def test_each_source_that_cannot_be_read_is_named_in_the_interview_and_the_outcome(desk):
    (desk.root / "Locked.pdf").write_bytes(pdf("CANARY_locked", password="secret"))
    (desk.root / "Sums.xlsx").write_bytes(b"PK\x03\x04CANARY_sheet")
    desk.write("Huge", "CANARY_huge " * 30_000)
    causes = {"Absent": "No file", "Locked.pdf": "password", "Sums.xlsx": "damaged", "Huge": "300 KB"}
    desk.ask(f"{QUESTION}\n\n{' '.join(f'[[{name}]]' for name in causes)}", **ALONE)
    session = desk.run()
    session.send()
    desk.run()

    for note in (session.read("questions-1"), session.read("outcome")):
        for name, cause in causes.items():
            assert cause in line_on(name, note)
    assert not sent(desk.calls())
    assert not any(map(attached, desk.calls()))


def test_a_request_without_a_box_shares_no_link_until_send(desk):
    desk.write("Kept", "CANARY_kept")
    desk.write("Withdrawn", "CANARY_withdrawn")
    (desk.root / "Rack.png").write_bytes(png())
    session = desk.decide(f"{QUESTION} [[Kept]] [[Withdrawn]] ![[Rack.png]]", box=None, **ALONE)

    (call,) = desk.calls()
    assert not sent([call]) and not attached(call)
    assert not canaries("".join(note.read_text() for note in session.path.rglob("*.md")))
    assert "11 bytes" in line_on("Kept", session.gate.read_text())

    desk.write("Withdrawn", "---\ncouncil: never\n---\nCANARY_withdrawn")
    session.send()
    desk.run()
    assert sent(desk.calls()) == sent(desk.calls("turn")) == {"kept"}
    assert attached(desk.calls("turn")[0]) == [png()]
    assert "council: never" in line_on("Withdrawn", session.read("outcome"))


def test_a_citation_becomes_a_link_to_what_was_read_and_an_invented_one_does_not(desk, script):
    desk.write("Mail setup", "Three domains")
    desk.write("Diary", "Not linked")
    script.on("turn", answer="Move. [[mail setup]] [[outages-at-paid-hosts]] [[Diary]]")
    session = desk.decide(f"{QUESTION} [[Mail setup]]", **ALONE)

    answer = next(line for line in session.read("outcome").splitlines() if line.startswith("> Move."))
    research = "research/outages-at-paid-hosts"
    assert re.findall(r"\[\[([^|\]]+)", answer) == ["Mail setup", f"Council/sessions/{session.id}/record#{research}"]
    assert research in session.sections("research/")


@pytest.fixture
def promoted(desk, script, played_once):
    """A session without the web, and its decision note."""

    def opening():
        script.on("synthesis", times=1, why="CANARY_why")
        desk.decide(**OFFLINE).order("Promote")
        return [desk.run()]

    return played_once(opening)[0]


def test_a_follow_up_reads_the_earlier_outcome_once_and_inherits_no_web(desk, promoted):
    second, calls = asked_next(desk, f"{FOLLOW_UP} [[{promoted.id}/votes]]", follows="[[Request]]", **SMALL)
    assert second.state == "done"
    assert [call.text.count("CANARY_why") for call in calls if call.task in ("interview", "turn")] == [1, 1, 1]
    assert not desk.calls("research")


@pytest.mark.parametrize(
    "follows",
    [
        "[[Council/sessions/{id}/outcome]]",
        "[[{id}/status|the mail question]]",
        "[mail](Council/sessions/{id}/outcome.md)",
        "[[outcome]]",
        "[[decision-{id}]]",
        "[[Request]]",
        "{id}",
    ],
)
def test_follows_may_name_a_session_in_many_ways(desk, promoted, follows):
    desk.ask(f"{FOLLOW_UP} [[{promoted.id}/votes]]", name="Next", follows=follows.format(id=promoted.id), **SMALL)
    request = desk.run().record("request")["data"]
    assert (request["follows"], request["web"]) == (promoted.id, False)
    assert desk.calls("interview")[1].text.count("CANARY_why") == 1


@pytest.mark.parametrize("follows", ["[[Shopping]]", "last week's", "[[Request]] [[2026-01-01_other/outcome]]"])
def test_a_follows_that_means_no_one_session_starts_nothing(desk, promoted, follows):
    desk.write("Shopping", "Milk")
    _, calls = asked_next(desk, FOLLOW_UP, follows=follows)
    assert not calls
    assert "follows" in line_on("Next", desk.daemon_note)
