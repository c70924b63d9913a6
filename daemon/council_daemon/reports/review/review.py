"""`review.md`: how the decision turned out, and the line on it that each member's journal gets."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.records.session import Session
from council_daemon.protocol.review.review import concluding_gate
from council_daemon.protocol.steps import steps
from council_daemon.protocol.steps.todos import Decision
from council_daemon.protocol.talk import orders
from council_daemon.reports import parts
from council_daemon.reports.debate import views
from council_daemon.reports.links import Links
from council_daemon.reports.outcome import verdict
from council_daemon.reports.render import Phrase, Report

Words = list[tuple[Phrase | None, str]]
"""All that was typed into one review, each under its question's title. A remark has no title."""


@dataclass(frozen=True)
class Forecast:
    text: str
    result: str
    """`true`, `false`, `unknown`, `void` if the user chose otherwise, or empty if they did not say."""
    percents: dict[str, int]


@dataclass(frozen=True)
class SoFar:
    """What `steps.md` already tells, so that the user need not remember it."""

    decision: Decision | None
    done: int
    steps: int


@dataclass(frozen=True)
class Review(Report):
    layout = "review"

    frontmatter: dict[str, Any]
    title: str
    hunch: str
    blind_round: dict[str, int]
    verdict: str
    so_far: SoFar
    picks: dict[str, str]
    words: Words
    delays: list[tuple[dt.date, Words]]
    tripwires: tuple[str, ...]
    forecasts: list[Forecast]


@dataclass(frozen=True)
class ReviewLine(Report):
    """Models read it, so it says nothing of the hunch."""

    layout = "review-line"

    followed: bool
    went: str
    same_again: bool | None
    words: str
    resolved: list[tuple[int, str, str]]
    """The probability that the member gave, the forecast, and whether it proved `true` or `false`."""


def report(session: Session, to: Links) -> Review:
    request, gate = session.request, concluding_gate(session) or ""
    picks = {key: session.pick(gate, key) for key in ("hunch", "did", "went", "same")}
    return Review(
        frontmatter={
            "type": "council-review",
            "date": session.controls.today,
            "slug": to.id,
            "problem": request.problem,
            "session": to.note("outcome"),
            "followed": picks["did"] == "followed",
            "went": picks["went"] or None,
            "cssclasses": ["council", "council-status"],
        },
        title=request.title,
        hunch=request.hunch,
        blind_round=views.head_count(session, 1),
        verdict=verdict.sentence(session),
        so_far=so_far(session),
        picks=picks,
        words=_words(session, gate),
        delays=delays(session),
        tripwires=orders.tripwires(session),
        forecasts=_forecasts(session, gate),
    )


def so_far(session: Session) -> SoFar:
    todos = steps.current(session)
    return SoFar(steps.decision(session), sum(step.done for step in todos), len(todos))


def line(session: Session, member: str) -> ReviewLine:
    gate = concluding_gate(session) or ""
    did, went, same = (session.answer(gate, key) for key in ("did", "went", "same"))
    return ReviewLine(
        followed=did.pick == "followed",
        went=went.pick,
        same_again={"yes": True, "no": False}.get(same.pick),
        words=" / ".join(answer.own_words for answer in (did, went, same) if answer.own_words),
        resolved=[
            (forecast.percents[member], forecast.text, forecast.result)
            for forecast in _forecasts(session, gate)
            if member in forecast.percents and forecast.result in ("true", "false")
        ],
    )


def delays(session: Session) -> list[tuple[dt.date, Words]]:
    """What the user wrote each time that they answered "not yet", with the day."""
    return [
        (session.answered_on(gate), words)
        for gate in session.gates
        if session.pick(gate, "did") == "not-yet" and (words := _words(session, gate))
    ]


def _words(session: Session, gate: str) -> Words:
    words: Words = []
    for offered, answered in session.askings(gate):
        words += [(parts.item_title(item), answered.answers[item.key].own_words) for item in offered.gate.items]
        words.append((None, answered.remarks))
    return [(title, text) for title, text in words if text]


def _forecasts(session: Session, gate: str) -> list[Forecast]:
    followed = session.pick(gate, "did") == "followed"
    return [
        Forecast(
            text,
            result=session.pick(gate, f"forecast-{index + 1}") if followed else "void",
            percents=session.probabilities(index),
        )
        for index, text in enumerate(session.forecasts)
    ]
