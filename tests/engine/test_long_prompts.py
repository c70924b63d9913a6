"""A prompt that can never be taken opens a gate that says what to link less of."""

from tests.benchmarks.lifelike import prose
from tests.desk import tick, wait_for
from tests.fake_api import HttpError, billing
from tests.fake_api.models import find_model
from tests.scans import scan_of
from tests.trials import SMALL, billed

QUESTION = "Should I move? [[Diary]] [[Rent]]"


def limit_to(tokens, desk, script):
    said = f"This request would exceed the rate limit for your organization of {tokens:,} input tokens per minute."
    refusal = HttpError(429, "rate_limit_error", said, {"retry-after": 60})
    desk.api.responder = lambda call: (
        refusal if billing.prompt_tokens(call, find_model(call.model)) > tokens else script(call)
    )


def test_a_prompt_over_the_accounts_tokens_a_minute_names_the_largest_link(desk, script):
    desk.write("Diary", prose(22_000, 0))
    desk.write("Rent", "It is $900.")
    limit_to(30_000, desk, script)
    with desk.watching():
        desk.ask(QUESTION, **SMALL)
        gate = wait_for(lambda: desk.sessions[0].gate).read_text()
        assert "30,000 tokens a minute" in gate
        assert "Diary (about 4" in gate
        assert "Rent (" not in gate
        assert (len(desk.calls("interview")), billed(desk)) == (1, 0)

        desk.ask("Should I move? [[Rent]]", **SMALL)
        wait_for(desk.sessions[0].steer.exists)
        tick(desk.sessions[0].steer, "Cancel", "Ask again")
        again = wait_for(lambda: next((each for each in desk.sessions if each.gate_kinds == ["interview"]), None))
        again.send()
        wait_for(lambda: again.state == "done")


def test_retry_goes_on_once_the_limit_is_raised(desk, script):
    desk.write("Diary", prose(22_000, 0))
    limit_to(30_000, desk, script)
    session = desk.decide(QUESTION, **SMALL | {"interrupt": "needed"})
    limit_to(450_000, desk, script)
    tick(session.gate, "Retry")
    session.send()
    assert desk.run().gate_kinds == ["failure", "interview"]


def test_a_pdfs_pages_count_against_the_context_before_anything_is_sent(desk):
    (desk.root / "Lease.pdf").write_bytes(scan_of(90))
    desk.settings |= dict.fromkeys(("moderator_model", "synthesizer_model"), "claude-haiku-4-5")
    session = desk.decide("Should I sign? [[Lease.pdf]]", **SMALL)
    assert (session.gate_kinds, desk.calls()) == (["failure"], [])
    assert "Lease.pdf (90 pages)" in session.gate.read_text()


def test_notes_are_shortened_to_leave_room_for_a_pdfs_pages(desk):
    (desk.root / "Lease.pdf").write_bytes(scan_of(35))
    desk.write("Diary", prose(48_000, 0))
    desk.settings |= dict.fromkeys(("moderator_model", "member_model", "synthesizer_model"), "claude-haiku-4-5")
    session = desk.decide("Should I sign? [[Lease.pdf]] [[Diary]]", **SMALL)
    assert (session.state, {call.status for call in desk.calls()}) == ("done", {200})
    assert "Shortened to fit" in session.read("turns/brief")
