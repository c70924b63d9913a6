"""What a session is likely to cost and take: a rehearsal of the protocol, priced at the tasks' assumed lengths."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from council_daemon.faults import Fault
from council_daemon.models.profile import Profile
from council_daemon.models.spend.costs import SEARCHES_PER_REQUEST, cost_of_tools
from council_daemon.models.spend.prices import estimate_tokens
from council_daemon.protocol.opening import also_read, interview
from council_daemon.protocol.opening.interview import seating
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.protocol.records.material import DepthName, Source
from council_daemon.protocol.records.rulings import Estimate, Estimates
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.rehearsal import USUAL_TOPICS, rehearse
from council_daemon.roles.casting import profile_for
from council_daemon.roles.tasks import TASKS, Task, task_of
from council_daemon.settings import Settings

# Assumptions, in tokens unless they say otherwise.
_INSTRUCTIONS, _SHORT_INSTRUCTIONS = 1100, 650
_PERSONA = 500
_THINKING = {"low": 400, "medium": 1200, "high": 3000}
_ATTACHMENT_PAGE = 3000
_SEARCH_SECONDS = 5

_PAST_SESSIONS = 10
_FURTHEST_RATIO = 4


@dataclass(frozen=True)
class Wave:
    """Calls for one task on one model, which run together. Each reads `shared` and `own` tokens."""

    profile: Profile
    calls: int
    shared: int
    own: int
    written: int
    web: bool = False
    """Each call makes every search and fetch that it may."""

    @property
    def usd(self) -> float:
        """The first call writes the shared part to the cache, and the others read it."""
        if (price := self.profile.price) is None:
            return 0
        cached = self.shared if self.calls > 1 and self.shared >= price.cache_minimum else 0
        call = partial(price.cost, input_tokens=self.own + self.shared - cached, output_tokens=self.written)
        tools = self.calls * cost_of_tools(price) if self.web else 0
        return call(cache_write_tokens=cached) + (self.calls - 1) * call(cache_read_tokens=cached) + tools

    @property
    def seconds(self) -> float:
        reading, writing = self.profile.read_per_second, self.profile.written_per_second
        each = self.own / reading + self.written / writing + _SEARCH_SECONDS * SEARCHES_PER_REQUEST * self.web
        return self.shared / reading + math.ceil(self.calls / self.profile.calls_at_once) * each


def estimates(session: Session, settings: Settings, past_ratios: Iterable[float]) -> Estimates:
    """`past_ratios` are earlier bills over their estimates, oldest first."""
    factor = correction(past_ratios)
    depths = {}
    for depth in DEPTHS:
        usd, seconds = _cost_and_wait(session, depth, settings)
        depths[depth] = Estimate(usd=usd * factor, minutes=seconds / 60, assumed_usd=usd)
    return Estimates(depths=depths)


def cost_ratio(session: Session) -> float:
    """The bill over the uncorrected estimate, or 0 unless the session ran to its end just as it was priced."""
    if not (session.has("done") and session.close and session.close.reason == "planned"):
        return 0
    plan = session.agenda
    if (
        session.messages
        or plan.declined
        or (plan.residents, plan.experts) != seating(session, session.request.cast, plan.depth)
    ):
        return 0
    assumed = session.need("estimates", Estimates).depths[plan.depth].assumed_usd
    return session.cost_usd / assumed if assumed else 0


def correction(past_ratios: Iterable[float]) -> float:
    """The assumed lengths count as one more session, so a single odd bill cannot take over.

    A bill far below its estimate is that of a local or a scripted session, and says nothing about Claude. One far
    above it is money that was really spent, so it counts, up to a limit.
    """
    real = [min(ratio, _FURTHEST_RATIO) for ratio in past_ratios if ratio >= 1 / _FURTHEST_RATIO]
    return statistics.median([1, *real[-_PAST_SESSIONS:]])


def ballot_money(session: Session, settings: Settings) -> float:
    """What is kept back for the vote: every ballot as if it thought twice as hard as a turn.

    The debate is priced as if nothing were cached, which leaves room for the members' memories. The evidence is not:
    it can be so long that ten uncached readings would hold back the whole budget.
    """
    research = USUAL_TOPICS * TASKS["research"].length.full * session.request.web
    evidence = sum(map(source_tokens, session.sources)) + research
    debate = _INSTRUCTIONS + _PERSONA + len(session.members) * TASKS["turn"].length.full
    written = 2 * _THINKING["medium"] + TASKS["ballot"].length.full
    ballots = [Call(step_names.ballot(member), "ballot", member) for member in session.members]
    waves = _waves(session, ballots, {}, settings)
    return sum(replace(wave, shared=evidence, own=debate, written=written).usd for wave in waves)


def _cost_and_wait(real: Session, depth: DepthName, settings: Settings) -> tuple[float, float]:
    """Dollars for the whole session, and seconds until its outcome, without the follow-up round."""
    usd = seconds = 0.0
    for session, waves in likely_waves(real, depth, settings):
        usd += sum(wave.usd for wave in waves)
        if waves and not session.decided:
            in_single_file = all(wave.profile.calls_at_once == 1 for wave in waves)
            times = [wave.seconds for wave in waves]
            seconds += sum(times) if in_single_file else max(times)
    return usd, seconds


def likely_waves(real: Session, depth: DepthName, settings: Settings) -> Iterator[tuple[Session, list[Wave]]]:
    """The waves that would run together at each stage, with the session as it would stand."""
    ticked = also_read.offerable(real) if interview.is_held(real) else []
    also = (Source(name=each.name, kind=each.kind, size=each.size) for each in ticked)
    readable = {"sources": sum(map(source_tokens, (*real.request.sources, *real.request.unread, *also)))}
    for session, calls in rehearse(real, depth):
        waves = list(_waves(session, calls, readable, settings))
        yield session, waves
        replies: Counter[str] = Counter()
        for call in calls if waves else ():
            replies[call.task] += _reply_tokens(task_of(call), waves[0].profile)
        readable |= replies


def _waves(session: Session, calls: list[Call], readable: Mapping[str, int], settings: Settings) -> Iterator[Wave]:
    """`readable` gives the tokens of the sources, and of the latest replies to each task."""
    alike: Counter[tuple[Task, Profile, bool]] = Counter()
    for call in calls:
        with suppress(Fault):  # A call to a model with no price will be refused, with the remedy.
            alike[task_of(call), profile_for(session, call, settings), bool(call.member)] += 1
    for (task, profile, by_members), count in alike.items():
        written = _reply_tokens(task, profile) + (0 if profile.small else _THINKING[task.effort])
        if task.web:
            yield Wave(profile, count, 0, _SHORT_INSTRUCTIONS + _PERSONA, written, web=True)
            continue
        brief = (_SHORT_INSTRUCTIONS if profile.small else _INSTRUCTIONS) + estimate_tokens(session.request.question)
        shared = brief + sum(readable.get(name, 0) for name in task.reads)
        yield Wave(profile, count, shared, _PERSONA if by_members else 0, written)


def _reply_tokens(task: Task, profile: Profile) -> int:
    return task.length.small if profile.small else task.length.full


def source_tokens(source: Source) -> int:
    """Until the user consents, only a source's size is known."""
    if source.problem:
        return 0
    unread = source.size // 3 if source.kind == "note" else max(1, source.pages) * _ATTACHMENT_PAGE
    return estimate_tokens(source.text) + unread * bool(source.media_type or not source.text)
