import os
import queue
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from council_daemon.host.watcher import Watcher, is_remote

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="inotify")


@pytest.fixture
def root(tmp_path):
    (tmp_path / ".sync" / "vault").mkdir(parents=True)  # Only dot-folders inside the vault hide notes.
    return tmp_path / ".sync" / "vault"


@pytest.fixture
def hints():
    return queue.SimpleQueue()


@pytest.fixture
def watch(root, hints):
    watchers = []

    def start(on_hint=hints.put, polling=False):
        watchers.append(Watcher(root, on_hint, polling=polling))
        watchers[-1].start()
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.stop()


def until(hints, *paths):
    """Every hint up to the last of these. Raises queue.Empty if one never comes."""
    seen = set()
    while not seen.issuperset(paths):
        seen.add(hints.get(timeout=20))
    return seen


@pytest.mark.parametrize("polling", [False, True])
def test_every_change_to_a_note_or_folder_is_a_hint_and_nothing_else_is(root, hints, watch, polling):
    for name in ("edited.md", "old.md", "deleted.md", "read.md"):
        (root / name).write_text("text")
    (root / ".trash").mkdir()
    watcher = watch(polling=polling)
    (root / "read.md").read_text()
    for name in (".trash/a.md", ".council-1.tmp", ".hidden.md", "photo.png", "edited.md", "New.MD"):
        (root / name).write_text("other text")
    (root / "old.md").rename(root / "renamed.md")
    (root / "folder").mkdir()
    (root / "deleted.md").unlink()
    expected = {root / name for name in ("edited.md", "New.MD", "old.md", "renamed.md", "folder", "deleted.md")}
    assert until(hints, *expected) == expected
    assert (watcher.check(), watcher.notice) == (False, None)


def test_an_atomic_save_names_the_note_and_not_its_hidden_twin(root, hints, watch):
    watch()
    (root / ".twin.tmp").write_text("text")
    (root / ".twin.tmp").replace(root / "note.md")
    assert hints.get(timeout=20) == root / "note.md"


def test_a_folder_moved_in_is_watched_from_then_on(root, hints, watch, tmp_path):
    (tmp_path / "outside" / "deep").mkdir(parents=True)
    watch()
    (tmp_path / "outside").rename(root / "inside")
    until(hints, root / "inside", root / "inside/deep")
    (root / "inside/deep/note.md").write_text("text")
    assert root / "inside/deep/note.md" in until(hints, root / "inside/deep/note.md")


def test_a_failing_listener_does_not_deafen_the_watcher(root, hints, watch):
    def listener(path):
        hints.put(path)
        raise RuntimeError

    watcher = watch(listener)
    (root / "first.md").touch()
    (root / "second.md").touch()
    until(hints, root / "second.md")
    assert not watcher.check()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_dead_observer_is_revived(root, hints, watch):
    def listener(path):
        if path.name == "fatal.md":
            hints.put(threading.current_thread())
            raise SystemExit
        hints.put(path)

    watcher = watch(listener)
    (root / "fatal.md").touch()
    hints.get(timeout=20).join()
    assert [watcher.check(), watcher.check()] == [True, False]
    (root / "note.md").touch()
    until(hints, root / "note.md")


@pytest.mark.parametrize("vanish", [shutil.rmtree, lambda root: root.rename(root.with_name("old"))])
def test_a_vault_that_vanishes_is_reported_and_watched_again_when_it_returns(root, hints, watch, vanish):
    watcher = watch()
    vanish(root)
    assert [watcher.check(), watcher.check()] == [True, False]
    assert "cannot be watched" in watcher.notice.cause
    root.mkdir()
    assert (watcher.check(), watcher.notice) == (True, None)
    (root / "note.md").touch()
    until(hints, root / "note.md")


@linux_only
def test_waiting_for_a_missing_vault_leaks_no_descriptor(root, watch):
    before = len(list(Path("/proc/self/fd").iterdir()))
    root.rmdir()
    watcher = watch()
    for _ in range(5):
        watcher.check()
    assert len(list(Path("/proc/self/fd").iterdir())) <= before


FEW_WATCHES = """
import queue, sys
from pathlib import Path
from council_daemon.host.watcher import Watcher

Path("/proc/sys/user/max_inotify_watches").write_text("5")  # Holds in this process's own namespace only.
root, late, hints = Path(sys.argv[1]), sys.argv[2] == "late", queue.SimpleQueue()
watcher = Watcher(root, hints.put, polling=False)
if late:
    watcher.start()
for number in range(10):
    (root / str(number)).mkdir()
if late:
    while hints.get(timeout=20) != root / "9":
        pass
    assert watcher.check()
else:
    watcher.start()
(root / "9/note.md").touch()
while hints.get(timeout=20) != root / "9/note.md":
    pass
print(watcher.notice)
"""


@linux_only
@pytest.mark.parametrize("when", ["at the start", "late"])
def test_running_out_of_watches_falls_back_to_polling(root, when):
    alone = ["unshare", "--user", "--map-root-user"]
    probe = [*alone, "test", "-w", "/proc/sys/user/max_inotify_watches"]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs a user namespace with limits of its own")
    done = subprocess.run([*alone, sys.executable, "-c", FEW_WATCHES, root, when], capture_output=True, text=True)
    assert "sysctl fs.inotify.max_user_watches" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("folder", "remote"),
    [("/home/me", False), ("/mnt/my nas/v", True), ("/mnt/my nas/disk/v", False), ("/mnt/d", True), ("/mnt/dd", False)],
)
def test_network_and_fuse_mounts_are_told_from_disks(tmp_path, folder, remote):
    (tmp_path / "mounts").write_bytes(
        os.fsencode(
            "/dev/a / ext4 rw 0 0\nnas:/x /mnt/my\\040nas nfs4 rw 0 0\n"
            "/dev/b /mnt/my\\040nas/disk fuseblk rw 0 0\ndrive: /mnt/d fuse.rclone rw 0 0\n"
        )
    )
    assert is_remote(Path(folder), tmp_path / "mounts") is remote
