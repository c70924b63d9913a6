"""A session that has ended is packed into `record.md`."""

import json
import re
import shutil

import pytest

from tests.canaries import OFFLINE
from tests.desk import SEND, save, tick, type_under
from tests.trials import changes_nothing

OPEN_BOX = re.compile(r"^[\s>]*[-*+] \[ \]", re.MULTILINE)


def names(session):
    return {path.relative_to(session.path).as_posix() for path in session.path.rglob("*")}


def dead_links(root):
    texts = [path.read_text(encoding="utf-8") for path in root.rglob("*.md")]
    texts += [node.get("text", "") for path in root.rglob("*.canvas") for node in json.loads(path.read_text())["nodes"]]
    links = set(re.findall(r"\[\[([^\]|#\\]+)(?:#([^\]|\\]+))?", "\n".join(texts)))
    assert any(heading.startswith("round-") for _, heading in links)
    notes = {target: root / f"{target}.md" for target, _ in links if not (root / target).is_file()}
    return [
        (target, heading)
        for target, heading in links
        if target in notes
        and not (notes[target].is_file() and (not heading or f"# {heading}\n" in notes[target].read_text()))
    ]


@pytest.fixture
def before_packing(decided):
    """A session whose daemon died once `record.md` was written, just before it removed the first note."""
    return decided.unpack(keep_record=True)


def test_a_standard_session_leaves_fifteen_files_with_no_dead_link_and_no_stray_box(desk, script):
    script.stances = {"holt": "Self-host", "vale": "Self-host", "vire": "Self-host"}
    script.on("audit", numbers_matter=True)
    desk.write("Mail setup", "One mailbox.")
    desk.ask("Should I self-host my email? [[Mail setup]]")
    session = desk.run()
    type_under(session.gate, "How soon", "By Easter %% if I dare %%")
    session.send()
    answered = session.gate.read_text()
    desk.run()

    assert session.state == "done" and len(names(session)) <= 15
    assert {"brief.md", "initial-answers.md", "revised-answers.md", "votes.md", "worksheet.md"} < names(session)
    assert session.read("questions-1") == answered and "> By Easter" in session.read("record")
    assert dead_links(desk.root) == []
    notes = [path for path in desk.council.rglob("*.md") if "templates" not in path.parts]
    assert {path.name for path in notes if OPEN_BOX.search(path.read_text())} <= {"talk.md", "steps.md"}
    assert "Magnus Holt: Self-host · 70 → Self-host · 70" in session.status["stances"]
    assert changes_nothing(desk)


def test_talk_and_review_go_on_after_packing_and_leave_only_the_review(desk, decided):
    session = decided
    before = names(session)
    session.say("Is it safe?", "Promote", "Happened: the price doubled")
    desk.run()
    assert "Moderator on 3 words" in session.read("replies") and session.status["promoted"]
    assert "the price doubled" in session.gate.read_text()
    tick(session.gate, "followed", SEND)
    desk.run()
    assert names(session) - before == {"review.md"} and session.status["reviewed"]
    assert changes_nothing(desk)


@pytest.mark.parametrize("gone", [0, 1, 12, -1])
def test_a_crash_between_any_two_removals_is_finished_at_the_next_start(desk, before_packing, gone):
    session, calls = before_packing, len(desk.calls())
    record, steps = session.read("record"), session.steps
    for note in sorted((session / "turns").rglob("*.md"))[:gone]:
        note.unlink()
    (session / "turns/.council-0123456789ab.tmp").write_text("half")
    desk.run()
    assert (session.read("record"), session.steps, len(desk.calls())) == (record, steps, calls)
    assert not {"turns", "steer.md"} & names(session)


def test_notes_that_sync_brings_back_late_are_removed_again_but_not_the_users(desk, before_packing, tmp_path):
    session, calls = before_packing, len(desk.calls())
    shutil.copytree(session / "turns", tmp_path / "late")
    session.steer.touch()
    desk.run()
    record = session.read("record")
    shutil.copytree(tmp_path / "late", session / "turns")
    (session / "turns/request.md").unlink()
    (session / "turns/brief.md").write_text("")
    save(session / "turns/My thoughts.md", "Mine.")
    desk.run()
    assert (session.state, session.read("record"), len(desk.calls())) == ("done", record, calls)
    assert {name for name in names(session) if "turns/" in name} == {"turns/My thoughts.md"}


@pytest.mark.parametrize("kept", [0, 300, -200])
def test_a_record_that_is_cut_short_buys_nothing_and_is_not_written_over(desk, decided, kept):
    session = decided
    whole, calls = session.read("record"), len(desk.calls())
    save(session / "record.md", whole[:kept])
    session.say("Is it safe?")
    desk.run()
    assert "record.md is empty, cut short" in desk.daemon_note
    assert (session.read("record"), len(desk.calls())) == (whole[:kept], calls)
    (session / "record.md").write_bytes(b"\xef\xbb\xbf" + whole.replace("\n", "\r\n").encode())
    desk.run()
    assert len(desk.calls()) == calls + 1


def test_a_note_with_words_that_the_council_never_read_stays(desk):
    desk.ask(**OFFLINE)
    session = desk.run()
    session.send()
    save(session.steer, f"{session.read('steer')}- [ ] I forgot to tick this\n")
    desk.run()
    assert session.steer.exists()
    late = session.read("questions-1").replace("In your own words:", "In your own words: By Easter", 1)
    save(session.gate, late)
    desk.run()
    assert session.gate.read_text() == late and "was not read" in session.read("status")
