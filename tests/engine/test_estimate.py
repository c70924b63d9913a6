"""The interview's estimate, beside the bill of the stand-in, which has a price table of its own."""

import pytest

from council_daemon.engine.session.estimate import ballot_money, correction, cost_ratio, estimates
from council_daemon.protocol.records.rulings import Estimates
from council_daemon.settings.loading import load_settings
from council_daemon.settings.values import Price
from council_daemon.vault.session import sessions
from tests.benchmarks.lifelike import Lifelike, prose
from tests.desk import tick


@pytest.fixture
def script():
    return Lifelike()


def loaded(desk, folder):
    return sessions.load(desk.vault, folder.id, desk.today).session


def shown(desk, folder):
    return loaded(desk, folder).need("estimates", Estimates).depths


@pytest.fixture
def session(desk, played_once):
    """The records of a request with no options, at its interview."""
    return loaded(desk, *played_once(lambda: [desk.decide(interrupt="needed")]))


@pytest.fixture
def quick(desk, played_once):
    """A quick session, decided."""
    return played_once(lambda: [desk.decide(depth="quick")])[0]


def estimated(session, depth="standard", request=None, **settings):
    """With some of the request's options, or some settings, changed."""
    record = session.records["request"]
    changed = type(record)("request", session.request.model_copy(update=request or {}), record.at)
    variant = type(session)({**session.records, "request": changed}, session.controls)
    return estimates(variant, load_settings(**settings), []).depths[depth]


@pytest.mark.parametrize(
    "options",
    [
        {"depth": "deep", "cast": ["holt", "vaasa", "vire"]},
        {"depth": "standard", "cast": "experts"},
        {"depth": "standard", "cast": ["holt", "vaasa"], "private": True},
    ],
)
def test_the_estimate_is_near_the_bill(desk, options):
    session = desk.decide(**options)
    assert shown(desk, session)[options["depth"]].usd == pytest.approx(sum(c.cost for c in desk.calls()), rel=0.15)


def test_a_long_linked_note_is_counted_even_before_consent(desk):
    desk.write("Diary", prose(12_000, 0))
    desk.ask("Should I move? [[Diary]]", box=None, depth="quick", web=False)
    session = desk.run()
    session.send()
    desk.run()
    assert shown(desk, session)["quick"].usd == pytest.approx(sum(call.cost for call in desk.calls()), rel=0.2)


def test_a_wordier_model_raises_the_next_estimate(desk, script):
    script.wordiness = 2
    first = desk.decide(depth="quick")
    bill = first.status["cost_usd"]
    desk.ask("Should I rent a server?", name="Second")
    before, after = shown(desk, first)["quick"], shown(desk, desk.run())["quick"]
    assert before.usd == before.assumed_usd
    assert after.usd == pytest.approx((before.usd + bill) / 2, rel=0.02)


@pytest.mark.parametrize(
    ("past", "factor"),
    [
        ([], 1),
        ([0, 0, 0], 1),  # Local sessions and the demo cost nothing.
        ([0.02, 0.18, 0.2], 1),  # A script's one-line replies.
        ([1.5, 1.5, *[0] * 20], 1.5),
        ([1.4, 90, 1.4, 1.4], 1.4),
        ([90, 90], 4),
        ([*[2] * 30, *[0.6] * 10], 0.6),
    ],
)
def test_the_correction_follows_recent_real_sessions(past, factor):
    assert correction(past) == pytest.approx(factor)


def test_deeper_costs_more_and_takes_longer(session):
    quick, standard, deep = (estimated(session, depth) for depth in ("quick", "standard", "deep"))
    assert 0 < quick.usd < standard.usd < deep.usd
    assert 0 < quick.minutes < standard.minutes < deep.minutes


def test_members_answer_side_by_side_unless_the_settings_forbid_it(session):
    three = estimated(session, request={"cast": ("holt", "vaasa", "vire")})
    assert estimated(session).minutes < 1.2 * three.minutes
    assert estimated(session, parallel_calls=1).minutes > 3 * three.minutes
    assert estimated(session, parallel_calls=1).usd == estimated(session).usd


def test_a_local_session_is_free_and_each_seat_adds_time(session):
    local = {"provider": "local", "web": False}
    ten, two = estimated(session, request=local), estimated(session, request=local | {"cast": ("holt", "vire")})
    assert ten.usd == 0
    assert ten.minutes > 2 * two.minutes


def test_a_prefix_too_short_for_the_models_cache_is_paid_in_full(session):
    offline = {"web": False}
    same_prices = {"mine": Price(input=1, output=5)}
    short_minimum = estimated(session, "quick", offline, member_model="mine", prices=same_prices)
    assert estimated(session, "quick", offline, member_model="claude-haiku-4-5").usd > short_minimum.usd


def test_the_estimate_of_a_quick_session_is_near_the_bill(desk, quick):
    assert shown(desk, quick)["quick"].usd == pytest.approx(sum(call.cost for call in desk.calls()), rel=0.15)


def test_the_money_kept_back_covers_the_ballot(desk, quick):
    session = loaded(desk, quick)
    paid = sum(call.cost for call in desk.calls("ballot"))
    assert paid < ballot_money(session, load_settings()) < 5 * paid


@pytest.mark.parametrize(("mark", "label", "counts"), [("x", "This week", True), (" ", "Moving a mailbox", False)])
def test_only_a_session_that_ran_as_priced_corrects_the_estimate(desk, played_once, mark, label, counts):
    (session,) = played_once(lambda: [desk.decide(depth="quick", cast=["holt"], interrupt="needed")])
    tick(session.gate, label, mark=mark)
    session.send()
    desk.run()
    assert session.state == "done"
    assert (cost_ratio(loaded(desk, session)) > 0) is counts
