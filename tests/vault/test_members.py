import shutil

import pytest

from council_daemon.vault.members import read_members
from council_daemon.vault.paths import Vault
from council_daemon.vault.setup import set_up

TEN = ["tavsan", "okafor", "holt", "vale", "prochazka", "vaasa", "lindholm", "vire", "tintori", "koskela"]


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path / "vault")


def add(vault, slug, text="Counts the cost.", filename="persona.md"):
    path = vault.members / slug / filename
    path.parent.mkdir(parents=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def own(vault):
    """Everyone but the Auditor, whom every council has."""
    return [persona for persona in read_members(vault)[0] if persona.voting or persona.slug != "auditor"]


def slugs(vault):
    return [persona.slug for persona in own(vault)]


def test_the_shipped_ten_sit_first_and_the_rest_by_name(vault):
    set_up(vault)
    add(vault, "Zed")
    add(vault, "aunt-vera")
    assert slugs(vault) == [*TEN, "aunt-vera", "researcher", "scribe", "Zed"]


def test_shipped_personas_are_complete_and_short_enough_for_a_small_model(vault):
    set_up(vault)
    personas, faults = read_members(vault)
    assert faults == []
    assert [persona.slug for persona in personas if persona.voting] == TEN
    for persona in personas:
        assert persona.prior_job and persona.lens
        assert persona.model == ("haiku" if persona.slug == "scribe" else "sonnet")
        assert 170 <= len(persona.sheet.split()) <= 220
        assert all(part in persona.sheet for part in (persona.name, "**Voice:**", "**Method:**", "**Blind spot:**"))
        assert "never act it out" in persona.sheet


def test_no_members_folder_is_an_empty_council(vault):
    assert read_members(vault) == ((), [])


def test_a_bare_description_is_a_voting_member_named_after_its_folder(vault):
    add(vault, "ayşe")
    (persona,) = own(vault)
    assert (persona.name, persona.voting, persona.sheet) == ("ayşe", True, "Counts the cost.")


def test_a_copied_persona_takes_its_slug_from_the_folder(vault):
    add(vault, "vera", "---\nslug: holt\n---\nCounts the cost.")
    assert slugs(vault) == ["vera"]


def test_a_persona_saved_on_windows_reads_the_same(vault):
    add(vault, "a", "---\nname: Vera\ndebate_model: opus\n---\nOne.\nTwo.\n")
    add(vault, "b", "\ufeff---\r\nName: [Vera]\r\nDebate model: opus\r\nseat:\r\n---\r\nOne.\r\nTwo.\r\n", "Persona.md")
    clean, saved = own(vault)
    assert saved.model_copy(update={"slug": "a"}) == clean


@pytest.mark.parametrize(
    ("typed", "votes"), [("", True), ("Yes", True), ('"TRUE"', True), ("No", False), ("[false]", False), ("0", False)]
)
def test_voting_is_read_as_people_type_it(vault, typed, votes):
    add(vault, "vera", f"---\nvoting: {typed}\n---\nCounts the cost.")
    assert own(vault)[0].voting is votes


@pytest.mark.parametrize("folder", ["researcher", "Scribe"])
def test_the_staff_never_vote(vault, folder):
    add(vault, folder, "---\nvoting: true\n---\nTakes notes.")
    (persona,) = own(vault)
    assert (persona.slug, persona.voting) == (folder.lower(), False)


def test_a_vault_without_an_auditor_gets_the_shipped_one_and_is_not_written_to(vault):
    set_up(vault)
    whole = read_members(vault)
    shutil.rmtree(vault.members / "auditor")
    assert read_members(vault) == whole
    assert not (vault.members / "auditor").exists()


def test_the_vaults_own_auditor_replaces_the_shipped_one(vault):
    add(vault, "Auditor", "---\nvoting: no\n---\nChecks twice.")
    assert [(persona.slug, persona.sheet) for persona in read_members(vault)[0]] == [("auditor", "Checks twice.")]


@pytest.mark.parametrize("folder", ["auditor", "Auditor"])
def test_a_voter_who_is_called_auditor_keeps_the_vote(vault, folder):
    add(vault, folder)
    (voter, staff), faults = read_members(vault)
    assert (voter.slug, voter.voting, voter.sheet, faults) == (folder, True, "Counts the cost.", [])
    assert (staff.slug, staff.voting, staff.name) == ("auditor", False, "Odile Marchetti")


def test_what_is_not_a_member_is_passed_over_in_silence(vault):
    add(vault, "kept-out", "---\ncouncil: Never\n---\nSecret.")
    add(vault, "retired", filename="journal.md")
    add(vault, ".trash")
    (vault.members / "About.md").write_text("A note of mine.")
    assert read_members(vault) == ((), [])


@pytest.mark.parametrize(
    ("slug", "text", "cause"),
    [
        ("aunt vera", "Text.", "folder's name"),
        ("c#", "Text.", "folder's name"),
        ("x" * 41, "Text.", "folder's name"),
        ("Experts", "Text.", "reserved"),
        ("residents", "Text.", "reserved"),
        ("nul", "Text.", "reserved"),
        ("vera", "", "nobody"),
        ("vera", "---\nname: Vera\n---\n# Vera\n", "nobody"),
        pytest.param("vera", "word " * 2000, "limit", id="oversized"),
        ("vera", b"\xff\xfe", "UTF-8"),
        ("vera", "---\nname: a: b\n---\nText.", "YAML"),
        ("vera", "---\nvoting: maybe\n---\nText.", "voting"),
        ("vera", "---\nseat: front\n---\nText.", "seat"),
        pytest.param("vera", f"---\nname: {'a' * 400}\n---\nText.", "name", id="long name"),
        ("vera", "<<<<<<< mine\nA.\n=======\nB.\n>>>>>>> theirs\n", "conflict"),
        ("vera", "Git writes <<<<<<< there.\n<<<<<<< mine\nA.\n=======\nB.\n>>>>>>> theirs\n", "conflict"),
    ],
)
def test_a_broken_persona_is_reported_and_the_rest_go_on(vault, slug, text, cause):
    add(vault, "sound")
    broken = add(vault, slug, text)
    ((path, fault),) = read_members(vault)[1]
    assert (path, slugs(vault)) == (broken, ["sound"])
    assert cause in fault.cause


def test_a_twin_in_another_letter_case_is_refused(vault):
    add(vault, "vera")
    twin = add(vault, "Vera")
    assert slugs(vault) == ["vera"]
    assert [path for path, _ in read_members(vault)[1]] == [twin]


def test_a_file_outside_the_vault_is_never_sent_as_a_persona(vault, tmp_path):
    (tmp_path / "diary.md").write_text("Secret.")
    path = add(vault, "vera")
    path.unlink()
    path.symlink_to(tmp_path / "diary.md")
    personas, ((_, fault),) = read_members(vault)
    assert personas == ()
    assert "out of the vault" in fault.cause
