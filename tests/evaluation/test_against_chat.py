from evaluation.against_chat import decisions
from tests.council import ADVICE, Script

CHAT = "A reply from the chat."


def test_blind_judges_see_both_replies_in_both_orders_and_nothing_is_bought_twice(evaluate, claude):
    council = Script()

    def respond(call):
        if call.task == "judgement":
            chat_first = f'name="A">\n{CHAT}' in call.own
            is_editor = "demanding editor" in call.own
            scores = {"score_a": 6, "score_b": 8} if chat_first else {"score_a": 8, "score_b": 6}
            return {"reasons": "So.", **scores, "better": "B" if chat_first != is_editor else "A"}
        return CHAT if "Some more that may help" in call.own else council(call)

    api = claude(respond)
    assert "Nothing was sent" in evaluate("--chat").output and not api.calls

    assert "| money | 4 of 6 | 8.0 | 6.0 |" in evaluate("--chat", "--budget", 20).output
    judged = [call.own for call in api.calls if call.task == "judgement"]
    assert len(judged) == 6
    assert all(ADVICE in text and "Vote tally" not in text and "Council/" not in text for text in judged)
    assert all(decisions()[0].answers in call.text for call in api.calls if call.task == "turn")

    bought = len(api.calls)
    evaluate("--chat", "--budget", 20)
    assert len(api.calls) == bought
