"""The shipped Bases and notes, judged on hand-made sessions."""

import pytest
import yaml

from council_daemon.vault.layout import Vault
from council_daemon.vault.setup import set_up
from tests.obsidian import judges

pytestmark = pytest.mark.obsidian

CHAMBER = "Council/council-chamber.base"


def write(root, path, **properties):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(f"---\n{yaml.safe_dump(properties)}---\n")


def session(root, slug, day, state, problem, gate=False, decided=False, **more):
    folder, date = f"Council/sessions/{slug}", f"2026-12-{day:02}"
    shared = {"slug": slug, "date": date, "problem": problem}
    if gate:
        write(root, f"{folder}/questions-1.md", type="council-questions")
        more["waiting_on"] = f"[[{folder}/questions-1]]"
    if decided:
        write(root, f"{folder}/outcome.md", type="council-session", winner="holt", tied=False, tags=["a"], **shared)
        more["outcome"] = f"[[{folder}/outcome]]"
    status = {"type": "council-status", "council_status": state, "phase": "round 2", "cost_usd": 0.4}
    write(root, f"{folder}/status.md", **status, **shared, **more)
    for member in ("vale", "holt"):
        for number in (2, 1):
            turn = {"type": "council-record", "kind": "turn", "slug": slug, "member": member, "round": number}
            write(root, f"{folder}/turns/round-{number}/{member}.md", **turn)
    write(root, f"{folder}/turns/vote/holt.md", type="council-record", kind="ballot", slug=slug, member="holt")


def fill(root):
    set_up(Vault(root), example=True)
    write(root, "Council/Daemon.md", type="council-daemon")
    write(root, "Elsewhere/Example request.md", type="council-request")
    session(
        root, "email", 9, "waiting", "Should I self-host my email?", gate=True, request="[[Council/Example request]]"
    )
    session(root, "email-2", 8, "running", "Should I take the job in Oulu?", request="[[Elsewhere/Example request]]")
    session(root, "outage", 7, "waiting", "Sell the van?", waiting_on="[[Council/Daemon]]")
    session(root, "paused", 6, "paused", "Learn the cello?", request="[[Deleted]]")
    session(root, "cancelled", 5, "cancelled", "Paint the hall?")
    session(root, "private", 4, "done", "Private question", decided=True, promotable=False)
    session(root, "done", 3, "done", "Rent or buy?", decided=True, promotable=True, verdict="Rent for one more year")
    session(root, "due", 2, "done", "Get a dog?", gate=True, decided=True, review_due=True, verdict="Foster one first")
    write(root, "Council/track-record/holt.md", type="council-score", name="Holt", brier=0.2, forecasts=3)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("vault")
    fill(root)
    return root


def sessions(view):
    return [row["path"].split("/")[2] for row in view["rows"]]


def test_each_session_is_in_the_right_lists(root):
    assert {name: sessions(view) for name, view in judges.views(root, CHAMBER).items()} == {
        "Needs you": ["email", "outage", "due"],
        "Running": ["email-2", "paused"],
        "Decided": ["private", "done", "due"],
        "Reviews due": ["due"],
        "Unpromoted": ["done"],
        "Hall": ["email", "email-2", "outage", "paused", "cancelled", "private", "done", "due"],
        "This request": [],
        "Member's turns": [],
        "Matrix": [],
        "Track record": ["holt.md"],
    }


def test_needs_you_leads_straight_to_the_note_that_waits(root):
    assert [list(row["cells"].values()) for row in judges.views(root, CHAMBER)["Needs you"]["rows"]] == [
        ["[[Council/sessions/email/questions-1.md|Should I self-host my email?]]", "Your answers"],
        ["[[Council/Daemon.md|Sell the van?]]", "A fix"],
        ["[[Council/sessions/due/questions-1.md|Get a dog?]]", "A review"],
    ]


def test_a_request_shows_its_own_session_and_not_its_namesakes(root):
    assert sessions(judges.views(root, CHAMBER, "Council/Example request")["This request"]) == ["email"]


@pytest.mark.parametrize("note", ["status", "questions-1", "turns/round-1/holt"])
def test_the_matrix_follows_any_note_of_a_session(root, note):
    rows = judges.views(root, CHAMBER, f"Council/sessions/email/{note}")["Matrix"]["rows"]
    assert [(row["group"], row["cells"]["note.round"]) for row in rows] == [
        ("holt", 1),
        ("holt", 2),
        ("vale", 1),
        ("vale", 2),
    ]


def test_a_persona_shows_only_its_own_turns(root):
    rows = judges.views(root, CHAMBER, "Council/members/holt/persona")["Member's turns"]["rows"]
    assert [row["path"].split("/")[-1] for row in rows] == ["holt.md"] * 16


def test_sessions_are_listed_by_question_newest_first(root):
    rows = judges.views(root, "Council/council-sessions.base")["All sessions"]["rows"]
    assert [row["cells"]["formula.question"].split("|")[1] for row in rows] == [
        "Private question]]",
        "Rent or buy?]]",
        "Get a dog?]]",
    ]


@pytest.mark.parametrize("folder", ["Council", ".", 'Zoë\'s "board": a\\b/{x}'])
def test_the_roster_lists_twelve_in_any_folder(tmp_path, folder):
    vault = Vault(tmp_path, folder)
    set_up(vault)
    rows = judges.views(tmp_path, vault.relative(vault.council / "council-members.base"))["The Council"]["rows"]
    assert [row["cells"]["note.voting"] for row in rows] == [True] * 10 + [False] * 2


def test_obsidians_yaml_reads_a_name_with_quotes_in_it(root):
    assert judges.properties(root)["Council/members/lindholm/persona.md"]["name"] == 'Kai "Breaker" Lindholm'


def test_the_home_note_draws_its_four_lists(root):
    assert judges.render(root, "Council/Council").count('<div class="bases-embed">') == 4


def test_the_judge_objects_to_an_unknown_function(tmp_path):
    (tmp_path / "bad.base").write_text("filters: nonsense(1)\nviews: [{type: table, name: All, order: [file.name]}]")
    with pytest.raises(AssertionError, match="nonsense"):
        judges.views(tmp_path, "bad.base")
