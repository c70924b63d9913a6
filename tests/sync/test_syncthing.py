"""The daemon serves a replica that a real Syncthing fills and changes."""

import pytest

from tests.desk import Desk, SessionFolder, wait_for
from tests.sync.syncthing import syncing
from tests.trials import OPENING_CALLS, SMALL, SMALL_CALLS, wipe_state

pytestmark = pytest.mark.sync

PATIENCE = 180


def notes(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.md")}


def test_a_first_sync_buys_nothing_and_a_session_renamed_through_sync_goes_on(desk, tmp_path, caplog):
    for number in range(4):
        desk.ask(f"Take job {number}?", name=f"Asked/Job {number}", **SMALL)
    desk.ask("Wait a year?", **SMALL | {"interrupt": "needed"})
    waiting, calls = desk.run(), len(desk.calls())
    wipe_state()
    replica = Desk(tmp_path / "replica", desk.api, seeded=False)
    replica.settings |= {"settle_seconds": 5, "retry_seconds": 0.1}  # A busy machine leaves long gaps between files.
    (replica.root / ".stfolder").mkdir()

    with replica.watching(), syncing(desk.root, replica.root, tmp_path):
        wait_for(lambda: "serving: true" in desk.daemon_note and notes(desk.root) == notes(replica.root), PATIENCE)
        assert (len(replica.sessions), len(desk.calls())) == (5, calls)

        renamed = SessionFolder(waiting.path.rename(waiting.path.with_name("Waiting")))
        wait_for(lambda: "sessions/Waiting/" in str(renamed.status["waiting_on"]), PATIENCE)
        renamed.send()
        wait_for(lambda: renamed.state == "done" and notes(desk.root) == notes(replica.root), PATIENCE)

    assert len(desk.calls()) == calls + SMALL_CALLS - OPENING_CALLS
    assert "need a fix" not in replica.daemon_note
    assert not [*desk.root.rglob("*sync-conflict*"), *replica.root.rglob("*sync-conflict*")]
    assert "waits for the first sync" in caplog.text
