"""What the index holds, and which notes it suggests. How they are offered is in test_also_read.py."""

import stat

import pytest

from council_daemon.context import privacy
from council_daemon.context.suggestions import note_index
from council_daemon.context.suggestions.indexing import WHOLE_VAULT, Update
from council_daemon.context.suggestions.suggestions import suggest
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault
from tests.canaries import canaries
from tests.desk import save


class Shelf:
    """A vault and its index."""

    def __init__(self, folder):
        self.vault, self.file, self.settings = Vault(folder / "vault"), folder / "cache" / "notes.sqlite", Settings()

    def write(self, **notes):
        for name, text in notes.items():
            save(self.vault.root / f"{name}.md", text)

    def update(self, *places):
        Update(self.file, self.vault, self.settings, places or [WHOLE_VAULT]).run()

    def found(self, question, *words, linked=()):
        access = privacy.Access(self.vault, privacy.MOST_GUARDED, self.settings)
        with note_index.opened(self.file) as index:
            return {each.path.removesuffix(".md"): each for each in suggest(index, access, question, words, linked)}

    @property
    def content(self):
        return "".join(path.read_bytes().decode("latin-1") for path in self.file.parent.iterdir())


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


@pytest.mark.parametrize(
    ("note", "question", "words", "why"),
    [
        ("Drafted my resignations.", "Should I quit?", ["Resignation"], ["Resignation"]),
        ("Die Kündigungsfrist ist lang.", "Soll ich die Kündigung schicken?", [], ["Kündigung"]),
        ("辞职信已经写好", "我要不要辞职？", [], ["辞职"]),
        ("---\naliases: [Skoda]\n---\nRust.", 'Sell the "Skoda" (AND* NOT:)?', [], ["Skoda"]),
    ],
)
def test_a_note_is_found_by_its_words(shelf, note, question, words, why):
    shelf.write(Tuesday=note, Soup="What should I make with the lentils? 我要做汤")
    shelf.update()
    assert {name: each.words for name, each in shelf.found(question, *words).items()} == {"Tuesday": why}


def test_backlinks_and_rare_tags_count_and_what_is_linked_is_not_offered(shelf):
    shelf.write(**{"Flats/Offer": "Elm Road #move #note", "Jobs/Offer": "Acme"}, Van="---\ntags: Move\n---\nBook it.")
    shelf.write(Visit="See [[offer]].", Survey="[it](../Flats/Offer.md)", Acme="[[Jobs/Offer]] `#move`")
    shelf.write(**{f"Day {day}": "#note" for day in range(30)})
    shelf.update()
    found = shelf.found("Elm Road?", linked=["Flats/Offer.md"])
    why = {name: each.links_to or each.tag for name, each in found.items()}
    assert why == {"Visit": "Flats/Offer.md", "Survey": "Flats/Offer.md", "Van": "move"}


def test_at_most_six_and_none_when_nothing_fits(shelf):
    shelf.write(**{f"Day {day}": "I should decide about the piano." for day in range(12)})
    shelf.update()
    assert (len(shelf.found("Should I sell the piano?")), shelf.found("Should I decide about a dog?")) == (6, {})


def test_the_index_is_its_owners_and_holds_no_sentence_and_nothing_that_is_closed(shelf):
    shelf.settings = Settings(exclude=["Health"])
    shelf.write(
        Open="zebra yawns xylophone, canaryopen %%canarycomment%%", Marked="---\ncouncil: never\n---\ncanarynever"
    )
    shelf.write(Broken="---\ncouncil: [never\n---\ncanarybroken", Request="---\ntype: council-request\n---\ncanaryask")
    closed = ("Health/canaryname", "Council/sessions/a/brief", "Templates/Day", ".trash/Old", "A (conflicted copy)")
    shelf.write(**dict.fromkeys(closed, "canaryclosed"))
    (shelf.vault.root / "Link.md").symlink_to("Health/canaryname.md")
    shelf.update()
    shelf.update(*(f"{name}.md" for name in closed))
    with note_index.opened(shelf.file) as index:
        assert list(index.stamps(WHOLE_VAULT)) == ["Open.md"]
    assert "canaryopen xylophone yawns zebra" in shelf.content
    assert "comment" not in shelf.content
    assert [stat.S_IMODE(path.stat().st_mode) for path in (shelf.file, shelf.file.parent)] == [0o600, 0o700]


@pytest.mark.parametrize("how", ["marked", "deleted", "excluded"])
def test_a_note_that_is_withdrawn_is_not_offered_and_then_leaves_no_trace(shelf, how):
    shelf.write(**{"Diary/CANARY_name": "quokka [[wombat]] #numbat", "Other": "soup"})
    shelf.update()
    assert (canaries(shelf.content), list(shelf.found("Quokka?"))) == ({"name"}, ["Diary/CANARY_name"])
    if how == "marked":
        shelf.write(**{"Diary/CANARY_name": "---\ncouncil: never\n---\nquokka"})
    elif how == "deleted":
        (shelf.vault.root / "Diary/CANARY_name.md").unlink()
    else:
        shelf.settings = Settings(exclude=["diary"])
    assert not shelf.found("Quokka?")
    shelf.update("Diary")
    assert [word for word in ("canar", "uokka", "ombat", "umbat") if word in shelf.content.lower()] == []


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"x" * 9000, lambda data: data[:5000]])
def test_a_damaged_index_is_made_anew(shelf, damage):
    shelf.write(Tuesday="piano", Soup="lentils")
    shelf.update()
    shelf.file.write_bytes(damage(shelf.file.read_bytes()))
    shelf.update("Soup.md")
    assert list(shelf.found("Piano?")) == ["Tuesday"]
