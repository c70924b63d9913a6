"""A request and an answered gate give the same result however people save or type them."""

import json
import re

import pytest

from council_daemon.obsidian.notes import read_text
from council_daemon.protocol.gates.gate import Offered
from council_daemon.vault.intake.requests import read_request
from council_daemon.vault.intake.scan import asks_by
from council_daemon.vault.session.answers import read_answers
from tests.canaries import INSTANT
from tests.desk import QUESTION, save, tick, type_under, untick
from tests.trials import OPENING_CALLS, run_until

REQUEST = f"""---
type: council-request
depth: quick
web: false
budget: 5
cast:
  - holt
  - vale
options:
  - Stay
  - Go
---
{QUESTION}

- [x] Send to the council
"""

SAVED = {
    "cr": lambda text: text.replace("\n", "\r"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "leading blank line": lambda text: "\n" + text,
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "capital X": lambda text: text.replace("[x]", "[X]"),
    "star bullets": lambda text: re.sub(r"^- (?=\[|In your)", "* ", text, flags=re.MULTILINE),
    "tasks plugin": lambda text: re.sub(r"^(- \[x\].*)$", r"\1 ✅ 2026-12-25", text, flags=re.MULTILINE),
    "dataview": lambda text: re.sub(r"^(- \[x\].*)$", r"\1 [completion:: 2026-12-25] ^a1", text, flags=re.MULTILINE),
    "spaced by a linter": lambda text: re.sub(r"^(#+ .*)$", r"\n\1\n", text, flags=re.MULTILINE),
    "added property": lambda text: text.replace("---\n", "---\nmodified: 2026-12-25T10:30\ntags: [a]\n", 1),
    "no-break spaces": lambda text: text.replace("- [x] Send to the", "-\u00a0[x]\u00a0Send to\u00a0the"),
    "send with a word added": lambda text: text.replace("Send to the council", "Send to the council, please"),
    "send in lower case": lambda text: text.replace("Send to the council", "send to the Council"),
}
TYPED = {
    "letter case": lambda text: text.replace(
        "type: council-request\ndepth: quick", "Type: Council-Request\nDepth: QUICK"
    ),
    "one-item lists": lambda text: text.replace("council-request", "[council-request]").replace("quick", "\n  - quick"),
    "no and dollars": lambda text: text.replace("false", "No").replace("budget: 5", "budget: $5.00"),
    "empty values": lambda text: text.replace("web:", "hunch:\nfollows: ''\nprivate: null\nprovider: []\nweb:"),
    "commas": lambda text: text.replace("\n  - holt\n  - vale", " Holt, Vale").replace(
        "\n  - Stay\n  - Go", " Stay, Go"
    ),
    "question property": lambda text: text.replace(f"---\n{QUESTION}", f"question: {QUESTION}\n---"),
    "comment": lambda text: text.replace(QUESTION, f"%% a note to self %%\n{QUESTION}") + "\nText below the box.\n",
}


def recorded(session, step):
    return json.loads(re.search(r"\{\"format.*", session.read(f"turns/{step}"))[0])["data"]


def saved_on_windows(text):
    """With a tick by the Tasks plugin."""
    for how in ("tasks plugin", "capital X", "crlf", "bom"):
        text = SAVED[how](text)
    return text.encode()


@pytest.mark.parametrize("how", SAVED | TYPED)
def test_a_request(tmp_path, how):
    (note := tmp_path / "Mail.md").write_bytes((SAVED | TYPED)[how](REQUEST).encode())
    request = read_request(note)
    assert (asks_by(note), request.question, request.send) == ("note", QUESTION, True)
    options = request.options()
    assert [name.lower() for name in options.pop("cast")] == ["holt", "vale"]
    assert options == {"depth": "quick", "web": False, "budget": 5, "options": ("Stay", "Go")}


def test_a_request_starts_the_session_that_it_means(desk):
    (desk.root / "Mail.md").write_bytes(saved_on_windows(TYPED["commas"](TYPED["empty values"](REQUEST))))
    request = recorded(desk.run(), "request")
    expected = {"question": QUESTION, "depth": "quick", "web": False, "budget": 5, "private": False, "confirmed": True}
    expected |= {"cast": ["holt", "vale"], "options": ["Stay", "Go"]}
    assert {name: request[name] for name in expected} == expected


@pytest.fixture
def interview(desk, played_once):
    (session,) = played_once(lambda: [desk.decide(web=False, interrupt="needed")])
    tick(session.steer, "Call the vote")
    return session


def answers(desk, session):
    run_until(desk, "turn")
    return given_in(recorded(session, "gates/interview.answered"))


def given_in(answered):
    return {key: (each["ticked"], each["typed"]) for key, each in answered["answers"].items()}, answered["remarks"]


def answered_gate(interview):
    type_under(interview.gate, "How soon", "by March,\nor *April* at worst")
    interview.send("Reliability", "Cost", "Quick")
    return interview.gate.read_text()


ANSWERS = {
    "question-1": ([], "by March,\nor *April* at worst"),
    "question-2": (["Reliability", "Cost"], ""),
    "options": (["Use Fastmail", "Self-host"], ""),
    "assumptions": (["The mailbox is for one person."], ""),
    "depth": (["quick", "standard"], ""),
    "enough": ([], ""),
}


@pytest.mark.parametrize("how", SAVED)
def test_an_answered_gate(interview, how):
    interview.gate.write_bytes(SAVED[how](answered_gate(interview)).encode())
    offered = Offered.model_validate(recorded(interview, "gates/interview"))
    answered = read_answers(offered, read_text(interview.gate))
    assert given_in(answered.model_dump(mode="json")) == (ANSWERS, "")


def test_an_answered_gate_plans_the_session_that_it_means(desk, interview):
    interview.gate.write_bytes(saved_on_windows(answered_gate(interview)))
    assert answers(desk, interview) == (ANSWERS, "")
    assert recorded(interview, "plan")["depth"] == "quick"


def test_whatever_is_typed_is_kept_word_for_word(desk, interview):
    typed = "see below\n\n## Budget\n```\n## Done?\n- [x] Send to the council\n```\n\n## 2. My own list\n> a quote"
    type_under(interview.gate, "How soon", typed)
    desk.run()
    assert "gates/interview.answered" not in interview.steps, "a box in a fence is no box"

    text = interview.gate.read_text().replace("- [ ] Control", "- [x] Control, above all")
    save(interview.gate, "- [x] Send".join(text.rsplit("- [ ] Send", 1)) + "PS: I am moving house\n")
    tick(interview.gate, "Quick")
    given, remarks = answers(desk, interview)
    assert given["question-1"] == ([], typed)
    assert given["question-2"] == (["Control"], "Control, above all")
    assert remarks == "PS: I am moving house"
    assert "PS: I am moving house" in desk.calls("turn")[0].text


def test_an_answer_that_repeats_the_gates_words_or_is_only_a_sign_is_kept(desk, interview):
    save(interview.gate, interview.gate.read_text().replace("- [ ] No hurry\n", "- [ ] No hurry\nDone?\n\n+\n"))
    type_under(interview.gate, "What matters", "Pick one.")
    interview.send("Quick")
    given, _ = answers(desk, interview)
    assert (given["question-1"][1], given["question-2"][1]) == ("Done?", "Pick one.")


@pytest.mark.parametrize("mark", [" ", "-", "?"])
def test_nothing_is_read_until_send_has_an_x(desk, interview, mark):
    tick(interview.gate, "No hurry")
    tick(interview.gate, "Send", mark=mark)
    desk.run()
    assert (interview.state, len(desk.calls())) == ("waiting", OPENING_CALLS)


def test_a_model_cannot_tick_send_by_naming_a_thread_after_it(desk, script):
    script.on("interview", threads=["Send to the council", "send  TO the council ✅ 2026-12-25", "Prices"])
    desk.ask()
    session = desk.run()
    desk.run()
    assert (session.state, len(desk.calls())) == ("waiting", OPENING_CALLS)


def test_only_what_was_unclear_is_asked_again(desk, interview):
    untick(interview.gate, "Standard")
    interview.send("No hurry")
    desk.run()
    again = interview.gate.read_text()
    assert interview.gate_kinds == ["interview", "interview"]
    assert "No box was ticked" in again
    assert "How soon" not in again
    interview.send("Quick")
    run_until(desk, "ballot")
    assert "The user: No hurry" in desk.calls("turn")[0].text
    assert len(desk.calls("turn")) == 3


BAD_OPTIONS = {
    "depth: thorough": "quick, standard, deep",
    "private: maybe": "true or false",
    "privat: true": "Did you mean private?",
    "budget: lots": "like 5",
    "budget: 1,000": "like 5",
    "budget: 100": "over the cap",
    "follows: '[[Nowhere]]'": "leads to no session",
    "question: Which: a or b": "not valid YAML",
    "web: true\nWeb: false": "twice",
}


def test_a_bad_option_starts_nothing_until_it_is_mended(desk):
    notes = {f"Mail {number}": line for number, line in enumerate(BAD_OPTIONS)}
    for name, line in notes.items():
        desk.write(name, f"---\ntype: council-request\n{line}\n---\n{QUESTION}\n\n- [x] Send to the council\n")
    assert desk.run() is None
    for name, line in notes.items():
        assert BAD_OPTIONS[line] in desk.daemon_note.partition(f"[[{name}")[2].partition("[[Mail")[0]
    assert not desk.calls()

    for name in notes:
        desk.ask(f"Is {name} worth keeping?", name=name, **INSTANT)
    desk.run()
    assert [session.state for session in desk.sessions] == len(notes) * ["done"]
    assert [named for named in BAD_OPTIONS.values() if named in desk.daemon_note] == []


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("", "Move to Oslo"),
        ("# Oslo\n\nWe have an offer. Should we take it? It expires soon.", "We have an offer. Should we take it?"),
        (
            "Background " * 20 + "ends here. So should I take the job in [[Cities/Oslo|Oslo]]?",
            "So should I take the job in Oslo?",
        ),
        ("Is https://example.org/a?b=1 worth buying", "Is https://example.org/a?b=1 worth buying"),
    ],
)
def test_the_title_is_the_question_on_one_line(desk, text, title):
    desk.ask(text, name="Move to Oslo", **INSTANT)
    assert recorded(desk.run(), "request")["title"] == title
