"""Whole decisions in other languages, read as their user reads them."""

import datetime as dt
import json
import re
import string
from dataclasses import dataclass

import pytest

from council_daemon.language import speaking, typed
from council_daemon.vault.session.session_folders import original_id
from tests.canaries import OFFLINE, mark
from tests.council import SELF_HOST, Script
from tests.desk import save, tick
from tests.language import catalogues

GREEK = str.maketrans(string.ascii_letters, "αβψδεφγηιξκλμνοπϙρστθωϝχυζ" * 2)
TASKS = [name.replace("_", "-") for name in vars(Script) if not name.startswith("_") and name != "on"]
NOT_SHOWN = re.compile(
    r"(?s:\A---\n.*?\n---\n|```json.*?```|````markdown.*?````|<style.*?</style>)|^#+ [a-z]+[-\d]*/.*"
    r"|\[\[[^|\]]*(\||\]\])|`[^`\n]*`|\[!\w+\]|\[x\]|\^[\w-]+|https?://[^\s)]+|<[^>]+>|&#?\w+;|@[\w-]+|claude-[\w-]+",
    re.MULTILINE,
)
"""Properties, records, code, the targets of links and the headings that they lead to, ids, and models' names."""


@dataclass
class User:
    language: str
    question: str
    fact: str
    message: str
    wait: str
    review_on: str
    money: str


GERMAN = User(
    "de",
    "Soll ich meinen Posteingang selbst betreiben oder dafür bezahlen?",
    "Ich habe wenig Zeit.",
    "Wie lange dauert der Umzug?",
    "in zwei Wochen",
    "25. März 2027",
    r"\d,\d\d\s\\?\$",
)
JAPANESE = User(
    "ja",
    "メールは自分で運用すべきでしょうか、それとも有料サービスを使うべきでしょうか？",
    "時間があまりありません。",
    "移行にはどれくらいかかりますか？",
    "2週間後",
    "2027年3月25日",
    r"\$\d\.\d\d",
)


def in_greek_letters(said, field=""):
    """A model's words in letters that no translation has, so that any English that is left is the daemon's."""
    if isinstance(said, dict):
        return {name: in_greek_letters(value, name) for name, value in said.items()}
    if isinstance(said, list):
        return [in_greek_letters(each, field) for each in said]
    if not isinstance(said, str) or field == "formula" or (re.fullmatch(r"[a-z\d_-]*", said) and field != "unit"):
        return said
    return re.sub(r"(\[\[.*?\]\]|<.*?>)|\w+", lambda found: found[1] or found[0].translate(GREEK), said)


def word(name, language):
    with speaking(language):
        return typed.shown(name)


def answer(session, language, *, first_box_of=(), typed_under=None):
    """Tick the first box of some questions, type under one, and send. Questions are known by their numbers."""
    for number in first_box_of:
        tick(session.gate, "", under=f"## {number}. ")
    if typed_under:
        text, line = session.gate.read_text(encoding="utf-8"), f"{word('In your own words', language)}:"
        at = text.index(line, text.index(f"## {typed_under[0]}. ")) + len(line)
        save(session.gate, f"{text[:at]} {typed_under[1]}{text[at:]}")
    tick(session.gate, word("Send to the council", language))


def words_in(text):
    return set(re.findall(r"[a-zäöüß]{2,}", text.lower()))


@pytest.mark.parametrize("user", [GERMAN, JAPANESE], ids=lambda user: user.language)
def test_a_whole_decision_shows_no_english_but_names_and_properties(desk, script, user):
    language, shown = user.language, {}

    def run():
        session = desk.run()
        decisions = desk.council.glob("decisions/decision-*")
        for path in (*session.path.rglob("*.md"), *session.path.glob("*.html"), *decisions):
            shown[NOT_SHOWN.sub(" ", path.read_text(encoding="utf-8"))] = path.name
        return session

    script.stances = {"holt": SELF_HOST.translate(GREEK)}
    script.on("audit", numbers_matter=True)
    script.on("turn", member="holt", round=1, questions_for_user=["How big is the inbox?"])
    for task in TASKS:
        script.on(task, reply=lambda call, usual: in_greek_letters(usual))
    for persona in desk.council.glob("members/*/persona.md"):  # The user's own files.
        text = persona.read_text(encoding="utf-8")
        save(persona, re.sub(r"(?m)(?<=^lens:).*", lambda found: found[0].translate(GREEK), text))
    desk.write("Σερβερ", "Ποστφιξ.")
    desk.ask(f"{user.question} [[Σερβερ]]", cast=["holt", "vaasa", "koskela"], interrupt="always", hunch="Ναι")

    session = run()
    assert re.search(user.money, session.read("status"))
    session.add_fact(user.fact)
    while session.state == "waiting":
        answer(session, language)
        run()
    assert user.fact in session.read("brief")
    assert user.review_on in session.read("status")
    assert session.outcome["review_on"] == dt.date(2027, 3, 25)

    session.say(user.message, word("Promote", language))
    tick(session / "steps.md", "^step-1", "^share")
    run()
    assert session.status["promoted"]

    desk.today = dt.date(2027, 3, 25)
    run()
    when = re.findall(r"(?m)^## (\d+)\. ", session.gate.read_text(encoding="utf-8"))[-2]
    not_yet = re.findall(r"(?m)^- \[ \] (.*)", session.gate.read_text(encoding="utf-8"))[2]
    tick(session.gate, not_yet)
    answer(session, language, typed_under=(when, user.wait))
    run()
    assert session.status["review_on"] == dt.date(2027, 4, 8)

    desk.today = dt.date(2027, 4, 8)
    run()
    answer(session, language, first_box_of=range(1, 6))
    run()
    assert session.status["reviewed"]
    shown[" ".join(NOT_SHOWN.sub(" ", node.get("text", "")) for node in cards(session))] = "board.canvas"
    shown[NOT_SHOWN.sub(" ", desk.memory("holt").partition("\n## ")[2])] = "journal.md"

    spellings = [each[language] for each in typed.WORDS.values()]
    theirs = words_in(f"{user.question} {user.fact} {user.message} {user.wait} {spellings}")
    theirs |= words_in("Claude, Example page, share.html, monthly_fee, server, upkeep")  # Names.
    theirs |= words_in("März April Dezember")
    for persona in desk.council.glob("members/*/persona.md"):
        theirs |= words_in(re.search(r"(?m)^name:(.*)", persona.read_text(encoding="utf-8"))[1])
    for message in filter(lambda each: each.id, catalogues.read(language)):
        theirs |= words_in(re.sub(r"%\(\w+\)s|\]\(\w+\)|`.*?`|[\w/]+\.md", " ", str(message.string)))
    assert {"outcome.md", "review.md", "worksheet.md", "replies.md", "record.md", "steer.md"} <= set(shown.values())
    assert {name: left for text, name in shown.items() if (left := words_in(text) - theirs)} == {}


def cards(session):
    return json.loads((session / "board.canvas").read_text(encoding="utf-8"))["nodes"]


def test_prompts_stay_english(desk):
    desk.decide(GERMAN.question, cast=["holt", "vaasa"], depth="standard", language="de")
    german = [each.string for each in catalogues.read("de") if each.id and isinstance(each.string, str)]
    prompts = " ".join({call.text for call in desk.api.calls})

    assert [words for words in german if " " in words and words in prompts] == []


@pytest.mark.parametrize("where", ["request", "settings"])
def test_a_change_of_language_in_mid_session_loses_nothing(desk, where):
    request = desk.ask(GERMAN.question, **OFFLINE)
    session = desk.run()
    session.add_fact(GERMAN.fact)
    tick(session.steer, "Pausieren")
    answer(session, "de", first_box_of=[1], typed_under=(2, "Vor allem Ruhe."))
    if where == "request":
        save(request, request.read_text(encoding="utf-8").replace("web:", "language: en\nweb:"))
    else:
        desk.settings["language"] = "en"

    desk.run()
    assert "Paused. Untick Pause" in session.read("status")
    tick(session.steer, "Pausieren", mark=" ")
    desk.settings.pop("language", None)
    desk.run()

    assert len(desk.sessions) == 1
    assert "Decision card" in session.read("outcome")
    assert all(words in session.read("brief") for words in ("This week", "Vor allem Ruhe.", GERMAN.fact))
    assert len(desk.calls("interview")) == 1


def test_a_change_of_language_after_the_verdict_is_answered_and_asking_again_takes_it(desk, decided):
    mark(desk.root / "Request.md", "language: de")
    desk.run()
    assert "Its language was changed after the verdict" in (desk.council / "Daemon.md").read_text(encoding="utf-8")

    decided.say("Ask again")
    assert "An den Rat senden" in desk.run().gate.read_text(encoding="utf-8")
    assert "Its language was changed" not in (desk.council / "Daemon.md").read_text(encoding="utf-8")


def test_a_date_that_could_be_two_days_is_asked_about_in_german(desk):
    session = desk.decide(GERMAN.question, **OFFLINE)
    desk.today = dt.date(2027, 3, 25)
    desk.run()
    when = re.search(r"## (\d+)\. Falls noch nicht", session.gate.read_text(encoding="utf-8"))[1]
    tick(session.gate, "Noch nichts")
    answer(session, "de", typed_under=(when, "05/06/2027"))
    desk.run()
    assert "könnte der 6. Mai 2027 oder der 5. Juni 2027 sein" in session.gate.read_text(encoding="utf-8")

    answer(session, "de", typed_under=(1, "5. Juni 2027"))
    desk.run()
    assert session.status["review_on"] == dt.date(2027, 6, 5)


def test_limits_that_count_words_work_without_spaces(desk):
    """A note's name is its question only from three words on, and a model is told how to count."""
    desk.ask("", name="来年マンションを購入すべきでしょうか", box=None)
    session = desk.run()

    assert session.status["problem"] == "来年マンションを購入すべきでしょうか"
    assert session.path.name.endswith("_来年-マンション-購入")
    assert original_id(session.path) == session.path.name
    assert all("two characters" in call.text for call in desk.api.calls)
