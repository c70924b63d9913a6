"""One decision, lived through for months. Each `desk.run()` is a daemon that starts afresh."""

import datetime as dt
import re

from tests.commands.test_share import words
from tests.council import FASTMAIL, SELF_HOST
from tests.desk import tick
from tests.engine.test_new_facts import fee, read, tell
from tests.engine.test_steps import FOLDERS, edit, events
from tests.trials import SMALL, changes_nothing, wipe_state

DOMAIN, SERVER = "Move the domain to a new registrar.", "Rent a small server."


def yearly_fees(session):
    """What each note that is kept up to date says that Fastmail costs a year."""
    texts = {"standing": read(session, "standing"), "replies": read(session, "replies"), "share": words(session)}
    return {note: re.findall(rf"{FASTMAIL}[ |*]+\$(\d+)", text) for note, text in texts.items()}


def the_council_now_says_self_host(script):
    def with_the_real_fee(call, usual):
        told = {"value": 70, "low": 70, "high": 70, "source": "user"}
        return usual | {"inputs": [usual["inputs"][0] | told, *usual["inputs"][1:]]}

    script.stances = dict.fromkeys(("holt", "vaasa"), SELF_HOST)
    script.on("worksheet", reply=with_the_real_fee)
    script.on("brief", disproved=[2])
    script.on("first-opinion", reply="**Host it yourself.**")
    script.on("advice", reply="**Host it yourself.** At $70 a month, Fastmail costs three times as much.")
    script.on(
        "synthesis",
        verdict="Host your mail yourself.",
        why="It costs a third as much.",
        because="The fee is $70 a month, not $5.",
        steps=[{"action": SERVER, "branches": [], "by": "2027-01-20"}],
    )


def test_no_note_ever_shows_a_stale_figure_as_current(desk, script):
    script.on("audit", numbers_matter=True)
    script.on("brief", times=1, assumptions=["The mailbox is for one person.", "You get the student price."])
    first = desk.decide(**SMALL, hunch="USE FASTMAIL")
    filed = {note: first.read(note) for note in ("outcome", "worksheet")}
    assert all(f"![[Council/sessions/{first.id}/standing]]" in text.partition("$")[0] for text in filed.values())

    desk.today += dt.timedelta(2)
    tick(first / "steps.md", "Start a trial", "Share")
    desk.run()
    assert first.status["next_step"] == FOLDERS
    assert yearly_fees(first) == {"standing": [], "replies": [], "share": ["60"]}

    assert "The verdict holds." in tell(desk, script, first, "The quote came in at $7 a month.", fee(7))
    assert yearly_fees(first) == {"standing": ["84"], "replies": ["84"], "share": ["84"]}

    step = {"action": DOMAIN, "branches": [], "by": "2027-01-06"}
    tell(desk, script, first, "What else should I do before the move?", steps=[step])
    assert DOMAIN in events(first / "steps.ics")

    wipe_state()
    standing = tell(desk, script, first, "I misread it: I get no student price, and it is $70.", fee(70))
    assert f"now favour “{SELF_HOST}”" in standing and "may no longer hold" in words(first)
    assert yearly_fees(first) == {"standing": ["840"], "replies": ["840"], "share": ["840"]}

    the_council_now_says_self_host(script)
    desk.today += dt.timedelta(7)
    tick(first / "standing.md", "Reconsider:")
    second = desk.run()
    outcome = read(second, "outcome")
    assert f"from “{FASTMAIL}” to “{SELF_HOST}”.** The fee is $70 a month, not $5." in outcome.partition("![[")[0]
    assert "USE FASTMAIL" in outcome and not any("USE FASTMAIL" in call.text for call in desk.calls())
    brief = desk.calls("turn")[-1].text.partition("<brief>")[2].partition("</brief>")[0]
    assert "for one person" in brief and "student" not in brief and "$7." not in brief
    assert yearly_fees(first) == {"standing": [], "replies": [], "share": []}
    assert "Superseded" in read(first, "standing") and "has replaced this verdict" in words(first)
    assert "figures below are out of date" in read(first, "standing") and "among your tasks" in read(first, "standing")
    assert f"{first.id}/outcome|The outcome" not in read(first, "replies")
    assert "what I have reported" not in desk.memory("holt", "on-the-user")
    assert "next_step" not in first.status and events(first / "steps.ics")[DOMAIN]["STATUS"] == "CANCELLED"

    desk.today += dt.timedelta(7)
    tick(second / "steps.md", SERVER, "Share")
    edit(second, "[ ] I have decided:", "[x] I have decided: my own server, with a relay")
    desk.run()
    assert yearly_fees(second)["share"] == ["840"]

    desk.today = second.status["review_on"]
    desk.run()
    assert "my own server, with a relay" in second.gate.read_text() and "Steps done: 1 of 1." in second.gate.read_text()
    second.send("I followed")
    desk.run()
    assert second.status["reviewed"] and not first.status["review_due"]
    track_record = (desk.council / "Track record.md").read_text()
    assert "my own server, with a relay" in track_record and "0 of your 1 hunch" in track_record
    assert {note: first.read(note) for note in filed} == filed
    assert changes_nothing(desk)
