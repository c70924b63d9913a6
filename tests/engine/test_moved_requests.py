"""A request is known again wherever it is moved, and however Obsidian or a formatter has rewritten it."""

import json
import re
import shutil

import pytest

from tests.desk import SEND, save, tick, untick
from tests.trials import OPENING_CALLS, SMALL, changes_nothing, wipe_state

pytestmark = pytest.mark.usefixtures("watched")

ASKS = SMALL | {"interrupt": "needed"}


def rewrite(path, old, new):
    assert old in path.read_text()
    save(path, path.read_text().replace(old, new))


def sent(desk, link):
    desk.write("Proj/Note", "Three domains.")
    desk.ask(f"Is *this* wise? See {link}", name="Proj/Ask", **ASKS)
    return desk.run()


@pytest.fixture
def session(desk, played_once):
    return played_once(lambda: [sent(desk, "[[Proj/Note]]")])[0]


def is_known(desk, session, path):
    desk.run()
    assert (len(desk.sessions), len(desk.calls())) == (bool(session), OPENING_CALLS)
    assert session is None or session.status["request"] == f"[[{path}]]"
    assert session is None or "has changed" not in session.read("status")
    assert "did not start" not in desk.daemon_note
    return changes_nothing(desk)


def as_release_1_left_them(desk):
    note = desk.council / "Requests.md"
    block = re.search(r"\{.*\}", note.read_text())[0]
    stored = json.loads(block)
    stored["receipts"] = [{k: v for k, v in row.items() if k not in ("words", "aliases")} for row in stored["receipts"]]
    rewrite(note, block, json.dumps(stored))
    wipe_state()


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("[[Proj/Note]]", "[[Archive/Note]]", "Note"),
        ("[[Note]]", "[[Archive/Plan|Note]]", "Plan"),
        ("[Note](Proj/Note.md)", "[Old plan](Archive/Old%20plan.md)", "Old plan"),
    ],
)
@pytest.mark.parametrize("past", ["as it is", "release 1", "session deleted"])
def test_moving_its_folder_and_its_links_starts_nothing(desk, before, after, name, past):
    session = sent(desk, before)
    if past == "release 1":
        as_release_1_left_them(desk)
    if past == "session deleted":
        session = shutil.rmtree(session.path)
    archive = (desk.root / "Proj").rename(desk.root / "Archive")
    (archive / "Note.md").rename(archive / f"{name}.md")
    rewrite(archive / "Ask.md", before, after)
    assert is_known(desk, session, "Archive/Ask")


def test_nor_when_sync_brings_the_new_folder_before_it_takes_the_old_request(desk, session):
    archive = shutil.copytree(desk.root / "Proj", desk.root / "Archive")
    (desk.root / "Proj/Note.md").unlink()
    rewrite(archive / "Ask.md", "Proj/", "Archive/")
    desk.run()
    shutil.rmtree(desk.root / "Proj")
    assert is_known(desk, session, "Archive/Ask")


@pytest.mark.parametrize(("old", "new"), [("*this* ", "_this_\n"), ("Is *", "# Ask\n\nIs *"), ("Proj/Note", "Plan")])
def test_a_formatter_or_a_renamed_note_does_not_change_the_question(desk, session, old, new):
    if new == "Plan":
        (desk.root / "Proj/Note.md").rename(desk.root / "Plan.md")
    rewrite(desk.root / "Proj/Ask.md", old, new)
    assert is_known(desk, session, "Proj/Ask")


@pytest.mark.parametrize("other", ["Other/Note", "Proj/Plan", "Proj/Note#Costs"])
def test_the_same_words_about_another_note_are_another_question(desk, session, other):
    desk.write(other.partition("#")[0], "# Costs\n\nFour domains.")
    request = desk.root / "Proj/Ask.md"
    rewrite(request, "Proj/Note", other)
    desk.run()
    assert "has changed" in desk.daemon_note
    for action in (untick, tick):
        action(request, SEND)
        desk.run()
    desk.write("Third/Note", "Five domains.")
    desk.ask("Is *this* wise? See [[Third/Note]]", name="Third", depth="instant")
    desk.run()
    assert len(desk.sessions) == 3


def test_a_misspelt_link_that_is_mended_changes_the_question(desk):
    sent(desk, "[[Prj/Note]]")
    rewrite(desk.root / "Proj/Ask.md", "Prj", "Proj")
    desk.run()
    assert "has changed" in desk.daemon_note
