"""Renaming, sorting, losing and restoring the council's folders buys no call, and loses nothing in silence."""

import asyncio
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import council_daemon
from council_daemon.api.vaults import open_vault
from council_daemon.faults import Fault
from council_daemon.host.doctor import examine
from council_daemon.settings.loading import load_settings
from tests.desk import SEND, Desk, SessionFolder, properties, save, tick, untick, wait_for
from tests.trials import (
    OPENING_CALLS,
    SMALL,
    SMALL_CALLS,
    changes_nothing,
    in_mid_call,
    records,
    wait_briskly,
    wait_for_first_opinion,
    wipe_state,
)

pytestmark = pytest.mark.usefixtures("watched")

ASKS = SMALL | {"interrupt": "needed"}
OTHER = "Should I move house?"


def move(old, new):
    new.parent.mkdir(parents=True, exist_ok=True)
    return old.rename(new)


def synced_files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".tmp")


def move_by_sync(old, new, known=()):
    """File by file, and leaving behind the empty folders. It moves the files that the other device has `known`."""
    for path in known or synced_files(old):
        move(path, new / path.relative_to(old))
        if path.name == "steer.md":
            time.sleep(0.02)  # So that the daemon looks at a session whose records have yet to follow.
    return new


class TestTheCouncil:
    @pytest.mark.parametrize("name", ["90 Council", "Areas/Advice"])
    def test_it_is_found_where_it_went(self, desk, played_once, name):
        [session] = played_once(lambda: [desk.decide(name="Council/Mail", **SMALL)])
        council = move(desk.council, desk.root / name)
        wipe_state()
        desk.run()
        assert (desk.council.exists(), len(desk.calls())) == (False, SMALL_CALLS)
        assert properties(council / "sessions" / session.id / "status.md")["request"] == f"[[{name}/Mail]]"
        assert changes_nothing(desk)
        assert council_daemon.promote(desk.root, session.id).path.parent == council / "decisions"

        async def findings():
            settings = load_settings()
            return [finding async for finding in examine(settings, open_vault(desk.root, settings))]

        assert f"It was found in {name}" in str(asyncio.run(findings()))

    @pytest.mark.parametrize("how", [move, move_by_sync])
    def test_it_is_followed_in_mid_call(self, desk, script, skip_time, how):
        desk.settings["settle_seconds"] = 2
        desk.ask(**SMALL)
        with desk.watching():
            with in_mid_call(script, "turn"):
                wait_for_first_opinion(desk)
                wait_for(lambda: len(desk.calls("turn")) and "thinking" in desk.sessions[0].read("status"))
                id = desk.sessions[0].id
                council = how(desk.council, desk.root / "90 Council")
            wait_briskly(skip_time, lambda: SessionFolder(council / "sessions" / id).state == "done")
        assert len(desk.calls()) == SMALL_CALLS
        assert f"90 Council/sessions/{id}" in (council / "members/holt/journal.md").read_text()

    def test_what_was_written_before_sync_brought_the_move_follows(self, desk, script, skip_time):
        desk.settings["settle_seconds"] = 2
        desk.ask(**SMALL)
        with desk.watching():
            with in_mid_call(script, "memory") as is_remembering:
                with in_mid_call(script, "turn") as is_debating:
                    assert is_debating.wait(60)
                    wait_for_first_opinion(desk)
                    known, id = synced_files(desk.council), desk.sessions[0].id
                assert is_remembering.wait(60)
                council = move_by_sync(desk.council, desk.root / "90 Council", known)
            session = SessionFolder(council / "sessions" / id)
            wait_briskly(skip_time, lambda: session.state in ("done", "paused"))
        assert (session.state, len(desk.calls())) == ("done", SMALL_CALLS)
        assert session.outcome["winner"] and not list(desk.council.glob("sessions/*/turns/**/*.md"))

    def test_of_two_it_does_not_guess(self, desk):
        desk.run()
        shutil.copytree(move(desk.council, desk.root / "One"), desk.root / "Two")
        with pytest.raises(Fault, match="One and Two"):
            desk.run()
        assert not desk.council.exists()

    def test_a_vault_inside_the_vault_keeps_its_own(self, desk):
        Desk(desk.root / "Inner", desk.api)
        shutil.rmtree(desk.council)
        assert desk.decide(depth="instant").state == "done"


class TestASession:
    @pytest.mark.parametrize("place", ["2026/12/{}", "Mail", "Old/Mail"])
    def test_it_works_under_any_name_and_at_any_depth(self, desk, interviewed, place):
        first = interviewed
        place = place.format(first.id)
        session = SessionFolder(move(first.path, desk.vault.sessions / place))
        session.send()
        session.order("Promote")
        desk.run()
        assert (session.state, session.status["promoted"], len(desk.calls())) == ("done", True, SMALL_CALLS)
        assert f"sessions/{place}/status" in (desk.council / "Requests.md").read_text()
        assert [summary.id for summary in council_daemon.list_sessions(desk.root)] == [session.id]
        assert changes_nothing(desk)

        desk.ask(OTHER, name="Next", follows=f"[[Council/sessions/{place}/outcome]]", **ASKS)
        assert f"sessions/{place}/status" in desk.run().gate.read_text()
        assert "Move to Fastmail on your own domain" in desk.calls()[-1].text
        assert council_daemon.forget(desk.root, first.id).removed_from
        assert "gist" not in desk.memory("holt")

    def test_one_that_is_moved_out_of_sessions_is_named_until_it_is_back(self, desk, interviewed, skip_time):
        session = interviewed
        with desk.watching():
            away = move(session.path, desk.root / "Archive" / "Mail")
            said = "[[Archive/Mail/status|Mail]] — It was moved out of Council/sessions"
            wait_briskly(skip_time, lambda: said in desk.daemon_note)
            SessionFolder(away).send()
            move(away, session.path)
            wait_briskly(skip_time, lambda: session.state == "done" and "moved out" not in desk.daemon_note)
        assert len(desk.calls()) == SMALL_CALLS

    def test_a_copy_or_one_with_nothing_to_come_may_lie_anywhere(self, desk, decided):
        session = decided
        away = SessionFolder(shutil.copytree(session.path, desk.root / "Archive"))
        desk.run()
        assert "moved out" not in desk.daemon_note
        shutil.rmtree(session.path)
        desk.run()
        assert "moved out" in desk.daemon_note  # Its review would never come.
        away.talk.unlink()
        desk.run()
        assert "moved out" not in desk.daemon_note

        cancelled = desk.decide(OTHER, name="Next", **ASKS)
        tick(cancelled.steer, "Cancel")
        desk.run()
        move(cancelled.path, desk.root / "Dropped")
        desk.run()
        assert "moved out" not in desk.daemon_note

    def test_a_private_one_stays_private_in_a_sub_folder(self, desk):
        session = desk.decide("Is Marzipan wise?", private=True, **SMALL)
        move(session.path, desk.vault.sessions / "2026" / "Sweets")
        desk.decide(f"{OTHER} [[Council/sessions/2026/Sweets/outcome]]", name="Next", **SMALL)
        assert not [call for call in desk.calls()[-SMALL_CALLS:] if "Marzipan" in call.text]

    @pytest.mark.parametrize("how", [move, move_by_sync])
    @pytest.mark.parametrize("place", ["Mail", "2026/{}"])
    def test_it_is_followed_in_mid_call(self, desk, script, skip_time, how, place):
        desk.settings["settle_seconds"] = 2
        desk.ask(**SMALL)
        with desk.watching():
            with in_mid_call(script, "turn"):
                wait_for_first_opinion(desk)
                wait_for(lambda: len(desk.calls("turn")) and "thinking" in desk.sessions[0].read("status"))
                old = desk.sessions[0]
                session = SessionFolder(how(old.path, desk.vault.sessions / place.format(old.id)))
            wait_briskly(skip_time, lambda: session.state == "done")
        assert len(desk.calls()) == SMALL_CALLS
        assert "need a fix" not in desk.daemon_note

    def test_one_whose_notes_come_back_before_its_records_keeps_the_call_that_is_under_way(
        self, desk, script, skip_time
    ):
        desk.settings["settle_seconds"] = 2
        desk.ask(**ASKS)
        with desk.watching():
            with in_mid_call(script, "interview"):
                wait_for_first_opinion(desk)
                session = desk.sessions[0]
                wait_for(lambda: session.steer.exists() and (session / "status.md").exists())
                away = move_by_sync(session.path, desk.root / "Archive")
                wait_briskly(skip_time, lambda: "It was moved out of Council/sessions" in desk.daemon_note)
                move_by_sync(away, session.path)
            wait_briskly(skip_time, lambda: session.gates)
        assert len(desk.calls()) == OPENING_CALLS

    def test_a_reply_that_a_move_left_behind_follows_though_no_call_is_under_way(self, desk, script, skip_time):
        desk.settings["settle_seconds"] = 2
        desk.ask(**ASKS)
        with desk.watching():
            with in_mid_call(script, "interview"):
                wait_for_first_opinion(desk)
                old = desk.sessions[0]
                known = synced_files(old.path)
            wait_for(lambda: old.gates)
            session = SessionFolder(move_by_sync(old.path, desk.vault.sessions / "Mail", known))
            wait_briskly(skip_time, lambda: session.gates)
            session.send()
            wait_for(lambda: session.state == "done")
        assert len(desk.calls()) == SMALL_CALLS

    @pytest.mark.parametrize("place", ["Mail", "2026/{}"])
    def test_the_new_half_of_a_move_waits_for_the_old_to_go(self, desk, interviewed, place):
        old = interviewed
        session = SessionFolder(shutil.copytree(old.path, desk.vault.sessions / place.format(old.id)))
        session.send()
        desk.run()
        assert len(desk.calls()) == OPENING_CALLS
        assert "wait for sync" in desk.daemon_note
        shutil.rmtree(old / "turns")
        desk.run()
        assert (session.state, len(desk.calls())) == ("done", SMALL_CALLS)
        assert "need a fix" not in desk.daemon_note

    @pytest.mark.parametrize(("stage", "name"), [("decided", "record.md"), ("interviewed", "turns")])
    def test_the_loss_of_its_records_is_named(self, desk, request, tmp_path, stage, name):
        session, calls = request.getfixturevalue(stage), len(desk.calls())
        place = session / name
        move(place, tmp_path / "trash")
        desk.run()
        assert "Its records, in record.md and the folder turns, are gone" in desk.daemon_note
        move(tmp_path / "trash", place)
        desk.run()
        assert ("need a fix" in desk.daemon_note, len(desk.calls())) == (False, calls)

    def test_whichever_record_is_lost_it_is_named_and_not_bought_again(self, desk, decided):
        session = decided.unpack()
        for step in sorted(records(session) - {"done", "progress-1"}):
            record = session / "turns" / f"{step}.md"
            whole = record.read_text()
            record.unlink()
            session.talk.touch()
            desk.run(once=True)
            assert f"turns/{step}.md is missing" in desk.daemon_note
            record.write_text(whole)
        assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS)


class TestAMember:
    def test_a_renamed_folder_is_followed(self, desk, decided):
        session = desk.decide("Should I leave Fastmail email?", name="Later", **ASKS)
        move(desk.vault.members / "holt", desk.vault.members / "magnus")
        session.send()
        desk.run()
        assert "The lesson of holt" in desk.calls("turn", member="holt")[-1].text
        assert session.id in desk.memory("magnus")

    def test_a_lost_one_is_named(self, desk, interviewed):
        session = interviewed
        shutil.rmtree(desk.vault.members / "holt")
        session.send()
        assert "members/holt is gone" in desk.run().read("status")


class TestABackup:
    def restore(self, desk, backup):
        shutil.rmtree(desk.root)
        shutil.copytree(backup, desk.root)

    def test_a_session_that_has_gone_backwards_waits_until_it_is_back(self, desk, interviewed, tmp_path):
        session = interviewed
        session.send()
        older = shutil.copytree(desk.root, tmp_path / "older")
        desk.run()
        newer = shutil.copytree(desk.root, tmp_path / "newer")
        self.restore(desk, older)
        assert desk.run().state == "paused"
        assert "gone backwards" in session.read("status")
        assert changes_nothing(desk)
        self.restore(desk, newer)
        assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS)

    def test_another_machine_knows_that_from_the_outcome(self, desk, decided):
        session = decided.unpack()
        for step in records(session) - {"request"}:
            (session / "turns" / f"{step}.md").unlink()
        wipe_state()
        assert (desk.run().state, len(desk.calls())) == ("paused", SMALL_CALLS)

    def test_a_request_whose_session_is_not_in_it_needs_a_new_tick(self, desk, tmp_path):
        desk.run()
        request = desk.ask(**ASKS)
        older = shutil.copytree(desk.root, tmp_path / "older")
        desk.run()
        self.restore(desk, older)
        assert (desk.run(), len(desk.calls())) == (None, OPENING_CALLS)
        assert "gone backwards" in desk.daemon_note
        for action in (untick, tick):
            action(request, SEND)
            desk.run()
        assert len(desk.sessions) == 1


class TestAFirstSync:
    @pytest.fixture
    def origin(self, desk, decided, tmp_path):
        """Another machine's vault, with a finished session. Its files are listed with the request first."""
        decided.unpack()
        origin = Desk(desk.root.rename(tmp_path / "origin"), desk.api, seeded=False)
        Desk(desk.root, desk.api)  # This machine's is new.
        wipe_state()
        desk.settings["settle_seconds"] = 60
        first = [origin.root / "Request.md", origin.sessions[0] / "turns/request.md"]
        return origin.root, [*first, *sorted({*origin.council.glob("sessions/**/*.md")} - {*first})]

    def carry(self, desk, root, paths):
        for path in paths:
            target = desk.root / path.relative_to(root)
            save(target, path.read_text())
            os.utime(target, (0, 0))
            time.sleep(0.005)  # So that the daemon looks in between.

    def test_a_request_and_half_a_session_wait_for_the_rest(self, desk, origin, skip_time):
        with desk.watching():
            wait_for(lambda: skip_time(60) or "serving: true" in desk.daemon_note)
            self.carry(desk, *origin)
            wait_for(lambda: skip_time(60) or "not promoted" in desk.daemon_note)
        assert (len(desk.sessions), len(desk.calls())) == (1, SMALL_CALLS)

    def test_so_does_a_daemon_that_starts_in_the_middle(self, desk, origin, skip_time):
        root, paths = origin
        for number in range(5):
            desk.write(f"Note {number}", "Text.")
        self.carry(desk, root, paths[:1])
        with ThreadPoolExecutor() as beside:
            daemon = beside.submit(desk.run, once=True)
            self.carry(desk, root, paths[1:])
            wait_for(lambda: skip_time(60) or daemon.done())
        daemon.result()
        assert (len(desk.sessions), len(desk.calls())) == (1, SMALL_CALLS)

    def test_a_tick_on_a_known_draft_waits_for_no_burst(self, desk):
        desk.settings["settle_seconds"] = 3600
        request = desk.ask(box=" ", **ASKS)
        with desk.watching():
            wait_for(lambda: "Drafts" in desk.daemon_note)
            desk.ask(OTHER, name="Arrived", **ASKS)
            tick(request, SEND)
            wait_for(lambda: desk.sessions[0].gates)
            desk.sessions[0].send()
            wait_for(lambda: desk.sessions[0].state == "done")
        assert len(desk.sessions) == 1
