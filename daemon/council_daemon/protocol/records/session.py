"""A session is its records and the user's controls. Everything else about it is read from those."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from typing import TypeVar

from council_daemon.language import ENGLISH, _, speaking
from council_daemon.protocol.ballot.tally import Tally
from council_daemon.protocol.debate.convergence import Position, Standing
from council_daemon.protocol.gates.gate import Answer, Answered, Item, Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.depth import Depth
from council_daemon.protocol.records.material import Data, Persona, Request, Shape, Source
from council_daemon.protocol.records.replies import (
    SOMETHING_ELSE,
    Ballot,
    Brief,
    Interview,
    Memory,
    Merge,
    Prose,
    Synthesis,
    Turn,
)
from council_daemon.protocol.records.rulings import (
    Agenda,
    Close,
    Estimates,
    Facts,
    Failure,
    Mark,
    Outage,
    Record,
    Reminder,
    Round,
    Seats,
    Verdict,
)
from council_daemon.protocol.steps.todos import Progress
from council_daemon.protocol.talk.messages import Heard, Inbox, Message, Superseded

D = TypeVar("D", bound=Data)


@dataclass(frozen=True)
class Controls:
    """What the user can change at any moment, in `steer.md`, `outcome.md`, `steps.md` and `talk.md`, and the day."""

    today: dt.date
    pause: bool = False
    cancel: bool = False
    call_vote: bool = False
    promote: bool = False
    ask_again: bool = False
    facts: tuple[str, ...] = ()
    unticked_facts: bool = False
    review_on: dt.date | None = None
    tripwires: tuple[str, ...] = ()
    unclear_ticks: tuple[str, ...] = ()
    """The marked boxes in `steer.md` that are neither a switch nor a fact."""
    progress: Progress | None = None
    """None if `steps.md` is missing, blank or unreadable. That counts as no change, since sync does all three."""
    share: bool = False
    inbox: Inbox = field(default_factory=Inbox)
    gone: frozenset[str] = frozenset()
    """The sessions that replaced this one's verdict, and are not in the vault just now."""


@dataclass(frozen=True)
class Session:
    records: Mapping[str, Record]
    controls: Controls

    def has(self, step: str) -> bool:
        return step in self.records

    def get(self, step: str, kind: type[D]) -> D | None:
        record = self.records.get(step)
        return record.data if record and isinstance(record.data, kind) else None

    def need(self, step: str, kind: type[D]) -> D:
        if (data := self.get(step, kind)) is None:
            raise KeyError(step)
        return data

    def series_steps(self, prefix: str) -> list[str]:
        """The steps `prefix-1`, `prefix-2` and so on, as far as they are recorded."""
        return list(takewhile(self.has, (step_names.numbered(prefix, number) for number in count(1))))

    def series(self, prefix: str, kind: type[D]) -> list[D]:
        return [self.need(step, kind) for step in self.series_steps(prefix)]

    def next_in(self, prefix: str) -> str:
        return step_names.numbered(prefix, len(self.series_steps(prefix)) + 1)

    @cached_property
    def failures(self) -> dict[str, Failure]:
        """The steps that have no reply, each with its last failure."""
        failed = ((step_names.failed_call(step), record.data) for step, record in self.records.items())
        return {step: data for step, data in failed if isinstance(data, Failure) and not self.has(step)}

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(notice for record in self.records.values() for notice in record.notices))

    # What was asked, and of whom

    @property
    def request(self) -> Request:
        return self.need("request", Request)

    @property
    def language(self) -> str:
        return self.languages[-1]

    @property
    def languages(self) -> list[str]:
        """The one it was asked in, and each that the user changed to. What was typed in any of them stays readable."""
        first = self.request.language if self.has("request") else ENGLISH
        return [first, *(change.detail for change in self.series("language", Mark))]

    @property
    def language_is_named(self) -> bool:
        return self.request.language_is_named or len(self.languages) > 1

    @property
    def interview(self) -> Interview:
        return self.get("interview", Interview) or Interview()

    @property
    def agenda(self) -> Agenda:
        return self.need("plan", Agenda)

    @property
    def depth(self) -> Depth:
        return self.agenda.rules

    @property
    def attended(self) -> bool:
        """Whether the user wants to be asked things along the way."""
        return self.agenda.interrupt != "never"

    @property
    def brief(self) -> Brief:
        return self.get("brief", Brief) or Brief()

    @property
    def shape(self) -> Shape:
        return self.request.shape or self.interview.shape

    @property
    def fixed_options(self) -> tuple[str, ...]:
        """The options, if the user named them in the request or chose at least two in the interview."""
        chosen = self.agenda.options if self.has("plan") else ()
        return self.request.options or (chosen if len(chosen) > 1 else ())

    @property
    def options(self) -> tuple[str, ...]:
        """The options as they stand. Members may add to them."""
        if self.rounds:
            return self.rounds[-1].options
        return self.fixed_options or self.brief.options or self.interview.options

    @property
    def assumptions(self) -> tuple[str, ...]:
        made = (*(self.agenda.assumptions if self.has("plan") else ()), *self.brief.assumptions)
        return tuple(each for each in dict.fromkeys(made) if each not in self.brief.disproved)

    @property
    def seeks_agreement(self) -> bool:
        """A review looks for faults, so it has no convergence, and cannot be deadlocked or split."""
        return self.shape != "review"

    @cached_property
    def members(self) -> dict[str, Persona]:
        """Everyone with a seat, in seating order."""
        seated = (self.get("seats", Seats) or Seats(personas=())).personas
        wildcards = (round.wildcard for round in self.rounds if round.wildcard)
        return {persona.slug: persona for persona in (*seated, *wildcards)}

    @cached_property
    def absent(self) -> frozenset[str]:
        """Members whose calls failed, and whom the user chose to go on without."""
        steps = (step for gate in self.gates if self.pick(gate, "failure") == "skip" for step in self.about(gate))
        return frozenset(member for step in steps if (member := step_names.parse(step).member)) | self.dropped

    @cached_property
    def dropped(self) -> frozenset[str]:
        """Members whose vendor was down, and whom the user chose to go on without. They get no further call."""
        return frozenset(member for each in self._outages("skip") if (member := step_names.parse(each.call).member))

    @cached_property
    def vendors(self) -> tuple[str, ...]:
        """The request's vendors, less those that the user gave up on while they were down."""
        given_up = {outage.vendor for outage in self._outages("skip", "reseat")}
        return tuple(vendor for vendor in self.request.vendors or self.request.reach.vendors if vendor not in given_up)

    def _outages(self, *choices: str) -> list[Outage]:
        """The outages whose gate the user answered with one of these choices."""
        gates = (gate for gate in self.gates if self.pick(gate, "outage") in choices)
        return [self.need(step, Outage) for gate in gates for step in self.about(gate)]

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(member for member in self.members if member not in self.absent)

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        """Each source as it was last read."""
        answers = (record.data for record in self.records.values() if isinstance(record.data, Answered))
        replaced = {name for answered in answers for name in answered.replaces}
        stale = [source for source in self.request.sources if source.name in replaced] if replaced else []
        return tuple(source for source in self.readings if source not in stale)

    @cached_property
    def readings(self) -> tuple[Source, ...]:
        """Every reading of a source, in order. One that was read again is here twice."""
        return tuple(source for sources in self.sources_by_step.values() for source in sources)

    @property
    def sources_by_step(self) -> dict[str, tuple[Source, ...]]:
        """What each step read, if it read anything."""
        return {
            step: record.data.sources
            for step, record in self.records.items()
            if isinstance(record.data, Request | Answered | Facts | Heard) and record.data.sources
        }

    # What the user said

    @cached_property
    def offers(self) -> dict[str, Offered]:
        return {step: record.data for step, record in self.records.items() if isinstance(record.data, Offered)}

    @cached_property
    def gates(self) -> list[str]:
        """The names of the gates offered so far. One that was asked again is still one gate."""
        return [step_names.gate_of(step) for step, offered in self.offers.items() if not offered.gate.again]

    def about(self, gate: str) -> tuple[str, ...]:
        return self.offers[step_names.offer(gate)].gate.about

    def askings(self, gate: str) -> Iterator[tuple[Offered, Answered]]:
        """Each time a gate was offered and answered: more than once if a choice was unclear."""
        for times in count():
            step = step_names.offer(gate, times)
            if not (answered := self.get(step_names.answer(step), Answered)):
                return
            yield self.offers[step], answered

    def is_answered(self, gate: str) -> bool:
        return self.has(step_names.answer(step_names.offer(gate)))

    def answered_on(self, gate: str, times_before: int = 0) -> dt.date:
        return self.records[step_names.answer(step_names.offer(gate, times_before))].at.date()

    def said(self, gate: str) -> list[tuple[Item, Answer]]:
        """A gate's items with their answers. An unclear tick counts as none, but no typed word is dropped."""
        said: dict[str, tuple[Item, Answer]] = {}
        for offered, answered in self.askings(gate):
            for item in offered.gate.items:
                answer = answered.answers.get(item.key, Answer())
                if item.doubt(answer, *self.languages):
                    answer = Answer() if item.kind == "date" else Answer(typed=answer.own_words)
                if item.key in said and (before := said[item.key][1].typed):
                    answer = answer.model_copy(update={"typed": f"{before}\n{answer.typed}".strip()})
                said[item.key] = item, item.meant(answer)
        return list(said.values())

    def answer(self, gate: str, key: str) -> Answer:
        return next((answer for item, answer in self.said(gate) if item.key == key), Answer())

    def pick(self, gate: str, key: str) -> str:
        return self.answer(gate, key).pick

    def remarks(self, gate: str) -> list[str]:
        return [answered.remarks for _, answered in self.askings(gate) if answered.remarks]

    @cached_property
    def facts(self) -> tuple[str, ...]:
        return tuple(line for facts in self.series("facts", Facts) for line in facts.lines)

    @property
    def new_facts(self) -> tuple[str, ...]:
        """Ticked in `steer.md`, and not in the brief. Once the debate has closed, they stay that way."""
        return tuple(fact for fact in self.controls.facts if fact not in self.facts)

    @property
    def tripwires(self) -> tuple[str, ...]:
        """The outcome's conditions for thinking again that the user has ticked, as far as they are recorded."""
        seen = (record.data for record in self.records.values())
        return tuple(tripwire for data in seen if isinstance(data, Reminder) for tripwire in data.tripwires)

    @cached_property
    def heard(self) -> list[Heard]:
        return self.series("talk", Heard)

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        return tuple(message for heard in self.heard for message in heard.messages)

    # The debate

    @cached_property
    def rounds(self) -> list[Round]:
        """The rounds that have begun. Once the debate has closed, only those that count."""
        rounds = self.series("round", Round)
        return rounds[: self.close.after] if self.close else rounds

    @property
    def complete_rounds(self) -> int:
        return sum(not self.awaited(round) for round in self.rounds)

    def awaited(self, round: Round) -> list[str]:
        return [seat for seat in round.seats if not self.turn(round.number, seat) and seat not in self.absent]

    def turn_step(self, number: int, member: str) -> str:
        return step_names.turn(number, member, fresh=self.has(step_names.turn(number, member, fresh=True)))

    def turn(self, number: int, member: str) -> Turn | None:
        return self.get(self.turn_step(number, member), Turn)

    def turns(self, number: int) -> dict[str, Turn]:
        return {member: turn for member in self.members if (turn := self.turn(number, member))}

    def merge(self, number: int) -> Merge | None:
        return self.get(step_names.merge(number), Merge)

    def standing(self, number: int) -> Standing:
        """Where each member stood after a round. A steelman is an exercise, and a drop-out keeps their last answer."""
        positions = {}
        for round in self.rounds[:number]:
            for member, turn in self.turns(round.number).items():
                if member not in positions or "steelman" not in round.directives_for(member):
                    positions[member] = Position(member, round.number, self._stance(round, member, turn), turn)
        return Standing({member: positions[member] for member in self.members if member in positions})

    def convergence(self, number: int) -> int | None:
        return self.standing(number).percent if self.seeks_agreement else None

    def _stance(self, round: Round, member: str, turn: Turn) -> str:
        if turn.stance != SOMETHING_ELSE:
            return turn.stance
        proposals = (self.merge(round.number) or Merge()).proposals
        with speaking(self.language):  # Stances are compared, so every reader must get the same words.
            own = _("something else (%(member)s)", member=self.members[member].name)
        return next((proposal.option for proposal in proposals if proposal.member == member), own)

    @property
    def close(self) -> Close | None:
        return self.get("close", Close)

    @cached_property
    def final(self) -> Standing:
        return self.standing(self.complete_rounds)

    @property
    def residents(self) -> list[str]:
        """The members who gave an answer and keep a memory."""
        return [member for member in self.final.positions if not self.members[member].expert]

    # The result

    @cached_property
    def tally(self) -> Tally:
        ballots = {member: ballot for member in self.members if (ballot := self.get(step_names.ballot(member), Ballot))}
        return Tally(ballots, self.final)

    @property
    def council_sat(self) -> bool:
        """False until the blind round begins, and for good if the first opinion was the answer."""
        return bool(self.rounds)

    @property
    def winner(self) -> str:
        return self.verdict.winner if self.verdict else self.pick("tie", "tie") or self.tally.leaders[0]

    @property
    def won(self) -> Position:
        """The winner's stance and answer. There is none unless the council sat."""
        return self.final.positions[self.winner]

    @property
    def dissent(self) -> list[Position]:
        """Those who ended at another stance than the winner's, the firmest first."""
        others = (position for position in self.final.positions.values() if position.stance != self.won.stance)
        return sorted(others, key=lambda position: -position.turn.conviction)

    @property
    def first_opinion(self) -> str:
        return self._prose(step_names.FIRST_OPINION)

    @property
    def draft(self) -> str:
        """What the council's reply starts from: the first opinion, as written again after the interview if it was."""
        return self._prose(step_names.INFORMED_OPINION) or self.first_opinion

    @property
    def advice(self) -> str:
        """The reply that the outcome opens with, as it stands. Empty if writing it failed."""
        written = self._prose(step_names.MENDED_ADVICE) or self._prose(step_names.ADVICE)
        return self.synthesis.text if self.synthesis else written

    def _prose(self, step: str) -> str:
        return prose.text if (prose := self.get(step, Prose)) else ""

    @property
    def synthesis(self) -> Synthesis | None:
        return self.get("synthesis", Synthesis)

    @property
    def verdict(self) -> Verdict | None:
        return self.get("verdict", Verdict)

    @property
    def decided(self) -> bool:
        return self.has(step_names.FILED_OUTCOME)

    @property
    def reviewed(self) -> bool:
        """Whether the user has said how the decision turned out."""
        return self.has(step_names.FILED_REVIEW)

    @property
    def replaced_by(self) -> tuple[str, ...]:
        """Every session that has ever replaced this one's verdict."""
        return tuple(later.by for later in self.series("superseded", Superseded))

    @property
    def superseded(self) -> Superseded | None:
        """Names the session whose verdict stands in place of this one's, if there is one."""
        later = reversed(self.series("superseded", Superseded))
        return next((each for each in later if each.by not in self.controls.gone), None)

    @property
    def ended(self) -> bool:
        return self.has("done") or self.has("cancel")

    @property
    def forecasts(self) -> tuple[str, ...]:
        return self.synthesis.forecasts if self.synthesis else ()

    def probabilities(self, index: int) -> dict[str, int]:
        """What each member gave one of the `forecasts`, in percent."""
        memories = ((member, self.get(step_names.memory(member), Memory)) for member in self.members)
        return {member: said.probabilities[index] for member, said in memories if said and said.probabilities[index:]}

    @property
    def cost_usd(self) -> float:
        return sum(record.bill.cost_usd for record in self.records.values() if record.bill)

    @property
    def estimated_usd(self) -> float:
        """What the whole session was expected to cost, or 0 until its depth is settled."""
        return self.need("estimates", Estimates).depths[self.agenda.depth].usd if self.has("plan") else 0

    @property
    def budget(self) -> float:
        picks = (self.pick(gate, "budget") for gate in self.gates if step_names.parse(gate).family == "budget")
        return max([self.request.budget, *(float(p.removeprefix("raise:")) for p in picks if p.startswith("raise:"))])
