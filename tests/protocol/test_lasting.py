import pytest

from council_daemon.protocol.talk.lasting import lasting


@pytest.mark.parametrize(
    "text",
    [
        "What if I earned 90,000",
        "Suppose I lose my job.",
        "If I sold the flat, I would have 200,000.",
        "Make it shorter, and use my first name.",
        "Now write my letter to the landlord.",
        "I want you to be blunt.",
        "Schreib mir die Kündigung.",
        "Angenommen, ich verdiene weniger.",
        "もし私が辞めたら。",
        "My sister is pregnant.",
        "Marta has gambling debts.",
        "My brother is approx. 5,000 in debt.",
        "Between us: Sam is leaving in May. I may get his job.",
        "Meine Schwester hat Krebs.",
        "Mi hermana tiene depresión.",
        "妹は妊娠しています。",
        "我哥哥有赌债。",
        "Were I to quit, I would have 5,000.",
        "Réponds en français.",
    ],
)
def test_no_question_order_what_if_or_secret_of_another_is_remembered(text):
    assert lasting(text) == []


@pytest.mark.parametrize(
    "fact",
    ["My savings are down to £12,000.50.", "I am pregnant.", "My mother lives with us.", "Ich arbeite jetzt halbtags."],
)
def test_a_fact_is_kept_word_for_word_without_what_stands_around_it(fact):
    assert lasting(f"@holt {fact} Does that matter? Redo the sums.") == [fact]
