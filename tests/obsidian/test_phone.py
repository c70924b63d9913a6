"""How the notes lie on a phone, with replies of full length."""

import json

import pytest

from tests.council import Script
from tests.obsidian import full_length, judges
from tests.obsidian.judges import SCREEN
from tests.obsidian.own_desk import desk_at
from tests.trials import THREE

pytestmark = pytest.mark.obsidian

WEIGHTY = ("job", "choice", "estimate", "review")
OBSIDIANS_BARS = 144
"""An allowance for the phone's status bar and Obsidian's header and toolbar, which a first screen must clear."""


def fill(desk, script):
    """Returns a note's path for each name that the tests use."""
    notes = {}

    def keep(name, session, *names):
        notes.update({f"{name} {note}": desk.vault.relative(session / note) for note in names})

    def keep_interview(name, session):
        """A copy, since it is packed away when the session ends."""
        notes[f"{name} questions-1"] = f"{name} interview"
        desk.write(f"{name} interview", session.gate.read_text())

    desk.settings["sessions_per_hour"] = 100
    desk.write("Fernway offer", full_length.OFFER)
    for name, text in {"Harbour pay": "Harbour salary and bonus", "Budget": "Fernway signing bonus"}.items():
        desk.write(name, f"{text}. See [[Fernway offer]].")
    full_length.job_offer(script)
    desk.ask(full_length.JOB, name="Job")
    job = desk.run()
    keep_interview("job", job)
    job.send("Three to six")
    desk.run()
    job.say("What if I cannot start before June?", "@holt what would you tell my partner?")
    desk.run()
    keep("job", job, "outcome", "worksheet", "status", "talk", "brief")

    shapes = {
        "choice": full_length.job_offer_among_five,
        "estimate": full_length.salary_to_ask,
        "review": full_length.plan_to_review,
    }
    for shape, write_script in shapes.items():
        write_script(script)
        desk.ask(f"{shape}: {full_length.JOB}", name=shape, shape=shape, **THREE | {"interrupt": "needed"})
        session = desk.run()
        keep_interview(shape, session)
        session.send()
        desk.run()
        keep(shape, session, "outcome")

    full_length.washing_machine(script)
    desk.ask(full_length.WASHER, name="Washer")
    washer = desk.run()
    keep_interview("washer", washer)
    washer.send("The pump")
    desk.run()
    keep("washer", washer, "outcome", "worksheet")

    script.on("check", flaws=[{"problem": "The repairer is paid first.", "fix": "Pay afterwards.", "blocking": True}])
    blocked = desk.decide(full_length.WASHER.replace("my", "our"), name="Blocked", depth="quick", web=False)
    blocked.say("Reconsider: the bearings rumble.")
    later = desk.run()
    later.say("Happened: The quote rises")
    desk.run()
    keep("blocked", blocked, "outcome", "status", "talk")
    keep("later", later, "outcome", "questions-1")
    return notes | {name: f"Council/{name}" for name in ("Council", "Track record")}


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    folder, script = tmp_path_factory.mktemp("phone"), Script()
    with desk_at(folder, script) as desk:
        return desk.root, fill(desk, script)


@pytest.fixture(scope="module")
def measured(vault):
    root, notes = vault
    return dict(zip(notes, judges.measure(root, list(notes.values())).values(), strict=True))


@pytest.mark.parametrize(
    ("note", "screens"),
    [
        ("washer questions-1", 2),
        ("washer outcome", 2),
        *((f"{name} questions-1", 2) for name in WEIGHTY),
        *((f"{name} outcome", 4) for name in WEIGHTY),
    ],
)
def test_what_is_not_folded_fits_a_few_screens(measured, note, screens):
    assert measured[note]["height"] <= screens * SCREEN


@pytest.mark.parametrize("name", WEIGHTY)
def test_the_answer_and_the_correction_that_decides_it_are_on_the_first_screen(measured, name):
    blocks = measured[f"{name} outcome"]["blocks"]
    in_sight = " ".join(text for text, bottom in blocks if bottom <= SCREEN - OBSIDIANS_BARS)
    assert "otherwise stay." in in_sight and "premium are counted." in in_sight


def test_nothing_scrolls_sideways_and_no_table_cuts_a_word_or_a_figure(measured):
    assert {note: (found["overflow"], found["brokenWords"]) for note, found in measured.items()} == dict.fromkeys(
        measured, (0, [])
    )


def test_an_outcome_speaks_of_its_standing_only_once_it_is_replaced(measured):
    def shown(note):
        return " ".join(text for text, _ in measured[note]["blocks"])

    assert "Go by the newer outcome" in shown("blocked outcome")
    assert "Nothing has changed" not in shown("later outcome")


def test_every_list_leads_to_the_verdict_that_stands(vault):
    root, notes = vault
    old, new = (f"{notes[f'{name} outcome']}.md" for name in ("blocked", "later"))
    rows = judges.views(root, "Council/council-sessions.base")["All sessions"]["rows"]
    replaced = {
        row["path"]: row["cells"]["formula.standing"] for row in rows if row["cells"]["formula.standing"] != "Stands"
    }
    assert replaced == {old: f"[[{old.replace('outcome.md', 'standing.md')}|Replaced]]"}

    lists = judges.views(root, "Council/council-chamber.base", "Blocked")
    assert old not in json.dumps(lists)
    assert [name for name, view in lists.items() if new in json.dumps(view)] == [
        "Next steps",
        "Decided",
        "Unpromoted",
        "Hall",
        "This request",
    ]
