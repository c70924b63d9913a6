"""What macOS, Windows and shared folders do differently. Each is imitated here, on whatever system runs the tests."""

import errno
import os
import stat
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from watchdog import events

from council_daemon import files
from council_daemon.api.vaults import open_vault
from council_daemon.faults import Fault
from council_daemon.host.watcher import _Hints
from council_daemon.settings import Settings
from council_daemon.settings.loading import load_settings
from council_daemon.settings.places import key_file, settings_file
from council_daemon.settings.reloading import LiveSettings
from tests.desk import save, wait_for
from tests.trials import SMALL


def hints_of(root, event):
    hints = []
    _Hints(root, hints.append).dispatch(event)
    return hints


def test_an_event_in_the_disks_letter_case_is_given_in_the_vaults():
    root = Path("/Users/ann/notes")
    assert hints_of(root, events.FileModifiedEvent("/Users/Ann/Notes/Ask.md")) == [root / "Ask.md"]


def test_a_vault_and_its_folder_are_opened_as_the_disk_spells_them(tmp_path, monkeypatch):
    (tmp_path / "Notes" / "Council").mkdir(parents=True)
    (tmp_path / "notes").symlink_to("Notes")
    (tmp_path / "Notes" / "council").symlink_to("Council")
    listdir = os.listdir  # A name that leads to the folder, and that no listing shows.
    monkeypatch.setattr(os, "listdir", lambda folder: set(listdir(folder)) - {"notes", "council"})
    vault = open_vault(tmp_path / "notes", Settings(folder="council"))
    assert vault.council == tmp_path / "Notes" / "Council"
    assert open_vault(tmp_path / "notes", Settings(folder="New/Place")).folder == "New/Place"


@pytest.mark.parametrize("name", ["Projects", "Projects v1.2"])
def test_a_deleted_folder_that_is_reported_as_a_file_is_a_hint(tmp_path, name):
    assert hints_of(tmp_path, events.FileDeletedEvent(str(tmp_path / name))) == [tmp_path / name]


def fail_to_sync_folders(monkeypatch, code):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_share_that_cannot_sync_a_folder_holds_a_whole_session(desk, monkeypatch):
    fail_to_sync_folders(monkeypatch, errno.EINVAL)
    assert desk.decide(**SMALL).state == "done"


@pytest.mark.skipif(os.name != "posix", reason="Windows syncs no folder.")
def test_a_disk_that_fails_while_syncing_a_folder_is_still_reported(tmp_path, monkeypatch):
    fail_to_sync_folders(monkeypatch, errno.EIO)
    with pytest.raises(files.WriteFailed):
        files.create(tmp_path / "note.md", "text", within=tmp_path)


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("linux", "armv7l", False),
    ],
)
def test_the_embedded_runtime_is_installed_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    [runtime] = [Requirement(line) for line in project["optional-dependencies"]["local"] if "mistralrs" in line]
    assert runtime.marker.evaluate({"sys_platform": system, "platform_machine": machine}) is has_wheel


def test_a_ledger_beside_the_settings_is_no_change_of_settings():
    settings_file().parent.mkdir(parents=True)
    live = LiveSettings(Settings(), None)
    live.refresh()
    settings_file().with_name("ledger.sqlite").touch()
    assert not live.refresh()
    key_file("openai").touch()
    assert live.refresh()


def test_a_service_makes_no_council_on_another_drive_under_the_same_letter(desk, monkeypatch, tmp_path):
    desk.run()
    desk.root.rename(tmp_path / "unplugged")
    desk.write("Holiday photos", "Somebody else's stick.")
    monkeypatch.setenv("NOTIFY_SOCKET", "unheard")
    with pytest.raises(Fault, match="Mount it"):
        desk.run()
    assert [path.name for path in desk.root.iterdir()] == ["Holiday photos.md"]


def test_new_settings_make_no_council_where_the_drive_was(desk, tmp_path):
    edited = load_settings(**desk.settings, polling=True)
    reload = lambda: edited if settings_file().exists() else load_settings(**desk.settings)  # noqa: E731
    with pytest.raises(Fault, match="Mount it"), desk.watching(reload=reload) as daemon:
        desk.root.rename(tmp_path / "unplugged")
        save(settings_file(), "polling: true")
        wait_for(daemon.done)
    assert not desk.root.exists()
