"""The track record: what each session adds to it, and the sums. Nothing here ever weights a vote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean

from council_daemon.protocol.debate.convergence import Standing
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.review.review import concluding_gate

ENOUGH_FORECASTS = 10
COIN_FLIP = 0.25
"""The Brier score for always saying 50%, whatever happens."""

_BAND = 20


@dataclass(frozen=True)
class Forecast:
    """One statement that turned out true or false."""

    came_true: bool
    percents: dict[str, int]
    """The probability that each member gave it."""


@dataclass(frozen=True)
class Contribution:
    """What one session adds. It holds no word of the question or the answers."""

    forecasts: tuple[Forecast, ...]
    names: dict[str, str]
    changed: bool | None
    """Whether the verdict left the blind round's lead. None without a debate, or without a lead."""
    went: str
    """Well, mixed or badly, if the user followed the verdict and said."""
    hunch_agreed: bool | None
    models: dict[str, str] = field(default_factory=dict)
    """The model on which each member gave its probabilities."""


@dataclass(frozen=True)
class Score:
    member: str
    name: str
    brier: float
    forecasts: int


@dataclass(frozen=True)
class ModelScore:
    model: str
    brier: float
    forecasts: int
    """Statements, however many members gave each a probability on this model."""


@dataclass(frozen=True)
class Band:
    """Probabilities that lie close together: their mean, and how often the thing then happened. Both in percent."""

    said: float
    happened: float
    count: int


@dataclass(frozen=True)
class TrackRecord:
    resolved: int
    """Statements, however many members gave each a probability."""
    scores: tuple[Score, ...]
    """The best first, or by name while it is too early to rank."""
    calibration: tuple[Band, ...]
    """Empty while it is too early."""
    changed: Counter[str]
    """The debates that changed the blind result, by how they went."""
    kept: Counter[str]
    hunches: int
    hunches_agreed: int
    by_model: tuple[ModelScore, ...] = ()
    """In the same order as `scores`."""


def contribution(session: Session) -> Contribution | None:
    won = session.final.positions.get(session.verdict.winner) if session.verdict else None
    if won is None or session.request.private:
        return None
    gate = concluding_gate(session) if session.reviewed else None
    said = {item.key: answer.pick for item, answer in session.said(gate)} if gate else {}
    followed = said.get("did") == "followed"
    forecasts = tuple(
        Forecast(result == "true", given)
        for index in range(len(session.forecasts) if followed else 0)
        if (result := said.get(f"forecast-{index + 1}")) in ("true", "false")
        and (given := session.probabilities(index))
    )
    blind = _sole_lead(session.standing(1)) if session.complete_rounds > 1 else None
    if session.superseded and any(message.kind == "reconsider" for message in session.messages):
        agreed = None  # The later session has the same hunch, which counts once.
    elif word := said.get("hunch"):
        agreed = {"agreed": True, "differed": False}.get(word)
    else:
        option = option_named(session.request.hunch, session.rounds[-1].options)
        agreed = None if option is None else option == won.stance
    return Contribution(
        forecasts=forecasts,
        names={member: session.members[member].name for forecast in forecasts for member in forecast.percents},
        changed=None if blind is None else blind != won.stance,
        went=said.get("went", "") if followed else "",
        hunch_agreed=agreed,
        models=_models(session) if forecasts else {},
    )


def option_named(hunch: str, options: Iterable[str]) -> str | None:
    """The one option that a hunch spells out. A part is not enough: "Fastmail" is also in "Leave Fastmail"."""
    matches = [option for option in options if _words(option) == _words(hunch)]
    return matches[0] if len(matches) == 1 and _words(hunch) else None


def track_record(contributions: Sequence[Contribution]) -> TrackRecord:
    """Give the oldest first, so that a member who was renamed has its latest name."""
    forecasts = [forecast for each in contributions for forecast in each.forecasts]
    names = {member: name for each in contributions for member, name in each.names.items()}
    enough = len(forecasts) >= ENOUGH_FORECASTS
    scores = (_score(member, name, forecasts) for member, name in names.items())
    hunches = [each.hunch_agreed for each in contributions if each.hunch_agreed is not None]
    return TrackRecord(
        resolved=len(forecasts),
        scores=tuple(sorted(scores, key=lambda score: (score.brier if enough else 0, score.name.casefold()))),
        calibration=_calibration(forecasts) if enough else (),
        changed=Counter(each.went for each in contributions if each.changed),
        kept=Counter(each.went for each in contributions if each.changed is False),
        hunches=len(hunches),
        hunches_agreed=sum(hunches),
        by_model=tuple(
            sorted(_model_scores(contributions), key=lambda score: (score.brier if enough else 0, score.model))
        ),
    )


def _models(session: Session) -> dict[str, str]:
    records = ((member, session.records.get(step_names.memory(member))) for member in session.members)
    return {member: record.bill.model for member, record in records if record and record.bill}


def _model_scores(contributions: Iterable[Contribution]) -> list[ModelScore]:
    """Each statement counts once for a model, by the mean error of the members who sat on it."""
    errors: defaultdict[str, list[float]] = defaultdict(list)
    for each in contributions:
        for forecast, model in product(each.forecasts, set(each.models.values())):
            given = [percent for member, percent in forecast.percents.items() if each.models.get(member) == model]
            if given:
                errors[model].append(fmean((percent / 100 - forecast.came_true) ** 2 for percent in given))
    return [ModelScore(model, fmean(found), len(found)) for model, found in errors.items()]


def _score(member: str, name: str, forecasts: Iterable[Forecast]) -> Score:
    """Brier: the mean squared distance between the probability and what happened."""
    errors = [(each.percents[member] - 100 * each.came_true) ** 2 for each in forecasts if member in each.percents]
    return Score(member, name, fmean(errors) / 100**2, len(errors))


def _calibration(forecasts: Iterable[Forecast]) -> tuple[Band, ...]:
    bands: defaultdict[int, list[tuple[int, bool]]] = defaultdict(list)
    for forecast in forecasts:
        for percent in forecast.percents.values():
            bands[min(percent, 99) // _BAND].append((percent, forecast.came_true))
    return tuple(
        Band(fmean(said for said, _ in band), fmean(100 * true for _, true in band), len(band))
        for _, band in sorted(bands.items())
    )


def _sole_lead(standing: Standing) -> str | None:
    top = [weight for _, weight in standing.weights[:2]]
    return standing.leading if len(set(top)) == len(top) else None


def _words(text: str) -> list[str]:
    """Signs stay, since C and C++ are not the same choice."""
    return re.findall(r"[^\s\-_.,!\"“”]+", text.casefold())
