import os

from council_daemon.vault.session.records import RecordFolder
from council_daemon.vault.session.session_folders import SessionFolders
from tests.desk import save


def test_a_missing_session_is_looked_for_again_only_when_a_folder_has_changed(tmp_path, monkeypatch):
    root, name = tmp_path / "sessions", "2026-12-25_mail"
    (root / "2026").mkdir(parents=True)
    for folder in (root, root / "2026"):
        os.utime(folder, (0, 0))
    folders, listed, scandir = SessionFolders(root), [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    assert {folders.of(name) for _ in range(5)} == {root / name}
    assert len(listed) == 2
    save(root / "2026" / name / "turns/request.md", "")
    assert folders.of(name) == root / "2026" / name


def test_nothing_is_taken_from_a_sessions_old_place_that_now_holds_sessions(tmp_path):
    old = tmp_path / "Job"
    first_records = [old / name / "turns/request.md" for name in ("Another", "Offer")]
    for record in first_records:
        save(record, "")
    RecordFolder(old).move_to(old / "Offer")
    assert sorted(old.rglob("*.md")) == first_records
