"""What the daemon uses at rest, and whether it holds up under many sessions. These run once, whatever the repeats."""

import os
import re
import time

from council_daemon.settings import Settings
from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.suggestions import wait_for_index
from tests.benchmarks.vaults import large_vault
from tests.desk import save

WINDOW = 5
WINDOWS = 3


def idle(repeats):
    """A rescan comes too seldom to wait for. A second daemon does one in each window, and its cost is spread out.

    The index is built by a process of its own, which has ended by then. A year's daily notes hold a ticked line and an
    unticked one each. The rescans are measured without `#ask-council` on those lines, and then with it.
    """
    with large_vault() as rig:
        rig.api.responder = Lifelike()
        with rig.running():
            rig.decide(depth="standard")
            wait_for_index(rig)
            time.sleep(2)  # The last rewrites of status.md and Daemon.md.
            rig.settle()
            before = rig.wake_ups
            resting = _cpu_in_windows(rig)
            wake_ups = (rig.wake_ups - before) * 60 / (WINDOW * WINDOWS)
            megabytes = rig.megabytes
        untagged, untagged_megabytes = _rescans(rig, "#some-day")
        rescans, tagged_megabytes = _rescans(rig, "#ask-council")
    shares = [
        100 * (rest / WINDOW + scan / Settings.rescan_seconds) for rest, scan in zip(resting, rescans, strict=True)
    ]
    yield Figure("Idle on 50,000 notes after a session: CPU, with the rescan", shares, "%", 0.23)
    yield Figure("… resident memory", [megabytes], "MB", 129)
    yield Figure("… wake-ups a minute between rescans", [wake_ups], "", aim=0)
    ratios = [tagged / plain for tagged, plain in zip(rescans, untagged, strict=True)]
    yield Figure("A rescan with 730 tagged lines, over the same with none: CPU", ratios, "×")
    yield Figure("… resident memory", [tagged_megabytes / untagged_megabytes], "×")


def crowd(repeats):
    with fresh_rig(latency=0.05) as rig, rig.running():
        requests = [rig.ask(interrupt="never", depth="standard") for _ in range(20)]
        together = [rig.finished(request) for request in requests]
        lost_together = _lost(rig, together)

        rig.api.latency, in_a_row, megabytes = 0, [], []
        for _ in range(200):
            in_a_row.append(rig.decide(depth="quick"))
            megabytes.append(rig.megabytes)
            rig.api.calls.clear()
    yield Figure("20 standard sessions at once all finish: entries lost", [lost_together], "", 0)
    yield Figure("Then 200 quick ones in a row all finish: entries lost", [_lost(rig, together + in_a_row)], "", 0)
    yield Figure("… resident memory over sessions 21 to 40", megabytes[20:40], "MB")
    yield Figure("… over sessions 181 to 200", megabytes[180:], "MB")


def _rescans(rig, tag):
    """The CPU time of each rescan, and the megabytes after them."""
    for day in range(365):
        note = rig.council / "Asked" / f"Day {day}.md"
        save(note, f"- [x] Was offer {day} fair? {tag}\n- [ ] Should I take offer {day + 1}? {tag}\n")
        os.utime(note, (0, 0))  # From before the daemon knew the vault, so nothing is asked.
    with rig.running(rescan_seconds=WINDOW):
        rig.settle()
        time.sleep(WINDOW)  # The first reads every note.
        return _cpu_in_windows(rig), rig.megabytes


def _cpu_in_windows(rig):
    used = []
    for _ in range(WINDOWS):
        before = rig.cpu_seconds
        time.sleep(WINDOW)
        used.append(rig.cpu_seconds - before)
    return used


def _lost(rig, sessions):
    """How many memory entries are missing or doubled: each voter owes one to each of its three notes."""
    notes = {path: path.read_text() for path in rig.council.glob("members/*/*.md")}
    return sum(
        notes[rig.council / "members" / step.removeprefix("vote/") / f"{note}.md"].count(f"/{session.id}/outcome") != 1
        for session in sessions
        for step in session.steps
        if re.fullmatch(r"vote/\w+", step)
        for note in ("journal", "on-the-user", "revisit")
    )
