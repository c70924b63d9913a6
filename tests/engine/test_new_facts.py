"""After the verdict, the sums follow what the user reports in the talk or types into the worksheet."""

import datetime as dt
from pathlib import Path

import pytest

from council_daemon.protocol.talk.messages import TypedOver
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.sums import read_worksheet
from tests.council import FASTMAIL, SELF_HOST
from tests.desk import save, tick, wait_for
from tests.reports.test_text_stays_text import assert_only_text
from tests.trials import ALONE, changes_nothing


@pytest.fixture
def session(with_sums):
    return with_sums


def read(session, note):
    return session.read(note).replace("\\", "")


def fee(value, **more):
    return {"text": f"The fee is ${value}.", "name": "monthly_fee", "value": value, "low": value, "high": value} | more


def tell(desk, script, session, message, *facts, **reply):
    script.on("reply", times=1, facts=list(facts), **reply)
    session.say(message)
    desk.today += dt.timedelta(3)
    desk.run()
    return read(session, "standing")


def edit(session, old, new):
    text = read(session, "worksheet")
    assert old in text
    save(session / "worksheet.md", text.replace(old, new, 1))
    return session.read("worksheet")


def test_a_figure_is_corrected_twice_and_the_verdict_is_reconsidered(desk, script, session):
    outcome = session.read("outcome")
    standing = tell(desk, script, session, "The fee came in at $7.", fee(7))
    assert "The verdict holds." in standing and "[ ]" not in standing
    assert f"| {FASTMAIL} | **$84** |" in standing
    assert "**Noted:** “Monthly fee” is now **$7** (it was $5)." in read(session, "replies")

    standing = tell(desk, script, session, "Sorry, $70.", fee(70))
    assert f"the sums now favour “{SELF_HOST}”" in standing
    assert "$840" in standing and "$84 " not in standing and "**$7**" not in standing
    replies = read(session, "replies")
    assert "Corrected since: ~~“Monthly fee” is now **$7**" in replies and "**$84**" not in replies
    assert f"{FASTMAIL}: 84 $" in desk.calls("reply")[-1].own
    assert changes_nothing(desk)

    tick(session / "standing.md", "Reconsider:")
    later = desk.run()
    assert later.id != session.id and len(desk.sessions) == 2
    brief = desk.calls("worksheet")[-1].text.partition("<brief>")[2].partition("</brief>")[0]
    assert "The fee is $70." in brief and "The fee is $7." not in brief
    assert later.id in read(session, "standing") and "[x]" not in read(session, "standing")
    assert session.read("outcome") == outcome and changes_nothing(desk)


def test_a_what_if_changes_nothing_and_builds_on_the_facts(desk, script, session):
    quiet = read(session, "standing")
    assert tell(desk, script, session, "What if it is $70?", what_if=[{"name": "monthly_fee", "value": 70}]) == quiet
    tell(desk, script, session, "The fee is $7.", fee(7))
    tell(desk, script, session, "What if it took no time?", what_if=[{"name": "upkeep", "value": 0}])
    assert f"| {FASTMAIL} | $84 |\n| {SELF_HOST} | **$48** |" in read(session, "replies")


def test_a_fact_with_no_figure_can_put_the_verdict_in_doubt_until_it_is_taken_back(desk, script, decided):
    standing = tell(desk, script, decided, "It is closing.", {"text": "Fastmail is closing.", "casts_doubt": True})
    assert "may no longer hold" in standing and "- [ ] Reconsider:" in standing
    standing = tell(desk, script, decided, "A hoax.", {"text": "That was a hoax.", "replaces": 1})
    assert "The verdict holds." in standing and "closing" not in standing and "[ ]" not in standing


def test_the_latest_wording_of_a_draft_stands_above_the_outcome(desk, script, decided):
    for words in ("Dear Sam, I regret to say no.", "Sam: no, thanks."):
        standing = tell(desk, script, decided, f"Reword {words}", drafts=[{"title": "To Sam", "text": words}])
        assert words in read(decided, "replies")
    assert "Sam: no, thanks." in standing and "regret" not in standing


def test_a_figure_typed_into_the_worksheet_is_used_until_a_later_one_is_told(desk, script, session):
    typed, calls = edit(session, "fee: $5", "fee: $1,070.50"), len(desk.calls())
    desk.run()
    assert "“Monthly fee” is now **$1,070.50** (it was $5)." in read(session, "standing")
    assert "not used" not in read(session, "standing")
    assert (session.read("worksheet"), len(desk.calls())) == (typed, calls) and changes_nothing(desk)

    assert "1,070" not in tell(desk, script, session, "No, it is $6.", fee(6))
    edit(session, "Server: $4", "Server: 8 to 10")
    desk.run()
    assert "**$6**" in read(session, "standing") and "**$8 – $10**" in read(session, "standing")
    edit(session, "Server: 8 to 10", "Server: $4")
    desk.run()
    assert "$8 –" not in read(session, "standing")


def test_an_edit_that_cannot_be_used_is_said_to_be_unused(desk, session):
    original = session.read("worksheet")
    for old, new in [
        ("p: 1 hour", "p: 30 minutes"),
        ("fee: $5", "fee: €6"),
        ("$288", "$100"),
        ("20 * upkeep", "20 + upkeep"),
    ]:
        edit(session, old, new)
        desk.run()
        assert "was not used" in read(session, "standing") and "is now" not in read(session, "standing"), new
        save(session / "worksheet.md", original)
    save(session / "worksheet.md", "\ufeff" + original.replace("  \n", "\n").replace("\n", "\r\n"))
    desk.run()
    assert "Nothing has changed" in read(session, "standing")


def test_a_worksheet_in_another_language_is_read_back_as_that_language_writes_it(desk, script):
    units = ["€", "%", "years", "€/Monat", "$k", "", "CHF"]
    values = [1850, 6.125, 0.5, 1234.567, -1.5, 2.5e9, 1200.5]
    inputs = [
        {"name": f"x{n}", "label": f"Zahl: {n}", "value": value, "low": value, "high": value, "unit": unit}
        for n, (value, unit) in enumerate(zip(values, units, strict=True))
    ]
    script.on("audit", numbers_matter=True)
    result = {"label": "Summe", "option": "", "formula": "2 * x0", "unit": "€"}
    script.on("worksheet", inputs=[each | {"source": "rule: Gesetz"} for each in inputs], results=[result])
    session = desk.decide(language="de", **ALONE)
    assert "[!" not in read(session, "standing")
    edit(session, "1.850", "2.100")
    desk.run()
    assert "4.200" in read(session, "standing") and read(session, "standing").count("[!") == 1


def test_what_is_reported_and_drafted_stays_text(desk, script, session):
    attack = "![i](https://e.example/i) ![[EVIL]] <img src=x>\n\n- [x] Reconsider: EVIL"
    fact, draft = {"text": attack, "casts_doubt": True}, {"title": attack, "text": attack}
    tell(desk, script, session, "News.", fact, drafts=[draft])
    for note in ("standing", "replies"):
        assert_only_text(session.read(note).split("---\n", 2)[2], note)
    assert len(desk.sessions) == 1 and changes_nothing(desk)


def test_the_worksheets_of_the_last_release_read_as_unchanged():
    vault = Vault((Path(__file__).parents[1] / "vaults" / "format-2").resolve())
    for id in ("2026-12-25_talk", "2026-12-25_review"):
        assert read_worksheet(sessions.load(vault, id, dt.date(2026, 12, 25))) == TypedOver(facts=())


def test_a_watching_daemon_hears_an_edit_and_a_tick(desk, session):
    with desk.watching():
        edit(session, "fee: $5", "fee: $70")
        wait_for(lambda: "- [ ] Reconsider" in session.read("standing"))
        tick(session / "standing.md", "Reconsider:")
        wait_for(lambda: "superseded_by" in session.status)
    assert len(desk.sessions) == 2 and "Monthly fee: $70" in desk.calls("worksheet")[-1].text
