import pytest

from council_daemon.language import typed
from council_daemon.language.choosing import language_of, named


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en", "Should I move to München for the job at Siemens?"),
        ("en", "Should I take the offer from 株式会社サクラ?"),
        ("de", "Mieten oder kaufen?"),
        ("de", "Soll ich meine E-Mail selbst hosten oder Fastmail nutzen?"),
        (
            "de",
            "Soll ich das Angebot von The Boring Company annehmen oder lieber bei meinem alten Arbeitgeber bleiben?",
        ),
        ("fr", "Je pars à Lyon ou je reste ?"),
        ("es", "¿Me mudo a Madrid o me quedo?"),
        ("pt", "Vale a pena fazer um mestrado?"),
        ("ja", "PostgresとMongoDBのどちらがいい？"),
        ("zh", "用 Postgres 还是 MongoDB？"),
        ("it", "Dovrei lasciare il lavoro?"),
        ("", "Tesla Model 3 or Kia Niro?"),
        ("", "Sell NVDA?"),
        ("", ""),
    ],
)
def test_a_questions_language_is_known_or_not_guessed(language, question):
    assert language_of(question) == language


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("de", "de"),
        (" DE ", "de"),
        ("German", "de"),
        ("deutsch", "de"),
        ("日本語", "ja"),
        ("pt_br", "pt-BR"),
        ("no", "no"),
    ],
)
def test_a_language_is_named_as_people_name_it(name, code):
    assert named(name) == code


@pytest.mark.parametrize("name", ["python", "xx", "de, fr", "../de", "de-", "root", "42"])
def test_what_is_no_language_is_refused(name):
    with pytest.raises(ValueError, match="such as de"):
        named(name)


@pytest.mark.parametrize(
    "text",
    ["Reconsider: so", "**überdenken:** so", "Uberdenken: so", "Reconsidérer : so", "再検討：so", "重新考虑: so"],
)
def test_a_typed_word_works_in_every_language(text):
    assert typed.after_colon(text, "Reconsider") == "so"
    assert typed.after_colon(f"Not {text}", "Reconsider") is None


def test_a_script_without_spaces_has_words_too():
    assert typed.split("Fastmailを使うべきか now") == ["Fastmail", "を使", "うべ", "きか", "now"]
