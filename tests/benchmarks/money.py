"""What each depth costs by role, by the stand-in's own price table, beside the interview's estimate.

The interview prices every planned round at much the same lengths as `lifelike`, so this checks its arithmetic and not
those lengths. Wordier replies check how it is corrected from earlier bills.
"""

import re
from collections import defaultdict

from council_daemon.vault.session.session_folders import is_packed
from tests.benchmarks.figures import Figure, Table
from tests.benchmarks.lifelike import Lifelike, prose
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.waves import input_bill
from tests.council import round_of, task_of
from tests.desk import SessionFolder

SESSIONS = {
    "quick": {"depth": "quick"},
    "standard": {"depth": "standard"},
    "standard, agreed": {"depth": "standard"},
    "deep": {"depth": "deep"},
    "standard, experts": {"depth": "standard", "cast": "experts"},
}
ROLES = {
    "Moderator": ("interview", "brief", "experts", "merge", "synthesis"),
    "Researcher": ("topics", "research"),
    "Members: round 1": ("turn",),
    "Members: debate": ("debate",),
    "Members: ballot": ("ballot",),
    "Members: memory": ("memory",),
    "Scribe": ("digest", "tie"),
    "Synthesizer": ("first-opinion", "advice"),
    "Auditor": ("audit", "worksheet", "check"),
}
LIMITS = {"quick": (0.75, 0.5), "standard": (2.25, 2.0), "standard, agreed": (1.6, 1.5), "Reconsider": (1.25, 0.75)}
"""What each must reach, and what it aims for."""
WORDY = 1.6


def money(repeats):
    """The stand-in's bill is the same every time, so each session runs once."""
    estimates, calls = {}, {}
    for name, options in SESSIONS.items():
        with fresh_rig(Lifelike(agrees="agreed" in name)) as rig, rig.running():
            estimates[name], calls[name] = _hold(rig, **options)
            if name == "standard":
                calls["Reconsider"] = _reconsider(rig)
    for name, limits in LIMITS.items():
        yield Figure(f"The bill on Claude: {name}", [_bill(calls[name])], "$", *limits)
    for name, estimate in estimates.items():
        yield Figure(f"Estimate's distance from the bill: {name}", [_error(estimate, calls[name])], "%", 30)

    with fresh_rig(Lifelike(WORDY)) as rig, rig.running():
        first, second = (_error(*_hold(rig, depth=depth)) for depth in ("quick", "standard"))
    yield Figure(f"… with replies {WORDY}× as long as assumed: a first session, quick", [first], "%")
    yield Figure("… the next, standard, corrected from it", [second], "%", 30)

    by_role = [_by_role(each) for each in calls.values()]
    rows = [[role, *(_bill(each[role]) for each in by_role)] for role in ROLES]
    rows += [
        ["**Bill**", *map(_bill, calls.values())],
        ["… of which input", *map(input_bill, calls.values())],
    ]
    yield Table(["At assumed lengths", *calls], [[name, *(f"${usd:.2f}" for usd in row)] for name, *row in rows])


def _hold(rig, **options):
    """Accept the interview as it stands. Return the estimate that it showed, and the session's calls."""
    before = len(rig.api.calls)
    request = rig.ask(**options)
    session = rig.session_of(request, reaching="questions-1")
    shown = re.search(rf"At {options['depth']} depth.*?\$([\d.]*\d)", session.read("questions-1"))
    session.send()
    rig.finished(request)
    rig.until(lambda: session.state == "done")
    return float(shown[1]), rig.api.calls[before:]


def _reconsider(rig):
    """The calls that reconsider the vault's one session, on a later day, when nothing of it is in the cache."""
    rig.settle()
    rig.api.cache.clear()
    before, (earlier,) = len(rig.api.calls), rig.council.glob("sessions/*")
    SessionFolder(earlier).say(f"Reconsider: {prose(30, 0)}")
    rig.until(lambda: sum(map(is_packed, rig.council.glob("sessions/*"))) == 2)
    return rig.api.calls[before:]


def _by_role(calls):
    grouped = defaultdict(list)
    for call in calls:
        task = "debate" if call.task == "turn" and round_of(call) > 1 else task_of(call)
        grouped[next(role for role, tasks in ROLES.items() if task in tasks)].append(call)
    return grouped


def _bill(calls):
    return sum(call.cost for call in calls)


def _error(estimate, calls):
    return 100 * abs(estimate / _bill(calls) - 1)
