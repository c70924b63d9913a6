"""Real git rebases, checks out and resets a vault that is being served. Its work succeeds, and nothing is bought."""

import subprocess

import pytest

from tests.desk import save, wait_for
from tests.trials import OPENING_CALLS, SMALL, SMALL_CALLS, in_mid_call, records

pytestmark = pytest.mark.sync

ASKS = SMALL | {"interrupt": "needed"}


def git(root, *arguments, check=True):
    line = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-C", root, *arguments]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip()


def commit(root):
    git(root, "add", "-A", "--", ".", ":!*.tmp")  # The daemon may be in the middle of a write.
    git(root, "commit", "-q", "--allow-empty", "-m", "Notes")
    return git(root, "rev-parse", "HEAD")


@pytest.fixture
def repository(desk):
    """A vault whose history has a session at each of its stages. Yields the commits by stage."""
    desk.watches = True
    git(desk.root, "init", "-q", "-b", "main")
    desk.run()
    stages = {"empty": commit(desk.root)}
    desk.ask(**ASKS)
    stages["asked"] = commit(desk.root)
    desk.run().send()
    stages["answered"] = commit(desk.root)
    desk.run()
    stages["done"] = commit(desk.root)
    desk.settings["settle_seconds"] = 1
    return stages


def commit_at_rest(desk):
    wait_for(lambda: "serving: true" in desk.daemon_note and "not promoted" in desk.daemon_note)
    commit(desk.root)


def let_it_look(desk):
    desk.ask("A marker?", name="Marker", box=" ")
    wait_for(lambda: "Marker" in desk.daemon_note)


def test_a_pull_that_rebases_sixty_commits_succeeds(desk, repository, tmp_path):
    upstream = tmp_path / "upstream"
    git(tmp_path, "clone", "-q", desk.root, upstream)
    git(upstream, "reset", "-q", "--hard", repository["empty"])
    save(upstream / "Theirs.md", "A note from another machine.")
    commit(upstream)
    for number in range(60):
        desk.write(f"Daily/{number}", "A day.")
        commit(desk.root)
    with desk.watching():
        commit_at_rest(desk)
        git(desk.root, "pull", "-q", "--rebase", upstream, "main")
        let_it_look(desk)
    assert (desk.root / "Theirs.md").exists()
    assert ([session.state for session in desk.sessions], len(desk.calls())) == (["done"], SMALL_CALLS)
    assert "need a fix" not in desk.daemon_note


@pytest.mark.parametrize("stage", ["asked", "answered"])
@pytest.mark.parametrize("running", [True, False])
def test_in_an_older_commit_it_waits_says_why_and_lets_git_switch_back(desk, repository, stage, running):
    note = desk.council / "Daemon is waiting.md"
    if not running:
        git(desk.root, "checkout", "-q", repository[stage])
    with desk.watching():
        if running:
            commit_at_rest(desk)
            git(desk.root, "checkout", "-q", repository[stage])
        wait_for(lambda: "older commit" in note.read_text())
        assert git(desk.root, "diff", "--name-only") == ""
        git(desk.root, "checkout", "-q", "main")
        let_it_look(desk)
    assert (note.exists(), desk.sessions[0].state, len(desk.calls())) == (False, "done", SMALL_CALLS)


def test_after_a_reset_the_session_says_that_it_has_gone_backwards(desk, repository):
    git(desk.root, "reset", "-q", "--hard", repository["answered"])
    assert "gone backwards" in desk.run().read("status")
    git(desk.root, "reset", "-q", "--hard", repository["done"])
    assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS)


def test_replies_wait_in_memory_while_a_rebase_is_stopped(desk, script, caplog):
    git(desk.root, "init", "-q", "-b", "main")
    desk.ask(**SMALL)
    with desk.watching():
        with in_mid_call(script, "interview") as asked:
            assert asked.wait(60)
            wait_for(lambda: "filed/first-opinion" in records(desk.sessions[0]) and "serving: true" in desk.daemon_note)
            commit(desk.root)
            commit(desk.root)
            git(desk.root, "rebase", "--autostash", "--exec", "false", "HEAD~1", check=False)
        wait_for(lambda: "middle of a rebase" in caplog.text and desk.calls("interview")[0].ended)
        assert "interview" not in records(desk.sessions[0]) and len(desk.calls()) == OPENING_CALLS
        git(desk.root, "rebase", "--continue")
        wait_for(lambda: desk.sessions[0].state == "done")
    assert len(desk.calls()) == SMALL_CALLS
