import pytest

from council_daemon.roles.passages import shortened
from tests.canaries import OFFLINE

FILLER = "The tenant shall keep the windows clean and the garden tidy. " * 12
CLAUSE = "Ending the lease early costs a penalty of three months."
QUESTION = "What penalties apply if I end my lease early?"


def lease(parts=40):
    return (
        "Lease of flat 2.\n" + "".join(f"\n## Part {n}\n{FILLER}\n" for n in range(parts)) + f"\n## Leaving\n{CLAUSE}"
    )


@pytest.mark.parametrize("room", [256, 2048, 8192])
@pytest.mark.parametrize("text", [lease(), lease().replace("\n", " ").replace("## ", "")], ids=["sections", "one line"])
def test_the_opening_and_what_bears_on_the_question_are_kept(text, room):
    cut = shortened(text, QUESTION, room)
    assert cut.text.startswith("Lease of flat 2.") and CLAUSE in cut.text and "[…]" in cut.text
    assert len(cut.text) <= room


def test_a_text_without_spaces_is_searched_too():
    text = "窓をきれいに保つこと。" * 500 + "解約の違約金は三か月分です。"
    assert "違約金は三か月分" in shortened(text, "解約すると違約金はいくら？", 1024).text


def test_the_outcome_says_what_was_left_out(desk):
    desk.write("Lease", lease(390))
    desk.write("Annex", lease(390).replace(CLAUSE, "").replace("Part", "Annex"))
    desk.settings |= dict.fromkeys(("moderator_model", "member_model", "synthesizer_model"), "claude-haiku-4-5")
    session = desk.decide(f"{QUESTION} [[Lease]] [[Annex]]", **OFFLINE)
    assert all(CLAUSE in call.text and "[…]" in call.text for call in desk.calls("turn"))
    assert "Shortened to fit the model: Lease" in session.read("outcome") and "Left out: Part" in session.read(
        "outcome"
    )
