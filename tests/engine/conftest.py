"""Openings that several files share. Each is played once, and then copied."""

import pytest

from tests.trials import SMALL, run_until


@pytest.fixture
def interviewed(desk, played_once):
    """A small session that waits at its interview."""
    return played_once(lambda: [desk.decide(**SMALL | {"interrupt": "needed"})])[0]


@pytest.fixture
def voted(desk, played_once):
    """A small session whose ballots are in. The next `desk.run()` writes the reply and the outcome."""

    def opening():
        desk.ask(**SMALL)
        return [run_until(desk, "ballot", 2)]

    (session,) = played_once(opening)
    assert not desk.calls("advice")
    return session


@pytest.fixture
def with_sums(desk, script, played_once):
    """A small, decided session with a worksheet: Fastmail at a guessed $5 a month, and self-hosting at about $24."""
    script.on("audit", numbers_matter=True)
    return played_once(lambda: [desk.decide(**SMALL)])[0]
