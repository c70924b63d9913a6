import subprocess
import sys
from datetime import date

import pytest

from council_daemon.files import WriteFailed
from council_daemon.models.spend.ledger import Ledger


def december():
    return date(2026, 12, 31)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "ledger.sqlite"


def test_a_reservation_that_a_crash_orphans_counts_as_spent(path):
    crash = """if True:
        import datetime, os, pathlib, sys
        from council_daemon.models.spend.ledger import Ledger
        ledger = Ledger(pathlib.Path(sys.argv[1]), lambda: datetime.date(2026, 12, 1))
        ledger.settle(ledger.reserve("mail", 5), 0.25)
        ledger.reserve("mail", 2)
        os._exit(0)
    """
    subprocess.run([sys.executable, "-c", crash, path], check=True)
    ledger = Ledger(path, december)
    assert (ledger.is_new, ledger.spent("mail"), ledger.month()) == (False, 2.25, 2.25)


def test_a_call_across_midnight_stays_in_the_month_it_began(path):
    today = december()
    ledger = Ledger(path, lambda: today)
    reservation = ledger.reserve("mail", 2)
    assert (ledger.spent("mail"), ledger.month(), ledger.reserved("mail")) == (0, 0, 2)
    today = date(2027, 1, 1)
    assert ledger.month() == 0
    ledger.settle(reservation, 0.5)
    assert (ledger.spent("mail"), ledger.month(), ledger.reserved()) == (0.5, 0, 0)


def test_a_call_across_the_months_end_is_counted_once_though_its_record_is_januarys(path):
    today = december()
    ledger = Ledger(path, lambda: today)
    reservation = ledger.reserve("mail", 2)
    today = date(2027, 1, 1)
    ledger.settle(reservation, 0.5)
    ledger.restore("mail", {"2027-01": 0.5})
    assert (ledger.spent("mail"), ledger.month()) == (0.5, 0)
    ledger.restore("mail", {"2027-01": 0.75})  # Another machine went on.
    assert (ledger.spent("mail"), ledger.month()) == (0.75, 0.25)


def test_only_a_sessions_own_orphans_fall_to_their_estimate(path):
    crashed, ledger = Ledger(path, december), Ledger(path, december)
    for session in ("mail", "another vault's"):
        crashed.reserve(session, 2, if_cut_off=0.25)
    alive = ledger.reserve("mail", 3, if_cut_off=0.5)
    for _ in range(2):
        ledger.settle_orphans("mail")
        assert (ledger.spent("mail"), ledger.reserved(), ledger.spent("another vault's")) == (0.25, 3, 2)
    ledger.settle(alive, 1)
    assert ledger.spent("mail") == 1.25


def test_restoring_only_ever_raises_the_spend_even_during_a_call(path):
    ledger = Ledger(path, december)
    reservation = ledger.reserve("mail", 5)
    for december_usd in (1, 1, 0.5):
        ledger.restore("mail", {"2026-11": 3, "2026-12": december_usd})
    ledger.settle(reservation, 0.25)
    assert (ledger.spent("mail"), ledger.month()) == (4.25, 1.25)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: b"not a database" * 99, lambda data: data[:5000], lambda data: data[:4096] * 3],
    ids=["empty", "overwritten", "cut short", "bad pages"],
)
def test_a_damaged_ledger_is_made_afresh_and_says_so(path, damage):
    ledger = Ledger(path, december)
    assert ledger.is_new
    ledger.restore("mail", {"2026-12": 1})
    ledger.close()
    path.write_bytes(damage(path.read_bytes()))
    ledger = Ledger(path, december)
    ledger.restore("mail", {"2026-12": 0.5})
    assert (ledger.is_new, ledger.month()) == (True, 0.5)


def test_a_ledger_that_cannot_be_written_names_the_remedy(path):
    path.mkdir(parents=True)
    with pytest.raises(WriteFailed, match="state folder"):
        Ledger(path, december)
