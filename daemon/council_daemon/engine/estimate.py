"""What a session is likely to cost and take, from its plan, the price table and assumed lengths."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from council_daemon.faults import Fault
from council_daemon.models.spend.prices import Catalogue, estimate_tokens
from council_daemon.protocol.depth import DEPTHS, MAX_SEATS
from council_daemon.protocol.interview import seating
from council_daemon.protocol.material import DepthName, Persona, Source
from council_daemon.protocol.records import Estimate, Estimates
from council_daemon.protocol.session import Session
from council_daemon.roles.assignment import Role
from council_daemon.roles.prompting import model_for
from council_daemon.settings import Settings


@dataclass(frozen=True)
class Lengths:
    """In tokens. For Claude these are assumptions, not measurements of the real API."""

    instructions: int
    persona: int
    answer: int
    critique: int
    most_critiques: int
    thinking: int
    """At medium effort. A call at low effort thinks a third as much."""
    short_reply: int
    report: int
    read_per_second: float
    written_per_second: float
    research_note: int = 600
    web_results: int = 30_000
    searches: int = 5
    attachment_page: int = 2500


CLAUDE = Lengths(
    instructions=1100,
    persona=500,
    answer=1150,
    critique=80,
    most_critiques=MAX_SEATS,
    thinking=1200,
    short_reply=200,
    report=900,
    read_per_second=10_000,
    written_per_second=60,
)
LOCAL = Lengths(
    instructions=650,
    persona=400,
    answer=200,
    critique=50,
    most_critiques=2,
    thinking=0,
    short_reply=130,
    report=350,
    read_per_second=26,
    written_per_second=5.5,
)
_SEARCH_SECONDS = 5
_USUAL_TOPICS = 8
_PAST_SESSIONS = 10
_FURTHEST_RATIO = 4


@dataclass(frozen=True)
class Wave:
    """Calls that run together: one for each entry of `personas`. Each reads `shared` and `own` tokens."""

    role: Role
    personas: Sequence[Persona | None]
    shared: int
    own: int
    written: int
    searches: int = 0
    awaited: bool = True
    """Whether the outcome waits for it, on a provider that can take many calls at once."""


def estimates(session: Session, settings: Settings, past_ratios: Iterable[float]) -> Estimates:
    """`past_ratios` are earlier bills over their estimates, oldest first."""
    factor = correction(past_ratios)
    depths = {}
    for depth in DEPTHS:
        planned = waves(session, depth)
        usd = sum(cost(session, wave, settings) for wave in planned)
        minutes = sum(_seconds(session, wave, settings) for wave in planned) / 60
        depths[depth] = Estimate(usd=usd * factor, minutes=minutes, assumed_usd=usd)
    return Estimates(depths=depths)


def cost_ratio(session: Session) -> float:
    """The bill over the uncorrected estimate, or 0 unless the session ran to its end just as it was priced."""
    if not (session.has("done") and session.close and session.close.reason == "planned"):
        return 0
    plan = session.plan
    if plan.declined or (plan.residents, plan.experts) != seating(session, session.request.cast, plan.depth):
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
    evidence = sum(map(_source_tokens, session.sources)) + _USUAL_TOPICS * CLAUDE.research_note * session.request.web
    debate = CLAUDE.instructions + CLAUDE.persona + len(session.members) * CLAUDE.answer
    written = 2 * CLAUDE.thinking + CLAUDE.short_reply
    return cost(session, Wave("member", list(session.members.values()), evidence, debate, written), settings)


def waves(session: Session, depth: DepthName) -> list[Wave]:
    """The planned rounds, without the follow-up round, which may not happen."""
    request, size, rounds = session.request, _lengths(session), DEPTHS[depth].rounds
    slugs, (fewest, most) = seating(session, request.cast, depth)
    residents = [persona for persona in request.residents if persona.slug in slugs]
    experts = math.ceil((fewest + most) / 2)
    seats = [*residents, *[None] * experts]
    threads = len(session.interview.threads) if request.web else 0
    topics = min(DEPTHS[depth].topics[1], _USUAL_TOPICS, 2 * threads)

    brief = size.instructions + estimate_tokens(request.question)
    linked = sum(map(_source_tokens, (*request.sources, *request.unread)))
    evidence, answers = linked + topics * size.research_note, len(seats) * size.answer
    short = size.thinking // 3 + size.short_reply
    turn = size.thinking + size.answer + size.short_reply // 2
    critiques = min(len(seats) - 1, size.most_critiques) * size.critique
    debate = Wave("debate", seats, brief + evidence + answers, size.persona, turn + critiques)
    remembering = [] if request.private else residents
    return [
        Wave("moderator", [None], 0, brief + linked, size.thinking + size.short_reply),
        Wave("moderator", [None], 0, brief + linked, short, awaited=not experts),
        Wave("moderator", [None] if experts else [], 0, brief, short + experts * size.persona // 2),
        Wave("researcher", [None] if topics else [], 0, brief, short),
        Wave("researcher", [None] * topics, 0, size.web_results, short + size.research_note, size.searches),
        Wave("member", seats, brief + evidence, size.persona, turn),
        *[debate] * (rounds - 1),
        *[Wave("scribe", [None], 0, brief + len(seats) * size.critique, short, awaited=False)] * rounds,
        Wave("member", seats, brief + evidence + answers, size.persona, short),
        Wave("synthesizer", [None], 0, brief + evidence + answers, size.thinking + size.report),
        Wave("member", remembering, brief, size.persona + size.answer, short, awaited=False),
    ]


def cost(session: Session, wave: Wave, settings: Settings) -> float:
    """On each model, the first call writes the shared part to the cache, and the others read it."""
    if session.request.provider == "local":
        return 0
    total = 0.0
    for id, calls in Counter(model_for(session.request, wave.role, each, settings) for each in wave.personas).items():
        try:
            model = Catalogue(settings.prices).model(id)
        except Fault:  # That member's call will be refused, with the remedy.
            continue
        cached = wave.shared if len(wave.personas) > 1 and wave.shared >= model.cache_minimum else 0
        fresh = wave.own + wave.shared - cached
        call = partial(model.cost, input_tokens=fresh, output_tokens=wave.written, searches=wave.searches)
        total += call(cache_write_tokens=cached) + (calls - 1) * call(cache_read_tokens=cached)
    return total


def _seconds(session: Session, wave: Wave, settings: Settings) -> float:
    """A local model takes one call at a time, so every call delays the end."""
    size, local = _lengths(session), session.request.provider == "local"
    if not wave.personas or not (wave.awaited or local):
        return 0
    batches = math.ceil(len(wave.personas) / (1 if local else settings.parallel_calls))
    each = wave.own / size.read_per_second + wave.written / size.written_per_second + _SEARCH_SECONDS * wave.searches
    return wave.shared / size.read_per_second + batches * each


def _source_tokens(source: Source) -> int:
    """Until the user consents, only a source's size is known."""
    if source.problem:
        return 0
    unread = source.size // 3 if source.kind == "note" else max(1, source.pages) * CLAUDE.attachment_page
    return estimate_tokens(source.text) or unread


def _lengths(session: Session) -> Lengths:
    return LOCAL if session.request.provider == "local" else CLAUDE
