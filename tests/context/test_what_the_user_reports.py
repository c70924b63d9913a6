"""What the user says after a verdict reaches later sessions, ahead of older memory and only as far as it may."""

import datetime as dt

import pytest

import council_daemon
from council_daemon.context.memory import recall
from council_daemon.protocol.records.reach import Reach
from tests.canaries import ALONE, OFFLINE, canaries, sent
from tests.desk import save, type_under
from tests.trials import run_until

LATER = "Should I buy a flat?"


def reviewed(desk, script, words, did="I followed", **options):
    script.on("memory", times=1, on_the_user=["Has savings of CANARY_stale."])
    session = desk.decide(**OFFLINE | options)
    desk.today += dt.timedelta(100)
    desk.run()
    type_under(session.gate, "How did it go", words)
    session.send(did)
    desk.run()
    return session


def recalled(desk, member="holt", vendors=("claude",)):
    reach = Reach(frozenset(vendors), web=False, private=False)
    return recall(desk.vault, member, LATER, reach=reach, left_of=lambda session, text, by_user: text)


@pytest.mark.parametrize("did", ["I followed", "Not yet"])
def test_a_new_figure_comes_ahead_of_the_stale_one_until_the_session_is_forgotten(desk, script, did):
    session = reviewed(desk, script, "My savings are down to CANARY_fresh.", did)
    before = desk.snapshot()
    desk.run()
    assert desk.snapshot() == before

    so_far = len(desk.calls())
    desk.ask(LATER, name="Next", interrupt="never", **ALONE)
    run_until(desk, "turn")
    calls = desk.calls()[so_far:]
    turn = next(str(call.body) for call in calls if call.task == "turn")
    assert turn.index("outranks every note") < turn.index(f"said on {desk.today}") < turn.index("stale")
    assert not sent(call for call in calls if call.task in ("topics", "research"))
    members = [folder.name for folder in desk.vault.members.iterdir() if (folder / "journal.md").exists()]
    assert len(members) > 2 and all(canaries(str(recalled(desk, each).reported)) == {"fresh"} for each in members)

    council_daemon.forget(desk.root, session.id)
    assert not any(canaries(desk.memory(each, "on-the-user")) for each in members)


def test_what_is_said_of_a_private_session_is_not_remembered(desk, script):
    reviewed(desk, script, "CANARY_private", private=True)
    assert not canaries("".join(path.read_text() for path in desk.vault.members.glob("*/*.md")))


def test_what_is_said_of_a_session_that_was_kept_to_one_vendor_stays_with_it(desk, script):
    reviewed(desk, script, "CANARY_kept", provider="claude")
    assert canaries(str(recalled(desk).reported)) == {"kept"}
    assert not canaries(str(recalled(desk, vendors=["claude", "openai"])))


def test_a_forgotten_session_is_not_brought_back_by_its_review(desk, decided):
    session = decided
    council_daemon.forget(desk.root, session.id)
    desk.today += dt.timedelta(100)
    desk.run()
    type_under(session.gate, "How did it go", "CANARY_late")
    session.send("I followed")
    desk.run()
    assert not canaries(desk.memory("holt", "on-the-user")) and "forgotten this session" in session.read("status")


def test_a_correction_is_not_crowded_out_by_later_talk_and_a_local_one_stays_local(desk):
    def entry(day, mark, *lines):
        return f"## {day} — [[Council/sessions/{day}_x/outcome|Why?]]{mark}\n" + "".join(f"{line}\n" for line in lines)

    chatter = (f"- **The user said on 2026-03-01:** “Remark {n}, on the weather in spring.”" for n in range(200))
    entries = [
        entry("2026-04-01", " (local)", "- **The user said on 2026-04-02:** “CANARY_local”"),
        entry("2026-03-01", "", *chatter),
        entry("2026-02-01", "", "* __The user said on 2026-02-02:__ “My savings are\n  now CANARY_fresh.”"),
        entry("2026-01-01", "", "- Has savings of 40,000."),
    ]
    save(desk.vault.members / "holt/on-the-user.md", "\n".join(entries))
    found = recalled(desk)
    assert "Remark 199" in found.reported[0] and len(found.reported) < 100 and "40,000" in found.on_the_user[0]
    assert canaries(str(found)) == {"fresh"}
    assert canaries(recalled(desk, vendors=()).reported[0]) == {"local"}


def test_what_is_said_in_talk_is_remembered_unless_it_was_refused_or_private(desk, decided):
    session = decided
    private = desk.decide(LATER, name="Private", private=True, **ALONE)
    session.say("My savings are down to CANARY_fresh. Does that matter?")
    session.say("@nobody CANARY_refused")
    private.say("CANARY_private")
    desk.run()
    assert canaries(str(recalled(desk))) == canaries(str(recalled(desk).reported)) == {"fresh"}


def test_the_journal_leads_from_a_replaced_verdict_to_the_one_that_stands(desk, decided):
    decided.say("Reconsider: the price has doubled.")
    second = desk.run()
    journal = (desk.council / "Track record.md").read_text()
    assert f"**Replaced** by [[Council/sessions/{second.id}/outcome|" in journal and journal.count("Review on") == 1
    assert "the price has doubled" in recalled(desk).reported[0]


def test_of_a_message_only_the_lasting_fact_is_remembered_and_the_reply_shows_it(desk, script, decided):
    script.on("reply", times=1, lasting=["Ich arbeite CANARY_halbtags", "Is a CANARY_invention."])
    decided.say("Ich arbeite CANARY_halbtags, und Jan zieht CANARY_weg.")
    decided.say("What if I paid CANARY_supposed", "Write my CANARY_order.", "My brother has a CANARY_secret debt.")
    desk.run()
    assert canaries(desk.memory("vire", "on-the-user")) == {"halbtags"}
    assert decided.read("replies").count("The members will remember") == 1


def test_a_member_does_not_note_down_the_secret_of_someone_else(desk, script):
    script.on("memory", on_the_user=["Her sister is in CANARY_secret rehab.", "Rents in CANARY_town."])
    desk.decide(**OFFLINE)
    assert canaries(desk.memory("holt", "on-the-user")) == {"town"}
