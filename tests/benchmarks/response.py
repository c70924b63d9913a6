"""How soon the daemon answers: to a tick, to being started, and on the command line."""

import time

from council_daemon.protocol.intake.line_decision import AT_ONCE_SECONDS, MOST_AT_ONCE
from council_daemon.settings import Settings
from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike
from tests.benchmarks.rig import fresh_rig
from tests.benchmarks.vaults import large_vault, vault_with_history, write_notes
from tests.council import task_of
from tests.desk import QUESTION, save

GERMAN = "Soll ich meine E-Mail selbst hosten oder Fastmail nutzen?"


def tick(repeats):
    first, later, gate, arrived = [], [], [], []
    for _ in range(repeats):
        with fresh_rig() as rig, rig.running():
            rig.settle()
            first.append(_tick_a_draft(rig)[0])
            delay, session = _tick_a_draft(rig)
            later.append(delay)
            rig.settle()
            gate.append(rig.tick_to_call(session.gate))
            rig.until(lambda session=session: session.state == "done")
            rig.settle()
            before, saved = len(rig.api.calls), time.monotonic()
            rig.ask()
            arrived.append(1000 * (rig.until(lambda before=before: rig.api.calls[before:])[0].received - saved))
    yield Figure("Tick saved to first call, the first after start-up", first, "ms", 60)
    yield Figure("… a later request", later, "ms", 60)
    yield Figure("… Send in an interview", gate, "ms", 60)
    yield Figure("… a note that arrives already ticked", arrived, "ms", 300 + 1000 * Settings.settle_seconds)


def opinion(repeats):
    """The first question that is not plainly English has the classifier of languages loaded, and it then stays."""
    with fresh_rig(Lifelike(), latency=1) as rig, rig.running():
        english = [_wait_for_opinion(rig, QUESTION) for _ in range(repeats)]
        before = rig.megabytes
        first, *later = (_wait_for_opinion(rig, GERMAN) for _ in range(1 + repeats))
        grown = rig.megabytes - before
    yield Figure("Request to first opinion, over the model's own time", english, "ms", 300)
    yield Figure("… in German, the first after start-up", [first], "ms", 300)
    yield Figure("… a later one", later, "ms", 300)
    yield Figure("… the memory that German added", [grown], "MB")


def _wait_for_opinion(rig, question):
    """Milliseconds from the tick on a request to `first-opinion.md`, less the time that the model took."""
    request = rig.ask(question, box=" ")
    rig.settle()
    before, ticked = len(rig.api.calls), time.monotonic()
    rig.tick_to_call(request)
    rig.session_of(request, reaching="first-opinion")
    took = time.monotonic() - ticked
    [call] = (call for call in rig.api.calls[before:] if task_of(call) == "first-opinion")
    rig.session_of(request, reaching="questions-1")
    return 1000 * (took - (call.ended - call.received))


def line(repeats):
    """With the index off, so that its first build does not stand in the way. `index` measures a tick during that."""
    ticked, arrived = [], []
    with large_vault() as rig, rig.running(suggest=False):
        for number in range(repeats):
            note, text = (
                rig.council / "Asked" / f"Day {number}.md",
                f"- [ ] Should I take offer {number}? #ask-council\n",
            )
            rig.settle()
            save(note, text)
            time.sleep(AT_ONCE_SECONDS / MOST_AT_ONCE)  # Or the repeats would pass for an import.
            rig.settle()
            ticked.append(rig.tick_to_call(note, "offer"))
            rig.settle()
            before, saved = len(rig.api.calls), time.monotonic()
            save(note, f"{note.read_text()}- [x] Is this flat too dear? [[Note {number}]] #ask-council\n")
            call = rig.until(lambda before=before: rig.api.calls[before:])[0]
            arrived.append(1000 * (call.received - saved - Settings.settle_seconds))
    yield Figure("A line with #ask-council among 50,000 notes: tick to call", ticked, "ms", 500)
    yield Figure("… one with a link that arrives already ticked, from the note's settling", arrived, "ms", 500)


def start(repeats):
    seconds = []
    for _ in range(repeats):
        with large_vault() as rig:
            request = rig.ask()
            with rig.running() as started:
                seconds.append(_until_interview(rig, request) - started)
    yield Figure("Cold start on 50,000 notes, to a waiting request's interview", seconds, "s", 2)


def history(repeats):
    """The two vaults take turns, so that a slow moment of the machine's falls on both."""
    starts, ticks = {0: [], 1000: []}, {0: [], 1000: []}
    for _ in range(repeats):
        for sessions in starts:
            with vault_with_history(sessions) as rig:
                request = rig.ask()
                with rig.running() as started:
                    starts[sessions].append(_until_interview(rig, request) - started)
                    ticks[sessions].append(_tick_a_draft(rig)[0])
    for name, samples, unit in (("Start-up", starts, "s"), ("Tick", ticks, "ms")):
        ratios = [many / none for none, many in zip(*samples.values(), strict=True)]
        yield Figure(f"{name} with 1,000 finished sessions, over the same with none", ratios, "×", 1.2, 1.05)
        yield Figure("… with none", samples[0], unit)
        yield Figure("… with 1,000", samples[1000], unit)


def sync(repeats):
    delays = []
    with fresh_rig() as rig, rig.running():
        for number in range(repeats):
            request = rig.ask(box=" ")
            rig.settle()
            write_notes(rig.vault / f"Synced {number}", 5000, per_folder=10)
            delays.append(rig.tick_to_call(request))
            rig.session_of(request, reaching="questions-1")
    yield Figure("Tick to first call, straight after 5,000 notes are synced in", delays, "ms", 1000, 300)


def commands(repeats):
    with vault_with_history(100) as rig:
        lines = {"`--help`": ["--help"], "`list` with 100 sessions": ["list", "--vault", rig.vault]}
        for name, arguments in lines.items():
            times = []
            for _ in range(repeats):
                started = time.monotonic()
                rig.command(*arguments)
                times.append(1000 * (time.monotonic() - started))
            yield Figure(name, times, "ms", 300, 150)


def _tick_a_draft(rig):
    request = rig.ask(box=" ")
    rig.settle()
    return rig.tick_to_call(request), rig.session_of(request, reaching="questions-1")


def _until_interview(rig, request):
    rig.session_of(request, reaching="questions-1")
    return time.monotonic()
