"""For any replies and any ticks: a session ends within a bound, no step runs twice, and order changes nothing."""

import datetime as dt
import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from council_daemon.protocol import records, replies
from council_daemon.protocol.council import next_steps
from council_daemon.protocol.depth import DEPTHS
from council_daemon.protocol.gates import Answer, Answered, Offered
from council_daemon.protocol.material import Persona, Request
from council_daemon.protocol.session import Controls, Session
from council_daemon.protocol.stages import TRIES
from council_daemon.protocol.steps import Ask, Call, Decide

NOW = dt.datetime(2026, 12, 25, tzinfo=dt.UTC)

requests = st.builds(
    Request,
    session=st.just("s"),
    date=st.just(NOW.date()),
    path=st.just("r.md"),
    question=st.just("Stay or go?"),
    title=st.just("Stay or go?"),
    confirmed=st.booleans(),
    depth=st.sampled_from([None, *DEPTHS]),
    cast=st.sampled_from([("residents",), ("experts",), ("m0", "experts"), ("m0",)]),
    interrupt=st.sampled_from(["needed", "always", "never"]),
    web=st.booleans(),
    private=st.booleans(),
    personas=st.integers(1, 6).map(lambda n: tuple(Persona(slug=f"m{i}", name=f"Member {i}") for i in range(n))),
)


def some(dice, *items):
    return tuple(item for item in items if dice.random() < 0.3)


def reply(dice, session, call):
    """A reply depends on the seed and the step, and not on when it is asked for."""
    match call.task:
        case "interview":
            questions = some(dice, replies.Question(text="When?", choices=("Now", "Later")))
            depth, irreversible = dice.choice(list(DEPTHS)), dice.random() < 0.2
            return replies.Interview(questions=questions, depth=depth, irreversible=irreversible, threads=("a", "b"))
        case "brief":
            return replies.Brief(options=("Stay", "Go"))
        case "experts":
            count = 1 if call.round else session.plan.experts[1]
            return replies.Experts(
                experts=tuple(Persona(slug=f"e{call.round}{i}", name="E", expert=True) for i in range(count))
            )
        case "topics":
            return replies.Topics(topics=some(dice, "x", "y"), questions_for_user=some(dice, "Where?"))
        case "research":
            return replies.Research(summary="Found.", uncertainty="", evidence=())
        case "turn":
            return replies.Turn(
                answer=dice.choice(["The same.", call.name]),
                stance=dice.choice([*session.rounds[call.round - 1].options, "Stay", replies.SOMETHING_ELSE]),
                conviction=dice.choice([0, 30, 100]),
                headline="So.",
                questions_for_user=some(dice, "Why?"),
                research_gaps=some(dice, "Gap"),
                steelman=dice.choice(["", "But."]),
            )
        case "merge":
            proposals = (replies.Proposal(member=member, option="Wait") for member in some(dice, *session.members))
            gaps = some(dice, "Gap") if call.round == 2 else ()
            questions = some(dice, replies.Question(text="Why?"))
            return replies.Merge(questions=questions, gaps=gaps, proposals=tuple(proposals))
        case "ballot":
            return replies.Ballot(rationale="Best.", vote=dice.choice(list(session.final.positions)))
    return {
        "digest": replies.Digest(summary="So."),
        "tie": replies.TieDigest(answers=()),
        "synthesis": replies.Synthesis(verdict="Stay.", why="So.", first_step="Sit."),
        "memory": replies.Memory(gist="So.", lesson="So."),
    }[call.task]


def ticks(dice, gate):
    def answer(item):
        if item.kind == "pick" and dice.random() < 0.8:
            return Answer(ticked=(dice.choice([c for c in item.choices if c != "stop" or dice.random() < 0.1]),))
        return Answer(ticked=some(dice, *item.choices), typed=dice.choice(["", "", "m0, why?"]))

    return Answered(answers={item.key: answer(item) for item in gate.items})


def do(seed, session, step):
    """The name and content of the record that a step leaves."""
    dice = random.Random(f"{seed} {step.name} {getattr(step, 'attempt', 0)}")
    match step:
        case Call() if dice.random() < 0.12:
            return step.failure_name, records.Failure(cause="No.", remedy="Retry.", final=dice.random() < 0.4)
        case Call():
            return step.name, reply(dice, session, step)
        case Ask() if not session.has(step.offer_name):
            return step.offer_name, Offered(number=len(session.offers) + 1, gate=step.gate, note="")
        case Ask():
            return step.name, ticks(dice, step.gate)
        case Decide():
            return step.name, step.data
    if step.action == "estimate":
        return step.name, records.Estimates(depths=dict.fromkeys(DEPTHS, records.Estimate(usd=1, minutes=1)))
    return step.name, records.Facts(lines=step.subjects) if step.action == "facts" else records.Mark()


def play(request, seed, order, steering=None):
    session = Session({"request": records.Record("request", request, NOW)}, Controls(NOW.date()))
    calls = 0
    while due := next_steps(session):
        step = order.choice(due)
        name, data = do(seed, session, step)
        assert not session.has(name), f"{name} ran twice"
        calls += isinstance(step, Call)
        assert calls <= most_calls(session)
        assert len(session.records) < 1000
        controls = session.controls
        if steering and steering.random() < 0.04:
            wishes = [{"call_vote": True}, {"facts": (*controls.facts, name)}, {"promote": True}, {"cancel": True}]
            controls = replace(controls, **steering.choices(wishes, [3, 6, 2, 1])[0])
        session = Session({**session.records, name: records.Record(name, data, NOW)}, controls)
    return session


def most_calls(session):
    """Four rounds with fresh starts, a vote and a memory for each seat; the staff's calls; and each Retry ticked."""
    seats = max(len(session.members), 2)
    retries = sum(session.pick(gate, "failure") == "retry" for gate in session.gates)
    return TRIES * (seats * (4 * 2 + 2) + 35 + retries * seats)


@settings(max_examples=120)
@given(requests, st.integers(0, 10**6))
def test_a_session_ends_however_it_is_steered(request, seed):
    session = play(request, seed, random.Random(seed), steering=random.Random(seed))
    assert session.has("done") != session.has("cancel")
    if session.has("done"):
        assert 1 <= len(session.rounds) <= session.depth.rounds + session.depth.follow_up
        assert 2 * len(session.tally.ballots) > len(session.members)
        assert session.verdict.winner in session.tally.leaders
        assert not any(step.startswith("research-3") for step in session.records)


@settings(max_examples=60)
@given(requests, st.integers(0, 10**6))
def test_the_order_in_which_replies_arrive_changes_nothing(request, seed):
    one, other = (play(request, seed, random.Random(order)) for order in (1, 2))
    assert one.has("done") == other.has("done")
    if one.has("done"):
        assert one.records == other.records
