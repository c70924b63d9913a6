import gc
import os

import pytest
from hypothesis import settings

from tests.council import Script
from tests.desk import Desk
from tests.fake_api import FakeAPI

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Each full collection walks the SDKs' thousands of classes. At the usual threshold that is a tenth of all the time.
gc.set_threshold(100_000)
# Many tests start a Python of their own, which would otherwise compile the whole package each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the user's key, settings or state. Downloaded models stay where they are."""
    for name in list(os.environ):
        is_a_vendors = name.startswith(("ANTHROPIC_", "OPENAI_", "GOOGLE_")) or name.endswith(("_API_KEY", "_BASE_URL"))
        if is_a_vendors or name.startswith("COUNCIL_") or name in ("NOTIFY_SOCKET", "WATCHDOG_USEC"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface")))  # noqa: PTH111
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "home" / "local"))
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)  # The world's certificates are slow to load.
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "home"))
    for name in ("CANDLE_NUM_THREADS", "RAYON_NUM_THREADS"):  # The embedded model's threads spin on a shared core.
        monkeypatch.setenv(name, "1")
    for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))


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
