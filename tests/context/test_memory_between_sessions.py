"""What members carry from one session to the next."""

import re

import pytest

from tests.canaries import OFFLINE, SMALL, asked_next, canaries, sent
from tests.council import member_of

RELATED = "Which email provider is cheapest?"
WEDDING = "Should I go to my sister's wedding?"


def remembered(call):
    found = re.search(r"<memory>(.*)</memory>", call.text, re.DOTALL)
    return found[1] if found else ""


def note(desk, member, name="journal"):
    return desk.council / "members" / member / f"{name}.md"


@pytest.fixture
def first(desk, script, played_once):
    """A session on email, of which Holt and Vaasa remember different things."""
    holt = {"lesson": "CANARY_lesson", "on_the_user": ["CANARY_fact"], "revisit": ["CANARY_revisit"]}

    def opening():
        script.on("memory", member="holt", times=1, **holt)
        script.on("memory", member="vaasa", times=1, lesson="CANARY_vaasa")
        return [desk.decide(**SMALL)]

    return played_once(opening)[0]


def test_a_memory_reaches_its_member_and_nobody_else(desk, first):
    _, calls = asked_next(desk, RELATED, **SMALL)
    own = {"holt": {"lesson", "fact", "revisit"}, "vaasa": {"vaasa"}, None: set()}
    assert {member_of(call) for call in calls} == own.keys()
    for call in calls:
        assert sent([call]) == own[member_of(call)]
        assert not canaries(call.shared)


def test_a_link_to_a_memory_note_does_not_show_it_to_the_others(desk, first):
    _, calls = asked_next(desk, f"{RELATED} [[holt/journal]] [[holt/on-the-user]]", cast=["vale"])
    assert calls and not sent(calls)


def test_the_email_question_does_not_colour_the_wedding(desk, first):
    _, calls = asked_next(desk, WEDDING, **SMALL)
    assert sent(calls) == {"fact"}
    assert not re.search("mail|self-host", "".join(map(remembered, calls)), re.IGNORECASE)


def test_a_thousand_entries_cost_a_bounded_prompt_that_still_holds_the_one_that_matters(desk):
    earlier = desk.decide(WEDDING, name="Earlier", depth="instant")  # Only a session that is there is recalled.

    def entry(question, lesson):
        heading = f"## 2025-01-01 — [[Council/sessions/{earlier.id}/outcome|{question}]]"
        return f"\n{heading}\n- **Lesson:** {lesson} {'Weigh the cost of leaving. ' * 8}\n"

    entries = [entry(f"Is email newsletter {number} worth it?", "Skim it.") for number in range(999)]
    oldest = entry("Is Fastmail better than self-hosted email?", "CANARY_oldest")
    note(desk, "holt").write_text(desk.memory("holt") + "".join(entries) + oldest)
    desk.decide(**OFFLINE)

    for call in desk.calls(member="holt"):
        assert 1000 < len(remembered(call).encode()) < 12_500
        assert sent([call]) == {"oldest"}
    assert desk.memory("holt").count("\n## ") == 1001


def test_edits_and_deletions_count_in_a_session_that_has_already_begun(desk, first):
    desk.ask(RELATED, name="Next", **SMALL)
    session = desk.run()
    note(desk, "holt").write_text(desk.memory("holt").replace("CANARY_lesson", "CANARY_edited"))
    note(desk, "holt", "on-the-user").unlink()
    note(desk, "holt", "revisit").write_text(desk.memory("holt", "revisit").replace("- CANARY", "- [x] CANARY"))
    note(desk, "vaasa").write_text(desk.memory("vaasa").partition("\n## ")[0])

    before = len(desk.calls())
    session.send()
    desk.run()
    assert sent(desk.calls()[before:]) == {"edited"}
    assert first.id not in desk.memory("vaasa")


def test_a_memory_note_marked_never_is_left_out_and_the_outcome_says_so(desk, first):
    note(desk, "holt").write_text(desk.memory("holt").replace("---\n", "---\ncouncil: never\n", 1))
    session, calls = asked_next(desk, RELATED, **SMALL)
    assert sent(calls) == {"fact", "revisit", "vaasa"}
    assert "holt/journal.md" in session.read("outcome")
