"""What a case is likely to cost, from the engine's own rehearsal of a session at its assumed lengths."""

import datetime as dt
import math
from dataclasses import dataclass

from council_daemon import Settings
from council_daemon.engine.intake import readers
from council_daemon.engine.session.estimate import Wave, likely_waves
from council_daemon.models.spend.prices import estimate_tokens
from council_daemon.protocol.records.material import DepthName, Persona, Request
from council_daemon.protocol.records.rulings import Record
from council_daemon.protocol.records.session import Controls, Session
from council_daemon.vault.session.records import FORMAT
from evaluation import plain
from evaluation.cases import Case

_RESIDENTS = tuple(Persona(slug=f"member-{number}", name="A member") for number in range(10))
_WRITTEN, _WRITTEN_BY_A_SMALL_MODEL = 1800, 250
"""The tokens that a plain call is assumed to write, with its thinking."""


@dataclass(frozen=True)
class Cost:
    councils_usd: float = 0
    plain_usd: float = 0
    tokens: int = 0

    @property
    def usd(self) -> float:
        return self.councils_usd + self.plain_usd

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.councils_usd + other.councils_usd, self.plain_usd + other.plain_usd, self.tokens + other.tokens
        )


def cost_of(case: Case, depth: DepthName, settings: Settings) -> Cost:
    """Of all five arms. Raises Fault if the settings could not run a session."""
    council, unaudited = (_waves(case, depth, settings, audit=audit) for audit in (True, False))
    profile = plain.strongest(settings)
    read = estimate_tokens(plain.prompt_for(case, profile).own)
    written = _WRITTEN_BY_A_SMALL_MODEL if profile.small else _WRITTEN
    majority = Wave(profile, math.ceil(_tokens(council) / (read + written)), 0, read, written)
    councils = [*council, *unaudited]
    return Cost(sum(wave.usd for wave in councils), majority.usd, _tokens([*councils, majority]))


def _waves(case: Case, depth: DepthName, settings: Settings, *, audit: bool) -> list[Wave]:
    now = dt.datetime.now().astimezone()
    request = Request(
        session=case.id,
        date=now.date(),
        path="",
        question=case.note,
        title=case.id,
        options=case.options,
        shape=case.shape,
        private=True,
        provider=settings.provider,
        personas=_RESIDENTS,
        audit=audit,
        format=FORMAT,
    )
    record = Record("request", readers.with_vendors(request, None, settings, named=False), now)
    session = Session({"request": record}, Controls(now.date()))
    return [wave for _, waves in likely_waves(session, depth, settings) for wave in waves]


def _tokens(waves: list[Wave]) -> int:
    return sum(wave.calls * (wave.shared + wave.own + wave.written) for wave in waves)
