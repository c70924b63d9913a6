"""What is in the daemon's way: the user's own notes, links, leftovers, and notes from a later version."""

import shutil

import pytest

from council_daemon.faults import Fault
from council_daemon.vault.session.records import FORMAT
from tests.desk import Desk, save
from tests.trials import SMALL

pytestmark = pytest.mark.usefixtures("watched")


@pytest.mark.parametrize("name", ["Requests", "Daemon"])
def test_a_note_of_the_users_is_never_taken_for_the_daemons(desk, tmp_path, name):
    at_root = Desk(tmp_path / "other", desk.api, ".")
    mine = at_root.write(name, "# My own list\n")
    with pytest.raises(Fault, match="a note of yours"):
        at_root.run()
    assert mine.read_text() == "# My own list\n"


def test_an_empty_note_does_not_swallow_the_outcome(desk, voted):
    (voted / "outcome.md").touch()
    desk.run()
    assert voted.outcome["winner"] == "vaasa"


def test_a_member_linked_from_elsewhere_gets_no_entry_and_holds_nobody_up(desk):
    folder, elsewhere = desk.council / "members/holt", desk.root / "Holt"
    shutil.move(folder, elsewhere)
    folder.symlink_to(elsewhere)
    (elsewhere / "revisit.md").unlink()
    before = {note: note.read_bytes() for note in elsewhere.iterdir()}
    session = desk.decide(**SMALL)
    assert session.state == "done"
    assert "holt/journal.md got no entry" in session.read("status")
    assert session.id in desk.memory("vaasa")
    assert {note: note.read_bytes() for note in elsewhere.iterdir()} == before


def test_receipts_may_gain_a_field_but_a_later_format_is_left_alone(desk):
    shutil.rmtree(desk.decide(depth="instant").path)
    receipts = desk.council / "Requests.md"
    save(receipts, receipts.read_text().replace('"gone": false', '"gone": false, "later": 1'))
    assert desk.run() is None

    save(receipts, receipts.read_text().replace(f'"format": {FORMAT}', f'"format": {FORMAT + 1}'))
    before = desk.snapshot()
    with pytest.raises(Fault, match="newer version"):
        desk.run()
    assert desk.snapshot() == before
