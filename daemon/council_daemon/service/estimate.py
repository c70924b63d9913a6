"""What a session is likely to cost and take, from its plan, the price table and assumed lengths."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from council_daemon.faults import Fault
from council_daemon.models.prices import Catalogue, estimate_tokens
from council_daemon.protocol.depth import DEPTHS
from council_daemon.protocol.interview import seating
from council_daemon.protocol.material import DepthName, Persona
from council_daemon.protocol.records import Estimate, Estimates
from council_daemon.protocol.session import Session
from council_daemon.roles.assignment import Role
from council_daemon.roles.prompting import model_for
from council_daemon.settings import Settings


@dataclass(frozen=True)
class Lengths:
    """In tokens. These are assumptions, not measurements of the real API."""

    instructions: int
    persona: int
    answer: int
    critique: int
    thinking: int
    short_reply: int
    report: int
    read_per_second: float
    written_per_second: float
    research_note: int = 550
    web_results: int = 30_000
    searches: int = 5
    attachment_page: int = 2500


CLAUDE = Lengths(1100, 550, 1150, 80, 1000, 250, 900, read_per_second=10_000, written_per_second=60)
LOCAL = Lengths(650, 400, 260, 20, 0, 130, 350, read_per_second=26, written_per_second=5.5)
_PAST_SESSIONS = 10


@dataclass(frozen=True)
class Wave:
    """Calls that run together: one for each entry of `personas`."""

    role: Role
    personas: Sequence[Persona | None]
    shared: int
    own: int
    written: int
    searches: int = 0


def estimates(session: Session, settings: Settings, past_ratios: Iterable[float]) -> Estimates:
    """`past_ratios` are earlier bills over their estimates, oldest first."""
    correction = statistics.median([ratio for ratio in past_ratios if ratio][-_PAST_SESSIONS:] or [1])
    depths = {}
    for depth in DEPTHS:
        planned = waves(session, depth)
        usd = sum(cost(session, wave, settings) for wave in planned)
        minutes = sum(_seconds(session, wave) for wave in planned) / 60
        depths[depth] = Estimate(usd=usd * correction, minutes=minutes, assumed_usd=usd)
    return Estimates(depths=depths)


def ballot_money(session: Session, settings: Settings) -> float:
    """What is kept back for the vote: every ballot at twice its usual length, and no cache."""
    answers = len(session.members) * CLAUDE.answer
    ballot = (CLAUDE.instructions + CLAUDE.persona + answers, 2 * (CLAUDE.thinking + CLAUDE.short_reply))
    return sum(cost(session, Wave("member", [p], 0, *ballot), settings) for p in session.members.values())


def waves(session: Session, depth: DepthName) -> list[Wave]:
    """The planned rounds, without the follow-up round, which may not happen."""
    request, size = session.request, _lengths(session)
    residents, (_, experts) = seating(session, request.cast, depth)
    seats = [*(persona for persona in request.residents if persona.slug in residents), *[None] * experts]
    fewest, most = DEPTHS[depth].topics
    topics = min(most, max(fewest, len(session.interview.threads))) if session.interview.threads else 0

    brief = size.instructions + estimate_tokens(request.question)
    linked = sum(
        estimate_tokens(source.text)
        or (source.size // 3 if source.kind == "note" else source.pages * size.attachment_page)
        for source in (*request.sources, *request.unread)
        if not source.problem
    )
    research, answers = topics * size.research_note, len(seats) * size.answer
    short, turn = size.thinking // 2 + size.short_reply, size.thinking + size.answer + size.short_reply // 2
    debate = Wave("debate", seats, brief + linked + research + answers, size.persona, turn + len(seats) * size.critique)
    return [
        *[Wave("moderator", [None], 0, brief + linked, short)] * 2,
        Wave("moderator", [None] if experts else [], 0, brief, experts * size.persona),
        Wave("researcher", [None] if topics else [], 0, brief, short),
        Wave("researcher", [None] * topics, 0, size.web_results, short + size.research_note, size.searches),
        Wave("member", seats, brief + linked + research, size.persona, turn),
        *[debate] * (DEPTHS[depth].rounds - 1),
        Wave("member", seats, brief + answers, size.persona, short),
        Wave("synthesizer", [None], 0, brief + research + answers, size.thinking + size.report),
        Wave("member", [] if request.private else seats[: len(residents)], brief, size.persona + size.answer, short),
    ]


def cost(session: Session, wave: Wave, settings: Settings) -> float:
    if session.request.provider == "local":
        return 0
    total, warm = 0.0, set()
    for persona in wave.personas:
        try:
            model = Catalogue(settings.prices).model(model_for(session.request, wave.role, persona, settings))
        except Fault:  # That member's call will be refused, with the remedy.
            continue
        total += model.cost(
            input_tokens=wave.own,
            output_tokens=wave.written,
            cache_read_tokens=wave.shared * (model.id in warm),
            cache_write_tokens=wave.shared * (model.id not in warm),
            searches=wave.searches,
        )
        warm.add(model.id)
    return total


def _seconds(session: Session, wave: Wave) -> float:
    size = _lengths(session)
    in_turn = len(wave.personas) if session.request.provider == "local" else min(1, len(wave.personas))
    each = wave.own / size.read_per_second + wave.written / size.written_per_second + 5 * wave.searches
    return in_turn * each + bool(in_turn) * wave.shared / size.read_per_second


def _lengths(session: Session) -> Lengths:
    return LOCAL if session.request.provider == "local" else CLAUDE
