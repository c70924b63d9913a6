"""Names that differ only in what Obsidian ignores are one name, written as the vault writes it."""

import unicodedata

import pytest

from council_daemon.api.vaults import vault_at
from council_daemon.obsidian import inert
from council_daemon.protocol.intake.admission import read_cast
from council_daemon.protocol.records.material import Persona
from council_daemon.settings import Settings
from council_daemon.vault.intake.requests import parse_request
from tests.context.test_sources import linked, vault, write  # noqa: F401

APART = unicodedata.normalize("NFD", "Café")


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_file_is_found_whatever_kind_of_space_its_name_has(vault, space):  # noqa: F811
    write(vault, f"Call 9.15{space}PM.md", "text")
    found = linked(vault, f"[[call 9.15 pm]] [[Call 9.15{space}PM]]")
    assert [(source.name, source.text) for source in found] == [(f"Call 9.15{space}PM", "text")]


def test_a_heading_is_read_once_however_it_is_punctuated(vault):  # noqa: F811
    write(vault, "A.md", "# Costs: 2026\nlow")
    assert len(linked(vault, "[[A#Costs: 2026]] [[a#costs 2026]]")) == 1


def test_a_citation_is_written_as_the_vault_writes_it():
    assert inert.phrase(f"[[{APART.lower()}#costs 2026]]", {"Café#Costs: 2026": "Home/Café"}).startswith(
        "[[Home/Café|Caf"
    )


def test_options_members_and_tags_are_one_however_their_accents_are_encoded():
    note = parse_request(f"---\ntype: council-request\noptions: [Café, {APART}, Pub]\n---\nWhere?")
    assert len(note.options()["options"]) == 2
    assert read_cast([APART], [Persona(slug="owner", name="Café")]) == ("owner",)
    assert inert.tag(APART) == inert.tag("Café")


def test_the_councils_folder_is_not_made_again_in_another_letter_case(tmp_path):
    (tmp_path / "Work").mkdir()
    assert vault_at(tmp_path, Settings(folder="work/Council")).folder == "Work/Council"
