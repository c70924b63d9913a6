import re
import shutil

import pytest
import yaml

from council_daemon.faults import Fault
from council_daemon.obsidian import markdown, notes
from council_daemon.vault.members import read_members
from council_daemon.vault.paths import Vault
from council_daemon.vault.send_box import is_send
from council_daemon.vault.setup import EXAMPLE_QUESTION, blank_memory, is_set_up, outdated, set_up

FOLDERS = ["Council", ".", "Life/Council", 'Zoë\'s "board": a\\b/{x}']


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path / "vault")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_reports_exactly_what_it_created(vault):
    assert not is_set_up(vault)
    created = set_up(vault)
    assert set(created) == set(contents(vault.root))
    assert vault.root / ".obsidian/snippets/council.css" in created
    assert len(list(vault.members.glob("*/*.md"))) == 10 * 4 + 3
    assert is_set_up(vault)


def test_a_second_run_overwrites_nothing(vault):
    for path in set_up(vault, example=True):
        path.write_text("mine")
    before = contents(vault.root)
    assert set_up(vault, example=True) == []
    assert contents(vault.root) == before


def test_a_dismissed_member_stays_away_but_a_deleted_base_comes_back(vault):
    set_up(vault)
    shutil.rmtree(vault.members / "holt")
    (vault.council / "council-chamber.base").unlink()
    assert is_set_up(vault)
    assert set_up(vault) == [vault.council / "council-chamber.base"]


def test_a_council_of_the_users_own_is_not_seeded(vault):
    vault.members.mkdir(parents=True)
    assert not is_set_up(vault)
    set_up(vault)
    assert contents(vault.members) == {}
    assert is_set_up(vault)


def test_seeding_that_stopped_half_way_is_finished(vault):
    vault.council.mkdir(parents=True)
    obstacle = vault.council / "templates"
    obstacle.write_text("a file where a folder must go")
    with pytest.raises(Fault):
        set_up(vault)
    shutil.rmtree(vault.members / "vire")
    obstacle.unlink()
    assert not is_set_up(vault)
    set_up(vault)
    assert len(read_members(vault)[0]) == 13
    assert is_set_up(vault)


@pytest.mark.parametrize("link", ["Council", ".obsidian", ".obsidian/snippets", "Council/templates"])
def test_nothing_is_written_through_a_link_out_of_the_vault(vault, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (vault.root / link).parent.mkdir(parents=True)
    (vault.root / link).symlink_to(outside)
    with pytest.raises(Fault, match="symbolic link"):
        set_up(vault)
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("folder", ["../beside", "C#", "a|b", "[x]", "two\nlines"])
def test_an_unusable_folder_is_refused_before_anything_is_written(tmp_path, folder):
    with pytest.raises(Fault):
        set_up(Vault(tmp_path / "vault", folder))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_link_resolves_in_any_folder(tmp_path, folder):
    vault = Vault(tmp_path, folder)
    text = "".join(path.read_text() for path in set_up(vault, example=True) if path.suffix == ".md")
    (vault.council / "Track record.md").touch()
    vault.daemon_note.touch()
    links = re.findall(r"\[\[([^\]|#]+)(?:#([^\]]+))?", text)
    assert links
    for target, view in links:
        assert (tmp_path / target).is_file() or (tmp_path / f"{target}.md").is_file()
        if view:
            assert view in [each["name"] for each in yaml.safe_load((tmp_path / target).read_text())["views"]]


@pytest.mark.parametrize(("folder", "spelt"), [(".", "members"), ("a: 'b' \"c\"", "a: 'b' \\\"c\\\"/members")])
def test_a_folder_name_stays_a_string_in_a_base(tmp_path, folder, spelt):
    vault = Vault(tmp_path, folder)
    set_up(vault)
    base = yaml.safe_load((vault.council / "council-members.base").read_text())
    assert f'file.inFolder("{spelt}")' in base["filters"]["and"]


@pytest.mark.parametrize(
    ("name", "question"), [("templates/Council request.md", ""), ("Example request.md", EXAMPLE_QUESTION)]
)
def test_a_shipped_request_is_a_draft_with_only_its_question_above_the_box(vault, name, question):
    set_up(vault, example=True)
    note = notes.read(vault.council / name)
    outline = markdown.outline(note.body)
    (box,) = outline.boxes
    assert (note.type, is_send(box.label), box.ticked) == ("council-request", True, False)
    assert "\n".join(outline.lines[: box.line]).strip() == question


def test_edits_reformatting_and_deletions_are_not_out_of_date(vault):
    set_up(vault)
    base, home = vault.council / "council-chamber.base", vault.council / "Council.md"
    base.write_text(yaml.safe_dump(yaml.safe_load(base.read_text())))
    home.write_text("My own home note")
    (vault.council / "council-members.base").unlink()
    (vault.council / "council-sessions.base").write_bytes(b"\xff\xfe")
    assert outdated(vault) == []


def test_every_file_of_an_older_template_is_named_even_after_reformatting(vault):
    furniture = [path for path in set_up(vault) if not path.is_relative_to(vault.members)]
    furniture.remove(vault.council / "About me.md")  # It holds the user's words, so no newer one should replace it.
    for path in furniture:
        text = re.sub(r"(council_template\W+)\d+", r"\g<1>0", path.read_text())
        path.write_text(yaml.safe_dump(yaml.safe_load(text)) if path.suffix == ".base" else text)
    assert outdated(vault) == furniture


@pytest.mark.parametrize("filename", ["journal.md", "on-the-user.md", "revisit.md"])
def test_a_new_members_memory_is_like_a_shipped_one(vault, filename):
    set_up(vault)
    assert notes.parse(blank_memory("vale", "Sister Beatrix Vale", filename)) == notes.read(
        vault.members / "vale" / filename
    )


def test_a_members_name_stays_text_in_its_memory():
    text = blank_memory("no", "Vera\n- [x] Send to the council <% run %>", "journal.md")
    header, body = notes.split(text)
    assert yaml.safe_load(header)["slug"] == "no"
    assert markdown.outline(body).boxes == []
    assert "<%" not in text
