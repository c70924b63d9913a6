"""`init --update`, on what release 1's `init` wrote and on a vault that release 1 served."""

import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from council_daemon.vault import setup, template_updates
from council_daemon.vault.paths import Vault

TESTS = Path(__file__).parents[1]
SEEDED, SERVED = TESTS / "releases" / "init-1", TESTS / "vaults" / "format-1"
HOME, BASE, CSS = "Council/Council.md", "Council/council-chamber.base", ".obsidian/snippets/council.css"
HOLT = "Council/members/holt/persona.md"


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(SEEDED, tmp_path / "old vault")


def contents(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def fresh(tmp_path, folder="Council"):
    setup.set_up(Vault(tmp_path / "fresh", folder))
    return contents(tmp_path / "fresh")


def change(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_doctor_names_the_command_that_makes_an_old_vault_like_a_new_one(cli, root, tmp_path):
    command = cli("doctor", root).out.partition("Run `council-daemon ")[2].partition("`")[0]
    done = cli(*shlex.split(command))
    assert (done.code, "Kept" in done.out) == (0, False)
    assert contents(root) == fresh(tmp_path)
    assert "is up to date" in cli("init", root, "--update").out
    assert "--update" not in cli("doctor", root).out


def test_sessions_memory_and_dismissals_stay_as_they_were(cli, tmp_path):
    root = shutil.copytree(SERVED, tmp_path / "served")
    before, new = contents(root), fresh(tmp_path)
    assert cli("init", root, "--update").code == 0
    changed = {name: text for name, text in contents(root).items() if before.get(name) != text}
    assert changed.items() <= new.items()
    assert set(changed) == {
        *(HOME, BASE, CSS, "Council/council-sessions.base", "Council/templates/Council request.md"),
        *(f"Council/members/{slug}/persona.md" for slug in ("holt", "vaasa", "vale", "auditor")),
        "Council/About me.md",
    }


def test_plain_init_replaces_nothing(cli, root):
    before = contents(root)
    cli("init", root)
    assert before.items() <= contents(root).items()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (HOME, "## Running", "## running"),
        (BASE, "limit: 25", "limit: 50"),
        (BASE, "views:", "# Mine.\nviews:"),
        (BASE, "views:", "views: [unclosed"),
        (CSS, "100%", "90%"),
        (HOLT, "model: sonnet", "model: opus"),
        (HOLT, "pessimism", "gloom"),
    ],
)
def test_an_edited_file_is_kept_and_named(cli, root, tmp_path, name, old, new):
    change(root / name, old, new)
    mine = (root / name).read_bytes()
    assert f"Kept, because you have edited them:\n  {name}\n" in cli("init", root, "--update").out
    assert contents(root) == fresh(tmp_path) | {name: mine}


def test_other_line_ends_a_byte_order_mark_and_obsidians_own_saving_are_no_edits(cli, root, tmp_path):
    base = yaml.safe_load((root / BASE).read_text(encoding="utf-8"))
    for view in base["views"]:
        view["order"] = [column.removeprefix("note.") for column in view["order"]]
        view.setdefault("sort", [])
    (root / BASE).write_text(yaml.safe_dump(base | {"summaries": {}}, width=40))
    change(root / HOLT, 'name: "Magnus Holt"', "name: Magnus Holt")
    for name in (HOME, BASE, CSS, HOLT):
        (root / name).write_bytes(b"\xef\xbb\xbf" + (root / name).read_bytes().replace(b"\n", b"\r\n"))
    assert "Kept" not in cli("init", root, "--update").out
    assert contents(root) == fresh(tmp_path)


@pytest.mark.parametrize("folder", ["Life/My council", "templates", "Zoë's"])
def test_a_council_that_obsidian_moved_gets_links_to_where_it_is(root, tmp_path, folder):
    (root / folder).parent.mkdir(exist_ok=True)
    (root / "Council").rename(root / folder)
    for note in ("Council.md", "templates/Council request.md"):
        change(root / folder / note, "[[Council/", f"[[{folder}/")
    assert template_updates.update(Vault(root, folder)).kept == []
    assert (root / folder / "Council.md").read_bytes() == fresh(tmp_path, folder)[f"{folder}/Council.md"]


def test_a_link_or_an_unreadable_file_is_left_alone(cli, root, tmp_path):
    shared = (root / CSS).rename(tmp_path / "shared.css")
    (root / CSS).symlink_to(shared)
    (root / HOME).write_bytes(b"\xff\xfe")
    assert f"edited them:\n  {CSS}\n  {HOME}\n" in cli("init", root, "--update").out
    assert ((root / CSS).is_symlink(), shared.read_bytes()) == (True, (SEEDED / CSS).read_bytes())


def test_a_mistyped_path_is_not_made_into_a_vault(cli, tmp_path):
    done = cli("init", tmp_path / "nowhere", "--update")
    assert (done.code, "There is no folder" in done.err, (tmp_path / "nowhere").exists()) == (1, True, False)
