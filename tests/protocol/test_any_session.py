"""For any replies and any ticks: a session ends within a bound, no step runs twice, and order changes nothing."""

import datetime as dt
import random
from dataclasses import replace

from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from council_daemon.protocol.audit import audit
from council_daemon.protocol.council import next_steps
from council_daemon.protocol.gates.gate import Answer, Answered, Offered
from council_daemon.protocol.records import replies, rulings, step_names
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.protocol.records.material import Persona, Request
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.protocol.records.steps import Action, Ask, Call, Decide
from council_daemon.protocol.stages import TRIES
from council_daemon.protocol.sums.worksheet import Result, Worksheet

NOW = dt.datetime(2026, 12, 25, tzinfo=dt.UTC)

requests = st.builds(
    Request,
    session=st.just("s"),
    date=st.just(NOW.date()),
    path=st.just("r.md"),
    question=st.just("Stay or go?"),
    title=st.just("Stay or go?"),
    confirmed=st.booleans(),
    depth=st.sampled_from([None, "instant", *DEPTHS]),
    cast=st.sampled_from([("residents",), ("experts",), ("m0", "experts"), ("m0",)]),
    interrupt=st.sampled_from(["needed", "always", "never"]),
    web=st.booleans(),
    first_opinion=st.booleans(),
    audit=st.booleans(),
    shape=st.sampled_from([None, "estimate", "review"]),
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
            count = 1 if call.round else session.agenda.experts[1]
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
        case "audit":
            return audit.Audit(numbers_matter=dice.random() < 0.5)
        case "worksheet":
            return Worksheet(results=(Result(label="Cost", option="", formula=dice.choice(["1", "1 / 0"]), unit=""),))
        case "check":
            return audit.Check(flaws=some(dice, audit.Flaw(problem="So.", blocking=True)))
        case "ballot":
            return replies.Ballot(rationale="Best.", vote=dice.choice(list(session.final.positions)))
    return {
        "digest": replies.Digest(summary="So."),
        "tie": replies.TieDigest(answers=()),
        "synthesis": replies.Synthesis(verdict="Stay.", why="So.", first_step="Sit."),
        "first-opinion": replies.Prose(text="Stay, I think."),
        "advice": replies.Prose(text="Stay."),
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
            return step.failure_name, rulings.Failure(cause="No.", remedy="Retry.", final=dice.random() < 0.4)
        case Call():
            return step.name, reply(dice, session, step)
        case Ask() if not session.has(step.offer_name):
            return step.offer_name, Offered(number=len(session.offers) + 1, gate=step.gate, note="")
        case Ask(waits=False) if dice.random() < 0.5:
            return step_names.unsent(step.offer_name), rulings.Mark()
        case Ask():
            return step.name, ticks(dice, step.gate)
        case Decide():
            return step.name, step.data
    if step.action is Action.ESTIMATE:
        return step.name, rulings.Estimates(depths=dict.fromkeys(DEPTHS, rulings.Estimate(usd=1, minutes=1)))
    return step.name, rulings.Facts(lines=session.new_facts) if step.action is Action.READ_FACTS else rulings.Mark()


def play(request, seed, order, steering=None):
    session = Session({"request": rulings.Record("request", request, NOW)}, Controls(NOW.date()))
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
        session = Session({**session.records, name: rulings.Record(name, data, NOW)}, controls)
    return session


def most_calls(session):
    """Four rounds with fresh starts, a vote and a memory for each seat; the staff's calls; and each Retry ticked."""
    seats = max(len(session.members), 2)
    retries = sum(session.pick(gate, "failure") == "retry" for gate in session.gates)
    return TRIES * (seats * (4 * 2 + 2) + 40 + retries * seats)


@settings(max_examples=120)
@given(requests, st.integers(0, 10**6))
def test_a_session_ends_however_it_is_steered(request, seed):
    session = play(request, seed, random.Random(seed), steering=random.Random(seed))
    assert session.has("done") != session.has("cancel")
    if session.has("done") and not session.council_sat:
        assert session.synthesis.text == session.first_opinion and not session.rounds
    elif session.has("done"):
        assert 1 <= len(session.rounds) <= session.depth.rounds + session.depth.follow_up
        assert 2 * len(session.tally.ballots) > len(session.members)
        assert session.verdict.winner in session.tally.leaders
        assert not any(step.startswith("research-3") for step in session.records)


def attend(request, seed, order, protocol=next_steps):
    """The records of a session whose user steers, pauses and meets a budget.

    The user acts only when the daemon is at rest, so that they do the same whatever `order` it works in.
    """
    done, controls = {"request": rulings.Record("request", request, NOW)}, Controls(NOW.date())
    sent, paid_for = set(), set()
    for _ in range(2000):
        session = Session(done, controls)
        due = protocol(session)
        ready = [step for step in due if not is_waiting(session, step, sent)]
        if controls.pause:
            assert not any(isinstance(step, Call) for step in due)
        if ready and order.random() < 0.03:
            controls = replace(controls, pause=True)
        elif ready:
            step = order.choice(ready)
            name, data = do(seed, session, step)
            if isinstance(step, Ask) and not step.waits:
                unsent = step_names.unsent(step.offer_name), rulings.Mark()
                name, data = do(seed, session, replace(step, waits=True)) if step.name in sent else unsent
            elif (wave := dear_wave(seed, step)) and wave not in paid_for:
                paid_for.add(wave)
                name = step_names.numbered("budget", len(paid_for))
                data = rulings.Shortfall(limit="session", spent=1, needed=1, cap=50, in_debate=not session.close)
            done = {**done, name: rulings.Record(name, data, NOW)}
        elif controls.pause:
            controls = replace(controls, pause=False)
        elif due:
            dice = random.Random(f"{seed} {due[0].name} {controls.facts} {controls.call_vote}")
            wishes = [{}, {"call_vote": True}, {"facts": (*controls.facts, f"Fact {len(controls.facts)}")}]
            wish = dice.choice(wishes)
            sent |= {due[0].name} if not wish or controls.call_vote or dice.random() < 0.7 else set()
            controls = replace(controls, pause=dice.random() < 0.2, **wish)
        else:
            return done
    raise AssertionError("The session never ended.")


def is_waiting(session, step, sent):
    return isinstance(step, Ask) and step.waits and session.has(step.offer_name) and step.name not in sent


def dear_wave(seed, step):
    """The name of a call's wave, if the money runs out there."""
    wave = step.name.partition("/")[0]
    is_dear = (
        isinstance(step, Call) and step.task in ("turn", "ballot") and random.Random(f"{seed} {wave}").random() < 0.3
    )
    return wave if is_dear else None


def order_matters(request, seed, protocol=next_steps):
    one, other = (attend(request, seed, random.Random(order), protocol) for order in (1, 2))
    if "cancel" in one:  # Paperwork that was not done by then never is.
        return "cancel" not in other
    return one != other


@settings(max_examples=60)
@given(requests, st.integers(0, 10**6))
def test_the_order_in_which_steps_are_done_changes_nothing(request, seed):
    assert not order_matters(request, seed)


def test_a_protocol_that_closes_the_debate_beside_reading_a_gate_is_found_out():
    def hasty(session):
        due = next_steps(session)
        if any(isinstance(step, Ask) and not step.waits for step in due):
            reason = "called" if session.controls.call_vote else "budget"
            due.append(Decide("close", rulings.Close(after=session.complete_rounds, reason=reason)))
        return due

    cases = st.tuples(requests, st.integers(0, 10**6))
    effort = settings(max_examples=300, phases=[Phase.generate])
    assert find(cases, lambda case: order_matters(*case, hasty), settings=effort, random=random.Random(1))
