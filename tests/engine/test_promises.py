"""What holds whatever happens: the user's bytes, no needless work, no repeated call, consent and caps."""

import itertools
import logging
import re
import shutil
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from council_daemon.vault.paths import Vault
from tests.desk import QUESTION, SEND, Desk, SessionFolder, save, tick
from tests.fake_api import EarlyClose, HttpError, Reply
from tests.host.test_alerts import phone  # noqa: F401
from tests.trials import SMALL, billed, changes_nothing, in_mid_call, money_adds_up, records, step_of, wipe_state

CAP = 0.5
FAULTS = [HttpError(529), HttpError(402, "billing_error"), EarlyClose(), Reply(stop_reason="refusal"), {"answer": 1}]
JOBS = st.sampled_from("AB")


class MovingDesk(Desk):
    """Its council's folder may move, and the settings are not told."""

    @property
    def sessions(self):
        vault = Vault(self.root, self.council.name)
        return [SessionFolder(vault.session_folders.of(id)) for id in vault.session_ids()]


class Household(RuleBasedStateMachine):
    """Two requests, a user, a sync tool and an unreliable API. The daemon is started afresh after every move."""

    def __init__(self, root, api, script, seen):
        super().__init__()
        wipe_state()
        api.calls.clear()
        script.rules.clear()
        self.desk, self.script, self.seen = MovingDesk(root, api), script, seen
        self.desk.settings |= {"monthly_cap": CAP, "retry_seconds": 0.001}
        self.names = itertools.count()
        self.requests = {job: self.desk.ask(self.question(job), name=job, box=" ", **SMALL) for job in "AB"}
        self.consented, self.history = set(), []
        self.send("A", "needed")

    def question(self, job):
        return f"Take job {job}?"

    def session(self, job):
        return next((each for each in self.desk.sessions if f"Take job {job}?" in each.read("turns/request")), None)

    def users_notes(self):
        theirs = ("*.md", "*/sessions/**/steer.md", "*/sessions/**/questions-*.md", "*/members/*/persona.md")
        return {path: path.read_bytes() for pattern in theirs for path in self.desk.root.glob(pattern)}

    @rule(job=JOBS, interrupt=st.sampled_from(["never", "needed"]))
    def send(self, job, interrupt):
        self.desk.ask(self.question(job), name=self.requests[job].stem, **SMALL | {"interrupt": interrupt})
        self.consented.add(job)

    @rule(job=JOBS, task=st.sampled_from(["interview", "brief", "turn"]), budget=st.sampled_from([0.1, 10]))
    def send_and_stop_the_daemon_in_mid_call(self, job, task, budget):
        self.desk.ask(self.question(job), name=self.requests[job].stem, **SMALL, budget=budget)
        self.consented.add(job)
        with in_mid_call(self.script, task) as asked, self.desk.watching(on_rest=asked.set):
            asked.wait(60)
        assert money_adds_up(self.desk)

    @rule(job=JOBS, keep=st.booleans())
    def rename_or_copy(self, job, keep):
        old, new = self.requests[job], self.desk.root / f"Note {next(self.names)}.md"
        self.requests[job] = (shutil.copy if keep else shutil.move)(old, new)

    @rule(fault=st.sampled_from(FAULTS), task=st.sampled_from(["brief", "turn", "ballot"]), times=st.integers(1, 6))
    def answer_the_gates_while_the_api_fails(self, fault, task, times):
        self.script.on(task, times=times, reply=lambda call, usual: self.seen.update([repr(fault)]) or fault)
        for session in self.desk.sessions:
            if session.gates and session.gate.exists() and SEND in session.gate.read_text():
                session.send()

    @precondition(lambda self: self.desk.sessions)
    @rule(mark=st.sampled_from("x "))
    def pause_or_resume(self, mark):
        if self.desk.sessions[0].steer.exists() and "] Pause" in self.desk.sessions[0].steer.read_text():
            tick(self.desk.sessions[0].steer, "Pause", mark=mark)

    @precondition(lambda self: self.history)
    @rule(data=st.data(), share=st.sampled_from([0, 0.5, 1]))
    def sync_brings_back_an_old_or_partial_note(self, data, share):
        self.bring_back(*data.draw(st.sampled_from(self.history)), share)

    def first_seen(self, name):
        return next((path, content) for path, content in self.history if path.name == name)

    def bring_back(self, path, content, share):
        if path.parent.exists():
            path.write_bytes(content[: int(len(content) * share)])

    @rule()
    def lose_the_state_folder(self):
        wipe_state()

    @rule()
    def lose_the_receipts(self):
        (self.desk.council / "Requests.md").unlink(missing_ok=True)

    @invariant()
    def the_promises_hold(self):
        desk, theirs, calls = self.desk, self.users_notes(), len(self.desk.calls())
        recorded = {job: records(session) for job in "AB" if (session := self.session(job))}
        desk.run()
        while self.script.rules:  # An outage ends, and the next start goes on.
            self.script.rules.clear()
            desk.run()

        packed = {path for session in desk.sessions if session.is_packed for path in (session.steer, *session.gates)}
        assert {path for path, _ in theirs.items() - self.users_notes().items()} <= {
            p for p in packed if not p.exists()
        }
        assert changes_nothing(desk)
        for call in desk.calls()[calls:]:
            job = re.search(r"Take job (.)\?", call.text)[1]  # The brief comes before any memory of the other.
            assert job in self.consented
            assert step_of(call) not in recorded.get(job, ())
        assert len(desk.sessions) <= len(self.consented)
        assert billed(desk) <= CAP
        assert money_adds_up(desk)

        kept = [*desk.council.glob("[DR]*.md"), *desk.council.glob("sessions/**/status.md")]
        notes = {path: path.read_bytes() for path in kept} | {
            p: b for p, b in theirs.items() if "members" not in p.parts
        }
        self.history += sorted(notes.items())
        self.seen.update(session.state for session in desk.sessions)
        self.seen.update(name for session in desk.sessions for name in (*session.gate_kinds, *records(session)))


def test_the_promises_hold_through_edits_sync_glitches_api_faults_and_restarts(desk, script, tmp_path):
    """Every move and every fault, since the seeded runs may leave some out."""
    house = Household(tmp_path / "house", desk.api, script, Counter())
    overloaded, no_credit, early_close, refusal, malformed = FAULTS
    fail = house.answer_the_gates_while_the_api_fails
    house.the_promises_hold()
    for move in (
        lambda: house.rename_or_copy("B", keep=False),
        lambda: fail(refusal, "brief", 6),
        lambda: house.bring_back(*house.first_seen("questions-1.md"), share=0.5),
        lambda: (house.pause_or_resume("x"), fail(malformed, "brief", 6)),
        house.lose_the_state_folder,
        lambda: (house.pause_or_resume(" "), fail(malformed, "brief", 6)),
        lambda: house.rename_or_copy("A", keep=True),
        lambda: fail(early_close, "brief", 6),
        house.lose_the_receipts,
        lambda: (fail(overloaded, "turn", 1), fail(no_credit, "ballot", 1)),
        lambda: house.bring_back(*house.first_seen("status.md"), share=1),
        lambda: house.send_and_stop_the_daemon_in_mid_call("B", "interview", budget=0.1),
        lambda: house.bring_back(*house.first_seen("Requests.md"), share=0),
    ):
        move()
        house.the_promises_hold()
    assert house.seen.keys() >= {"waiting", "paused", "done", "budget", "unanswered-1", *map(repr, FAULTS)}


class TidyHousehold(Household):
    """The user also moves things, and has backups."""

    def __init__(self, root, *others):
        self.linked, self.backup = root / "Jobs" / "Offer.md", None
        save(self.linked, "It pays more.")
        super().__init__(root, *others)

    def question(self, job):
        return f"Take job {job}? See [[{self.linked.parent.name}/Offer]]."

    @rule(job=JOBS)
    def archive_a_request_and_its_note_as_obsidian_does(self, job):
        old, new = self.linked.parent.name, f"Archive {next(self.names)}"
        self.linked = self.linked.parent.rename(self.desk.root / new) / self.linked.name
        self.rename_or_copy(job, keep=False)
        for note in self.desk.root.glob("*.md"):
            save(note, note.read_text().replace(f"[[{old}/", f"[[{new}/"))

    @rule()
    def rename_the_council(self):
        self.desk.council = self.desk.council.rename(self.desk.root / f"{next(self.names)} Council")

    @precondition(lambda self: self.session("A"))
    @rule(rename=st.booleans())
    def shelve_a_session(self, rename):
        session, shelf = self.session("A"), self.desk.council / "sessions" / f"Shelf {next(self.names)}"
        shelf.mkdir()
        session.path.rename(shelf / (f"Job {shelf.name}" if rename else session.id))

    @precondition(lambda self: self.backup)
    @rule()
    def restore_a_backup_and_think_better_of_it(self):
        root, calls = self.desk.root, len(self.desk.calls())
        present = root.rename(root.with_name(f"{root.name}-present"))
        shutil.copytree(self.backup, root)
        self.desk.run()
        assert self.desk.calls()[calls:] == []
        shutil.rmtree(root)
        present.rename(root)

    @invariant()
    def the_promises_hold(self):
        root, paid = self.desk.root, billed(self.desk)
        before = shutil.copytree(root, root.with_name(f"{root.name}-backup-{next(self.names)}"))
        super().the_promises_hold()
        if billed(self.desk) > paid:  # So this backup has paid work still to do.
            self.backup = before


def test_they_hold_in_any_order_and_when_things_are_moved_and_restored_too(desk, script, tmp_path):
    roots = (tmp_path / f"vault-{number}" for number in itertools.count())
    # No shrinking: each replay takes seconds, and the moves that failed are printed as they are.
    effort = settings(
        max_examples=4, stateful_step_count=10, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    run_state_machine_as_test(lambda: TidyHousehold(next(roots), desk.api, script, Counter()), settings=effort)


def test_they_hold_through_a_life_with_every_kind_of_move(desk, script, tmp_path):
    """The seeded runs may leave some out."""
    house = TidyHousehold(tmp_path / "house", desk.api, script, Counter())
    house.the_promises_hold()
    for move in (
        house.restore_a_backup_and_think_better_of_it,
        lambda: house.shelve_a_session(rename=True),
        lambda: house.archive_a_request_and_its_note_as_obsidian_does("A"),
        house.rename_the_council,
        lambda: house.session("A").send(),
        house.restore_a_backup_and_think_better_of_it,
    ):
        move()
        house.the_promises_hold()
    assert [session.state for session in house.desk.sessions] == ["done"]


def test_each_alert_is_sent_once(desk, monkeypatch, phone):  # noqa: F811
    desk.settings["notify"] = phone.url
    desk.ask(**SMALL | {"interrupt": "needed"})
    with monkeypatch.context() as keyless:
        keyless.delenv("ANTHROPIC_API_KEY")
        desk.run(), desk.run()
    session = desk.run()
    desk.run()
    session.send()
    desk.run(), desk.run()
    alerts = [phone.alerts.get(timeout=30) for _ in range(3)]
    assert [alert["title"] for alert in alerts] == ["Council: stuck", "Council: needs you", "Council: decided"]
    assert all("obsidian://open?" in alert["message"] for alert in alerts)
    assert phone.alerts.empty()


def test_the_log_names_the_session_but_holds_no_notes_text_and_no_key(desk, script, caplog):
    caplog.set_level(logging.DEBUG, "council_daemon")
    desk.write("Diary", "Marzipan is my secret.")
    desk.ask("Marzipan?", name="Broken", depth="marzipan")
    script.on("interview", threads=["Marzipan prices"])
    script.on("turn", times=1, stance="Marzipan")
    script.on("synthesis", reply=HttpError(400, message=f"Marzipan {desk.api.key}"))
    session = desk.decide(f"{QUESTION}\n\nMarzipan, as in [[Diary]].", **SMALL | {"web": True})
    assert f"{session.id}: decided" in caplog.text
    assert "marzipan" not in caplog.text.lower()
    assert desk.api.key not in caplog.text
    assert not any(desk.api.key.encode() in content for _, content in desk.snapshot().values())
