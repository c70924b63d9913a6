"""What the notes say and link to, and how they are styled."""

import re
from pathlib import Path

from council_daemon import reports
from tests.canaries import OFFLINE
from tests.desk import QUESTION

PROJECT = Path(__file__).parents[2]
SHIPPED = [*Path(reports.__path__[0]).glob("layouts/*.md"), *PROJECT.glob("vault-template/*.md")]
INSIDE_WORDS = (
    r"(?i)\b(phase.?\d|of revision|convergence|interlude|steelman|checkpoint|clarif\w*|threads?|slug|gates?)\b"
)


def test_no_note_of_a_session_uses_inside_words(desk, script):
    script.on("turn", member="holt", round=1, questions_for_user=["Do you travel?"], research_gaps=["Relay prices"])
    desk.ask(cast=["holt", "vaasa"], depth="standard", interrupt="always")
    session = desk.run()
    for _ in range(2):
        session.send()
        desk.run()
    assert (session.state, session.gate_kinds) == ("done", ["interview", "interlude"])
    for path in [*session.path.rglob("*.md"), *desk.council.glob("*.md")]:
        body = path.read_text(encoding="utf-8").split("---\n", 2)[2].partition("For the daemon")[0]
        assert not re.findall(INSIDE_WORDS, re.sub(r"\[\[[^|\]]*", "", body)), path


def test_the_notes_that_the_user_acts_on_link_to_their_own_note_and_transcripts_to_its_copy(desk, script):
    desk.write("Home/Mail setup", "Postfix, on a rented server.")
    script.on("synthesis", why="You run Postfix. [[Mail setup]]")
    script.on("reply", answer="Postfix. [[Mail setup]]")
    session = desk.decide(f"{QUESTION} [[Mail setup]]", **OFFLINE)
    session.say("What do I run?")
    session.order("Promote")
    desk.run()
    linking = {path.stem for path in desk.council.rglob("*.md") if "[[Home/Mail setup|" in path.read_text("utf-8")}
    assert linking == {"outcome", f"decision-{session.id}", "replies", "record"}
    assert "You run Postfix. [[Home/Mail setup|Mail setup]]" in session.read("outcome")
    assert "/record#sources/1-mail-setup|as it was read]]" in session.read("outcome")
    assert "/record#sources/1-mail-setup|Mail setup]]" in session.read("initial-answers")


def test_the_outcome_lists_what_was_assumed_with_or_without_an_interview(desk, script):
    script.on("brief", assumptions=["You own a domain."])
    desk.ask(**OFFLINE)
    desk.run().send()
    assert "\n> - The mailbox is for one person.\n" in desk.run().read("outcome")
    assert "\n> - You own a domain.\n" in desk.decide("Should I move?", name="Hands-off", **OFFLINE).read("outcome")


def test_the_snippet_styles_every_kind_of_callout():
    text = "".join(path.read_text(encoding="utf-8") for path in SHIPPED)
    used = set(re.findall(r'(?:\[!|\[!\{\{ "|parts\.(?:callout|folded)\(")(\w+)', text))
    css = (PROJECT / "obsidian-snippets/council.css").read_text(encoding="utf-8")
    assert used == set(re.findall(r'data-callout="(\w+)"', css))
