import pytest

from council_daemon.vault.intake.titles import title_of


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("# Counter-offer\nSo. Ugh. Where to start?\n\nShould I take it?", "Should I take it?"),
        ("Where do I even begin? Do I stay with my employer?", "Do I stay with my employer?"),
        ("# Counter-offer\nThey offered more.\n\nWhat should I do?", "Counter-offer"),
        ("Tja. Wo anfangen?\nSoll ich das Angebot annehmen?", "Soll ich das Angebot annehmen?"),
        ("怎么说呢？\n我应该接受这份新的工作吗？", "我应该接受这份新的工作吗？"),
        ("Rent or buy? My partner thinks that we have saved enough, but have we?", "Rent or buy?"),
        ("Quit?", "Quit?"),
        ("Review [[My plan]]\nIt is long.", "Review My plan"),
    ],
)
def test_the_title_is_the_first_question_that_says_something(question, title):
    assert title_of(question) == title
