import pytest

from council_daemon.context.search import Index
from tests.benchmarks.suggestions import recall


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Sollen wir die beiden Häuser verkaufen oder vermieten?", "Das Haus braucht ein Dach."),
        ("Soll ich mit den Kindern umziehen?", "Unser Kind schläft schlecht."),
        ("Soll ich die Kündigungen abschicken?", "Die Kündigungsfrist läuft."),
        ("Dois-je vendre mes chevaux ou les garder ?", "Le cheval boite."),
        ("¿Debería vender los pisos de mi madre?", "El piso tiene goteras."),
        ("Devo vender as casas da minha mãe?", "A casa tem goteiras."),
        ("来年マンションを購入すべきでしょうか？", "駅前の中古マンションを見学した。"),
        ("现在要不要提前还房贷？", "银行说房贷利率下调了。"),
        ("Should we sell the houses?", "The house needs a roof."),
    ],
)
def test_a_word_is_found_in_another_form_or_without_spaces(question, note):
    others = ["Linsensuppe gekocht.", "Soupe aux lentilles.", "Sopa de lentejas.", "今日は雨だった。", "Lentil soup."]
    assert Index([("", text) for text in (note, *others)]).relevant(question) == [0]


def test_recall_in_a_german_vault_is_within_a_twentieth_of_the_english():
    [table] = recall(1)
    found = {language: float(share) for language, words, share, *_ in table.rows if words == "with"}
    assert found["de"] >= found["en"] - 0.05 >= 0.7
