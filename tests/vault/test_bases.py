from pathlib import Path

BASES = list((Path(__file__).parents[2] / "vault-template").glob("*.base"))


def test_no_view_reads_another_notes_properties_which_obsidian_does_not_refresh():
    assert BASES
    assert [base.name for base in BASES if ".properties" in base.read_text(encoding="utf-8")] == []
