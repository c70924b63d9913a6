"""The shipped Bases and the daemon's notes, judged on a vault that the daemon wrote."""

import datetime as dt
import json
import re
import shutil
import threading

import pytest

from council_daemon.vault.paths import Vault
from council_daemon.vault.setup import set_up
from tests.council import Script
from tests.desk import properties, wait_for
from tests.fake_api import Reply
from tests.obsidian import judges
from tests.obsidian.own_desk import desk_at

pytestmark = pytest.mark.obsidian

CHAMBER = "Council/council-chamber.base"
GO, STAY = "Go now; sell the flat, the van and all the rest.", "Stay (for a year, at least)"


def fill(desk, script, copy):
    """Each session asks its own name."""

    def ask(name, **options):
        usual = {"cast": ["holt", "vale"], "options": [GO, STAY], "depth": "quick", "web": False, "interrupt": "never"}
        desk.ask(name, name=name, **usual | options)

    def session(name):
        return next(each for each in desk.sessions if each.id.endswith(f"_{name}"))

    desk.settings["sessions_per_hour"] = 100
    script.stances = {"holt": {1: STAY, 2: GO}}
    ask("reviewed")
    ask("due")
    ask("done", depth="standard", web=True)
    ask("promoted")
    ask("secret", private=True)
    for name in ("waiting", "cancelled", "paused"):
        ask(name, interrupt="needed")
    desk.run()
    for name in ("reviewed", "due"):
        session(name).say("Happened: price")
    for name, box in {"promoted": "Promote", "cancelled": "Cancel", "paused": "Pause"}.items():
        session(name).order(box)
    script.votes = {"vale": "vale"}
    ask("tied")
    desk.run()
    session("reviewed").send("followed", "Well", "came true")
    script.on("turn", member="vale", times=2, reply=Reply("{"))
    ask("failed")
    desk.run()
    release = threading.Event()
    script.on("turn", member="vale", round=2, reply=lambda call, usual: release.wait(60) and usual)
    desk.api.first_byte = 0
    ask("running", depth="standard")
    with desk.watching():
        wait_for(lambda: [each for each in desk.sessions if "running" in each.id and "→" in each.read("status")])
        shutil.copytree(desk.root, copy, ignore=shutil.ignore_patterns(".*.tmp"))
        release.set()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder, script = tmp_path_factory.mktemp("judged"), Script()
    with desk_at(folder, script) as desk:
        fill(desk, script, folder / "vault")
    return folder / "vault"


def note(session, name):
    return f"Council/sessions/2026-12-25_{session}/{name}"


def sessions(view):
    return sorted(row["path"].split("/")[2].removeprefix("2026-12-25_") for row in view["rows"])


def shown(view):
    """The cells, with each link reduced to its words."""
    return [[re.sub(r"\[\[.*\|(.*)\]\]", r"\1", str(c or "")) for c in row["cells"].values()] for row in view["rows"]]


DECIDED = ["done", "due", "private-question", "promoted", "reviewed"]


def test_each_session_is_in_the_right_lists(root):
    assert {name: sessions(view) for name, view in judges.views(root, CHAMBER).items()} == {
        "Needs you": ["due", "failed", "tied", "waiting"],
        "Running": ["paused", "running"],
        "Decided": DECIDED,
        "Next steps": ["done", "due", "private-question", "promoted"],
        "Reviews due": ["due"],
        "Unpromoted": ["done", "due", "reviewed"],
        "Hall": sorted([*DECIDED, "cancelled", "failed", "paused", "running", "tied", "waiting"]),
        "This request": [],
        "Member's turns": [],
        "Matrix": [],
        "Track record": ["holt.md", "vale.md"],
    }
    outcomes = judges.views(root, "Council/council-sessions.base")["All sessions"]
    assert sessions(outcomes) == DECIDED
    assert "secret" not in json.dumps(outcomes)


def test_a_request_shows_its_own_session_and_what_it_waits_for(root):
    [row] = judges.views(root, CHAMBER, "tied")["This request"]["rows"]
    assert row["cells"]["formula.next"] == f"[[{note('tied', 'questions-1')}.md|Your answers]]"


@pytest.mark.parametrize("name", ["status", "turns/round-1/holt"])
def test_the_matrix_has_each_members_turns_in_order(root, name):
    matrix = judges.views(root, CHAMBER, note("running", name))["Matrix"]
    [row] = matrix["rows"]
    assert row["cells"]["note.stances"] == [f"Magnus Holt: {STAY} · 70 → {GO} · 70", f"Sister Beatrix Vale: {GO} · 70"]


def test_a_persona_shows_where_it_alone_stood_in_each_session_but_a_private_one(root):
    rows = judges.views(root, CHAMBER, "Council/members/holt/persona")["Member's turns"]["rows"]
    stood = {row["path"].split("/")[-2].partition("_")[2]: row["cells"]["formula.stood"] for row in rows}
    assert stood.keys() == {"reviewed", "due", "done", "promoted", "tied", "failed", "running"}
    assert (stood["due"], stood["done"]) == (f"Magnus Holt: {STAY} · 70", f"Magnus Holt: {STAY} · 70 → {GO} · 70")


def test_a_step_whose_day_has_passed_is_overdue(root):
    cells = [row["cells"] for row in judges.views(root, CHAMBER)["Next steps"]["rows"] if "_done" in row["path"]]
    assert cells[0]["formula.step_due"] == "28 Dec 2026 · 1 overdue"
    assert "steps.md|Start a trial" in cells[0]["formula.step"]


def test_obsidians_yaml_and_ours_read_the_same_properties(root):
    ours = {path.relative_to(root).as_posix(): properties(path) for path in root.rglob("*.md")}
    assert judges.properties(root) == json.loads(json.dumps(ours, default=dt.date.isoformat))


def test_every_link_resolves(root):
    notes = [*root.rglob("*.md"), *root.rglob("*.canvas")]
    links = {(path, target) for path in notes for target in re.findall(r"\[\[([^\]|#\\]+)", path.read_text())}
    assert len(links) > 100
    assert not [link for link in links if not ((root / link[1]).is_file() or (root / f"{link[1]}.md").is_file())]


def test_nothing_scrolls_sideways_on_a_phone(root):
    notes = ["Council/Council", "Council/Daemon", "Council/Track record", "Council/members/holt/persona"]
    notes += [note(session, "questions-1") for session in ("waiting", "tied", "failed", "due")]
    notes += [note("done", name) for name in ("outcome", "votes", "revised-answers", "record")]
    notes += [note("running", "status"), note("reviewed", "review")]
    assert judges.overflows(root, notes) == dict.fromkeys(notes, 0)


@pytest.mark.parametrize("folder", ["Council", ".", 'Zoë\'s "board": a\\b/{x}'])
def test_the_roster_lists_thirteen_in_any_folder(tmp_path, folder):
    vault = Vault(tmp_path, folder)
    set_up(vault)
    rows = judges.views(tmp_path, vault.relative(vault.council / "council-members.base"))["The Council"]["rows"]
    assert [row["cells"]["note.voting"] for row in rows] == [True] * 10 + [False] * 3


def test_the_home_note_draws_its_five_lists(root):
    assert judges.render(root, "Council/Council").count('<div class="bases-embed">') == 5


def test_the_judge_objects_to_an_unknown_function(tmp_path):
    (tmp_path / "bad.base").write_text("filters: nonsense(1)\nviews: [{type: table, name: All, order: [file.name]}]")
    with pytest.raises(AssertionError, match="nonsense"):
        judges.views(tmp_path, "bad.base")
