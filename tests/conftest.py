import gc
import os
import time

import pytest
from hypothesis import settings

from tests.council import Script
from tests.desk import Desk
from tests.fake_api import FakeAPI
from tests.trials import SMALL, Snapshot

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Each full collection walks the SDKs' thousands of classes. At the usual threshold that is a tenth of all the time.
gc.set_threshold(100_000)
# Many tests start a Python of their own, which would otherwise compile the whole package each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a test of a watching daemon spends half its time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    gc.freeze()  # What is imported by now stays.


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, request):
    """No test sees the user's key, settings or state. Downloaded models stay where they are."""
    for name in list(os.environ):
        is_a_vendors = name.startswith(("ANTHROPIC_", "OPENAI_", "GOOGLE_")) or name.endswith(("_API_KEY", "_BASE_URL"))
        if is_a_vendors or name.startswith("COUNCIL_") or name in ("NOTIFY_SOCKET", "WATCHDOG_USEC"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface")))  # noqa: PTH111
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "home" / "local"))
    if not any(map(request.node.get_closest_marker, ("model", "ollama", "llamacpp", "litellm", "install"))):
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)  # The world's certificates are slow to load.
        monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "home"))
    for name in ("CANDLE_NUM_THREADS", "RAYON_NUM_THREADS"):  # The embedded model's threads spin on a shared core.
        monkeypatch.setenv(name, "1")
    for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell. A daemon in a process of its own still syncs, as do the benchmarks."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def skip_time(monkeypatch):
    """A function that puts the daemon's clock forward, so that a test can set a long wait and not sit through it."""
    skipped, monotonic, wall = [], time.monotonic, time.time
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + sum(skipped))
    monkeypatch.setattr(time, "time", lambda: wall() + sum(skipped))
    return skipped.append


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def desk(isolated, script, monkeypatch, tmp_path, caplog):
    """A fresh vault, with the scripted council behind the stand-in API."""
    with FakeAPI(script) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", api.key)
        yield Desk(tmp_path / "vault", api)
    assert not [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture
def watched(desk):
    """Has `desk.run()` start the watching daemon, and stop it once it is at rest. An outage never lets it rest."""
    desk.watches = True


@pytest.fixture(scope="session")
def snapshots():
    return {}


@pytest.fixture
def played_once(desk, snapshots, tmp_path_factory):
    """Given a function that takes a fresh desk to some point: the first test calls it, and later ones get a copy.

    The function returns a list of sessions, and so does this. The script and the settings are not copied.
    """

    def play(opening):
        if snapshot := snapshots.get(opening.__code__):
            return snapshot.restore(desk)
        sessions = opening()
        snapshots[opening.__code__] = Snapshot(desk, sessions, tmp_path_factory.mktemp("snapshot"))
        return sessions

    return play


@pytest.fixture
def decided(desk, played_once):
    """The session of `desk.decide(**SMALL)`, with its calls and its spend."""
    return played_once(lambda: [desk.decide(**SMALL)])[0]
