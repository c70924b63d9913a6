"""What is sent is what reading view shows, and of a longer note only the question."""

import json

import pytest

import council_daemon
from council_daemon.context.credentials import without_credentials
from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.vault.intake.lines import requests_in
from council_daemon.vault.intake.requests import parse_request
from tests.canaries import ALONE, canaries, sent
from tests.context.test_sources import linked, vault, write  # noqa: F401
from tests.desk import QUESTION, SEND, tick

HIDDEN = [
    "%% CANARY_a %%",
    "<!-- CANARY_a -->",
    "%%\n\n# Part\nCANARY_a\n\n%%",
    "> [!note]\n> %% CANARY_a\n> CANARY_b %%",
    "[//]: # (CANARY_a)",
    '<span style="display: none">CANARY_a</span> <div hidden>\nCANARY_b</div>',
    "<DIV HIDDEN><div>a</div>CANARY_a</DIV>",
    "\\` %% CANARY_a %% \\`",
    "```a``` %% CANARY_a %%\n\n```\nb\n```",
    "and %% CANARY_a, never closed",
    "  %%\nCANARY_a, never closed",
]


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize("link", ["[[A]]", "[[A#Part]]", "[[A.canvas]]"])
def test_what_reading_view_hides_stays_home(vault, hidden, link):  # noqa: F811
    text = f"# Part\nBefore\n\n{hidden}\n\nAfter `100%% <!-- code -->`"
    write(vault, "A.md", text.replace("\n", "\r\n"))
    node = {"id": "a", "type": "text", "text": text, "x": 0, "y": 0, "width": 9, "height": 9}
    write(vault, "A.canvas", json.dumps({"nodes": [node]}))
    [source] = linked(vault, link)
    assert not canaries(source.text) and "Before" in source.text
    assert "After `100%% <!-- code -->`" in source.text or "never closed" in hidden


def test_a_comment_that_is_never_closed_hides_the_rest_and_the_source_says_so(vault):  # noqa: F811
    write(vault, "A.md", "Before\n%%\nCANARY_a")
    [source] = linked(vault, "[[A]]")
    assert source.text == "Before" and "never closed" in source.caveat


def test_credentials_never_go_and_the_properties_that_do_are_listed(vault):  # noqa: F811
    secrets = "Password: CANARY_a\naccount: CANARY_b\napiKey: CANARY_c\nwifi-passwort: [CANARY_d]"
    write(vault, "A.md", f"---\n{secrets}\naccount_balance: 900\nbank:\n  pin: CANARY_e\n  name: Acme\n---\nText")
    [source] = linked(vault, "[[A]]")
    assert source.text == "---\naccount_balance: '900'\nbank:\n  name: Acme\n---\nText"
    assert source.caveat.startswith("Properties read: account_balance, bank. Never sent: password, account, apikey,")


@pytest.mark.parametrize(
    "text",
    [
        "- **Password:** CANARY_a",
        "[pin:: CANARY_a]",
        '{"api_key": "CANARY_a"}',
        "DB_PASSWORD=CANARY_a",
        "postgres://me:CANARY_a@db.example/x",
        "It is sk-ant-0123456789-CANARY_a now",
        "| Site | Password |\n| --- | --- |\n| Bank | CANARY_a |\n| Mail | CANARY_b |",
        "| Wifi password | CANARY_a |",
        'site,password,note\r\n"Bank, the",CANARY_a,old\r\n',
        "Password:\n  - CANARY_a",
        "password: 1,CANARY_a",
        "My password is CANARY_a1.",
        "Password for the bank: CANARY_a",
        "Mot de passe\xa0: CANARY_a",
        "Routerpasswort: CANARY_a",
        "銀行のパスワード：CANARY_a",
        "<password>CANARY_a</password>",
    ],
)
def test_a_credential_in_the_text_is_left_out(text):
    assert not canaries(without_credentials(text))


@pytest.mark.parametrize("number", ["DE89 3704 0044 0532 0130 00", "BE68 5390 0754 7034", "4111-1111-1111-1111"])
def test_an_account_or_card_is_known_by_its_check_digits_and_the_amount_beside_it_stays(number):
    assert without_credentials(f"To {number} EUR 900") == "To (credential left out) EUR 900"


@pytest.mark.parametrize(
    "text",
    [
        "Order 4111 1111 1111 1112, or DE88 3704 0044 0532 0130 00",
        "Day,Kind,Amount\n04 Jan,Debit PIN,45.20\n05 Jan,Rent,900\nPIN 12.50",
        "| Paid by PIN | 45.20 |\n| Rent | 900 |",
        "A password is needed, a PIN,too.",
    ],
)
def test_figures_that_are_no_credentials_stay(text):
    assert without_credentials(text) == text


def test_words_about_credentials_stay():
    text = "Account: savings, 12,000. Key: speed. I forgot my password again. Spin: 3. See https://a.example:8080/@me"
    assert without_credentials(text) == text


def question_of(name, text, properties=""):
    return parse_request(f"---\ntype: council-request\n{properties}---\n{text}\n\n- [x] {SEND}\n", name).question


@pytest.mark.parametrize(
    ("name", "before", "question"),
    [
        ("2026-12-25", "Why did we fight? I slept badly.\n", "Should I quit? See [[Offer]].\n\nIt pays less."),
        ("Friday, 25 December 2026", "## Notes\n- Saw the doctor\n", "- Should I quit?"),
        ("2026-W52", "## Log\nSaw the doctor.\n\n", "## For the council\nIt pays less.\n\nShould I quit?"),
        ("Journal", "Saw the doctor.\n\n", "Should I quit my job, or\nstay until June?"),
        ("2026-12-25", "Saw the doctor.\n\n", "Help me to choose a car."),
        ("2026-12-25", "Why did we fight? I cried.\n\nSaw the doctor.\n\n", "Help me to choose a car.\nAt most $9k."),
        ("2026-12-25", "- Should I have shouted?\n- Saw the doctor\n", "- I must decide between two flats"),
        ("2026-12-25", "## What went badly?\nSaw the doctor.\n## Evening\n", "Pick a car for me."),
        ("Tagebuch", "Warum streiten wir?\n\n", "Hilf mir, ein Auto zu wählen."),
        ("2026-12-25", "Saw the doctor.\n\n", "Is the Golf any good? It costs\nnine thousand."),
        ("2026-12-25", "Saw the doctor.\n\n", "Golf or Polo?\n\n- [[Cars]]\n![[Quote.pdf]]"),
        ("2026年12月25日", "医者に行った。\n\n", "辞めるべき？"),
        ("25 de diciembre de 2026", "Fui al médico.\n\n", "¿Debo dimitir?"),
        ("2026-12-25-Friday", "## What went badly?\nSaw the doctor.\n\n", "Should I quit?"),
        ("December 25th 2026", "## Goals\nSee the doctor.\n\n", "Should I quit?"),
        ("Dec 25", "Why did we fight?\n\n", "## For the council\nHelp me to choose a car."),
        ("Team", "Private.\n## Salaries\nSam earns less.\n\n", "## Background\nIt pays less.\n## Next\nShould I quit?"),
        ("Job", "", "It pays less.\n\nI am tired.\n\nShould I quit?"),
        ("Move 15 May", "", "It costs more.\n\nShould I move?"),
        ("2026-12-25-job-offer", "", "It pays less.\n\nShould I quit?"),
        ("2026-12-25 Should I quit", "", "It pays less.\n\nShould I quit?"),
        ("Job", "", "# Job\n## Situation\nIt pays less.\n## Question\nShould I quit?"),
        ("Job", "", "Should I quit?\n## Money\nIt pays less.\n## Health\nIs it the job?"),
    ],
)
def test_in_a_note_about_other_things_the_question_stands_alone(name, before, question):
    assert question_of(name, before + question) == question


def test_a_diary_that_goes_on_below_the_question_stays_home():
    assert question_of("2026-12-25", "Should I quit?\n## Evening\nWe fought.") == "Should I quit?"


@pytest.mark.parametrize(
    "text",
    [
        "Why did we fight? I cried.\n\nThe Golf or the Polo.",
        "Should I call Mum? I cried.\n\nHelp me to choose a car.",
        "Why did we fight?\n\nNobody would help me.\n\nThe Golf or the Polo.",
    ],
)
def test_a_diary_in_which_the_question_could_begin_in_two_places_sends_nothing(text):
    with pytest.raises(Fault, match="unclear where its question begins"):
        question_of("2026-12-25", text)
    diary, _, request = text.rpartition("\n")
    assert question_of("2026-12-25", f"{diary}\n## Question\n{request}") == f"## Question\n{request}"


def test_a_tagged_line_keeps_its_notes_ban_on_the_web():
    [(_, request)] = requests_in(notes.parse("---\nweb: No\n---\n- [x] Should I quit? #ask-council/quick"))
    assert request.options()["web"] is False


def test_a_note_from_the_template_is_all_question_whatever_its_headings():
    text = "## My job\nIt pays less.\n## Now\nShould I quit?"
    note = f"---\ntype: council-request\n---\n{text}\n\n- [x] {SEND}\n![[Council/council-chamber.base#This request]]"
    assert parse_request(note, "Untitled").question == text


def test_a_diary_and_its_links_go_only_when_the_whole_note_is_ticked(desk):
    desk.write("Doctor", "CANARY_linked")
    desk.ask(f"Saw [[Doctor]] about CANARY_diary.\n\n{QUESTION}", name="Daily/2026-12-25", **ALONE)
    session = desk.run()
    assert desk.calls() and not sent(desk.calls())
    assert "- [ ] [[Daily/2026-12-25" in session.gate.read_text()

    tick(session.gate, "2026-12-25|")
    session.send()
    desk.run()
    assert sent(desk.calls()) == {"diary"}


def test_comments_stay_home_in_answers_personas_and_talk(desk):
    persona = desk.council / "members/holt/persona.md"
    persona.write_text(persona.read_text() + "\n%% CANARY_persona %%\n")
    session = desk.decide(**ALONE)
    session.say("Why? %% CANARY_talk %%")
    council_daemon.say(desk.root, "How? <!-- CANARY_said -->", session.id)
    desk.run()
    assert len(desk.calls("reply")) == 2 and not sent(desk.calls())
