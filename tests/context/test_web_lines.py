"""A line that the user has not seen goes to the web without the names, addresses and figures in their notes."""

import pytest

from council_daemon.context.web_lines import PrivateWords
from tests.canaries import ALONE, SMALL
from tests.council import SELF_HOST
from tests.fake_api import HttpError

TOLD = """Should I leave Brightwave? Marta Kowalski pays me £61,500, and my boss derek shouts.
- Salary is paid late. Ruiz knows. I live at 14 Elm Road, LS6 2AB, and I am 47.
Write to ann.lee@mailbox.example or see Dr. Okoye. Mein Vermieter heißt Jürgen. 田中さんの家賃"""


@pytest.mark.parametrize(
    ("line", "sent"),
    [
        ("Notice periods for UK staff in 2027", None),
        ("Rights when a salary is paid late", None),
        ("Port 25 blocking", None),
        ("Pflichten als Vermieter", None),
        ("Layoffs and severance at Brightwave in 2027", "Layoffs and severance in 2027"),
        ("brightwave staff reviews", "staff reviews"),
        ("Kowalski's tribunal record", "tribunal record"),
        ("Ruiz tribunal record", "tribunal record"),
        ("Bullying complaints about Derek", "Bullying complaints about"),
        ("Income tax on 61500", "Income tax"),
        ("Income tax on £61.500", "Income tax"),
        ("House prices near 14 Elm Road, LS6 2AB", "House prices"),
        ("Retraining prospects at 47", "Retraining prospects"),
        ("Okoye clinic ratings", "clinic ratings"),
        ("Urteile gegen Jurgen", "Urteile gegen"),
        ("Brightwave layoffs", ""),
        ("ann.lee@mailbox.example", ""),
        ("田中 評判 裁判", ""),
    ],
)
def test_a_private_word_is_taken_out_and_a_line_with_little_else_is_dropped(line, sent):
    assert PrivateWords(TOLD, year=2026).removed_from(line) == (line if sent is None else sent)


@pytest.mark.parametrize(
    ("told", "private"),
    [
        ("I earn 1.2 million", "1,200,000"),
        ("I earn 61,500", "61.5k"),
        ("Call 07700 900123", "07700900123"),
        ("I work at Bright Wave", "BrightWave"),
        ("Ich arbeite für Müller", "Mueller"),
        ("Soll ich bei der Allianz kündigen?", "Allianz"),
        ("Ich wohne in der Goethestraße", "Goethestraße"),
        ("Я работаю в Газпроме", "Газпром"),
        ("should i leave acme?", "acme"),
    ],
)
def test_a_private_word_is_known_in_another_form(told, private):
    words = PrivateWords(told, prose="How long have you been at Acme?")
    assert words.removed_from(f"{private} court rulings") == "court rulings"


@pytest.mark.parametrize(
    ("told", "line", "sent"),
    [
        ("My boss maria kowalski shouts.", "Tribunal claims against maria kowalski", "Tribunal claims against"),
        ("My boss maria kowalski shouts.", "Maria Kowalski tribunal record", "tribunal record"),
        ("Ask my new landlord, jan de vries.", "Court rulings on jan de vries", "Court rulings de"),
        ("I work at initech and see dr. okoye.", "Staff reviews of initech and okoye", "Staff reviews"),
        ("Meine Chefin maria schreit.", "Urteile gegen maria", "Urteile gegen"),
        ("Notes\n\nkowalski shouts", "Kowalski tribunal record", "tribunal record"),
        ("Notes\n\nkowalski shouts", "kowalski tribunal record", "tribunal record"),
        ("My landlord raised rent.", "Rent limits for tenants", None),
        ("the lease has a break clause", "How a break clause in a lease works", None),
        ("The lease sets an average rise.", "Average rise in 2027", None),
    ],
)
def test_a_name_without_its_capitals_is_taken_out_and_an_ordinary_word_is_not(told, line, sent):
    prose = "Does your boss maria kowalski know? How high is the rent?"
    assert PrivateWords(told, prose=prose).removed_from(line) == (line if sent is None else sent)


def test_a_name_may_go_once_the_user_has_ticked_it():
    private = PrivateWords(TOLD, ticked="Layoffs at Brightwave")
    assert private.removed_from("Brightwave layoffs by Marta") == "Brightwave layoffs"


def test_beside_a_pdf_or_picture_any_name_or_figure_may_be_private():
    assert PrivateWords("", has_files=True).removed_from("Staff reviews of Initech on 52,000") == "Staff reviews"


def test_topics_and_gaps_are_checked_and_the_outcome_lists_every_line_that_went_out(desk, script):
    desk.write("Job", TOLD)
    script.stances = {"holt": SELF_HOST}
    script.on("topics", topics=["Brightwave layoffs", "Income tax on £61,500", "Globex layoffs", "Jobs at initech"])
    script.on("brief", question="Should the user quit, or ask Initech?")
    script.on("turn", research_gaps=["Anything"])
    script.on("merge", gaps=["Tribunal claims against Marta Kowalski"])
    script.on("research", reply=lambda call, usual: HttpError(400) if "Income" in call.own else usual)
    session = desk.decide("Should I quit for globex, or ask initech? [[Job]]", **SMALL | {"depth": "deep"})

    lines = {call.own.partition("\n")[0].removeprefix("Topic: ") for call in desk.calls("research")}
    assert lines == {"Income tax", "Tribunal claims against"}
    listed = [line for line in session.read("outcome").splitlines() if "Sent to the web" in line]
    assert len(listed) == 2 and all(any(line in each for each in listed) for line in lines)
    assert "reworded or left out" in session.read("outcome")


def test_hands_off_threads_do_not_go_when_the_plan_fails(desk, script):
    script.on("interview", threads=["Layoffs at Brightwave"])
    script.on("topics", reply=HttpError(400))
    assert desk.decide("Should I leave Brightwave?", **ALONE).state == "done"
    assert not desk.calls("research")


def test_the_interview_names_outside_its_fold_the_private_words_that_send_would_search_for(desk, script):
    script.on(
        "interview", threads=["Layoffs at Brightwave", "Tribunal claims against Marta Kowalski", "Notice periods"]
    )
    desk.ask(TOLD, **SMALL)
    unfolded = [line for line in desk.run().gate.read_text().splitlines() if not line.startswith(">")]
    assert any("go with them:** Brightwave, Marta Kowalski." in line for line in unfolded)
