"""A desk for a vault that all the tests of one module share."""

from contextlib import contextmanager

import pytest

from tests.desk import Desk
from tests.fake_api import FakeAPI


@contextmanager
def desk_at(folder, script):
    with FakeAPI(script) as api, pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(folder / name))
        patch.setenv("ANTHROPIC_BASE_URL", api.url)
        patch.setenv("ANTHROPIC_API_KEY", api.key)
        yield Desk(folder / "live", api)
