"""The page to share: what it holds, what it leaves out, and that it keeps up with the facts."""

import lxml.html

from tests.council import FASTMAIL, SELF_HOST
from tests.desk import QUESTION, tick
from tests.engine.test_new_facts import fee, tell
from tests.trials import SMALL, changes_nothing

ATTACK = "<script>alert(1)</script> <img src=x> ![a](https://evil.example/a.png) [b](javascript:alert(1))"
TAGS = "html head meta title style body header h1 h2 h3 p blockquote article aside section ol ul li time strong em"
TAGS += " table thead tbody tr th td figure figcaption svg circle br code"


def page(session):
    return lxml.html.fromstring((session / "share.html").read_text(encoding="utf-8"))


def words(session):
    return " ".join(page(session).body.text_content().split())


def test_the_page_has_the_question_reply_steps_and_sums_and_nothing_private(desk, script, cli):
    desk.write("CANARY diary", "The server is $4.")
    desk.write("Canary", "More.")
    script.on("audit", numbers_matter=True)
    reply = "**Pay** for it. [[CANARY diary]]\n\nYour CANARY diary and “Canary” say so, as [[Canary]] does. "
    script.on("advice", reply=reply + ATTACK)
    question = f"Given [[CANARY diary]] and [[Canary|my list]], {QUESTION} {ATTACK}"
    session = desk.decide(question, name="CANARY request", hunch="CANARY hunch", **SMALL)
    tell(desk, script, session, "CANARY talk", {"text": "CANARY fact"}, drafts=[{"title": "A", "text": "CANARY draft"}])

    assert cli("share", session.id).out.strip() == str(session / "share.html")
    assert "canary" not in (session / "share.html").read_text(encoding="utf-8").lower()
    for part in (f"Given [a note] and my list, {QUESTION}", "Pay for it. Your", "Move the old folders.", "$288"):
        assert part in words(session)
    assert "<script>alert(1)</script>" in words(session)
    assert {each.tag for each in page(session).iter()} <= set(TAGS.split())
    assert not page(session).xpath("//*[@src or @href]")
    assert [len(row.xpath("*[@class='ahead']")) for row in page(session).xpath("//svg")] == [9, 1]


def test_the_box_writes_the_page_and_a_new_figure_reaches_it(desk, script, with_sums):
    session = with_sums
    assert not (session / "share.html").exists()
    calls = len(desk.calls())
    tick(session / "steps.md", "Share")
    desk.run()
    assert f"{FASTMAIL} $60" in words(session) and "share.html]]" in session.read("standing")
    assert len(desk.calls()) == calls and changes_nothing(desk)

    tell(desk, script, session, "It is $70.", fee(70))
    assert "may no longer hold" in words(session) and f"{FASTMAIL} $840 {SELF_HOST} $288" in words(session)
    assert "$60" not in words(session)


def test_an_instant_answer_can_be_shared_and_an_open_session_cannot(desk, cli):
    session = desk.decide(depth="instant")
    assert cli("share", session.id, "--json").json["path"] == str(session / "share.html")
    assert QUESTION in words(session) and not page(session).xpath("//h2|//svg")
    desk.ask("Should I move house or stay?", name="Other")
    refused = cli("share", desk.run().id)
    assert refused.code and "no outcome yet" in refused.err
