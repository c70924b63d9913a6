"""The Moderator: the interview, the brief, the experts, and merging what members raise."""

from collections.abc import Iterable
from itertools import count
from typing import Any, get_args

from council_daemon.language.slugs import slug_of
from council_daemon.models.profile import Profile
from council_daemon.protocol.debate.checkpoint import to_merge
from council_daemon.protocol.opening import briefing
from council_daemon.protocol.opening.interview import is_held
from council_daemon.protocol.records.depth import DEPTHS, MAX_GAPS, MAX_QUESTIONS
from council_daemon.protocol.records.material import EXPERTS, RESIDENTS, Persona, Shape
from council_daemon.protocol.records.replies import SOMETHING_ELSE, Brief, Experts, Interview, Merge
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.talk import reconsidering
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import line, number, one_of, optional_text, or_else, several, shape, text
from council_daemon.roles.templates import template

MAX_OPTIONS = 6


def interview(session: Session, call: Call, profile: Profile) -> Form:
    request = session.request
    fields = {"questions": _questions(2 if profile.tiny else 3)}
    if not request.embedded and not request.shape:
        fields = {"shape": or_else(one_of(*get_args(Shape)), "choice")} | fields
    if not request.options:
        fields["options"] = _options(profile)
    if not request.embedded:  # The embedded model assumes things that the user has just denied.
        fields["assumptions"] = or_else(several(line(160), 2 if profile.small else 3), ())
    fields |= {"depth_reason": line(240), "irreversible": bool, "depth": one_of(*DEPTHS)}
    if request.residents:
        fields["best_fit"] = several(one_of(*(persona.slug for persona in request.residents)), 3)
    if request.web:
        fields["threads"] = several(line(160), 6)
    if is_held(session) and not profile.tiny:
        fields["search_words"] = or_else(several(line(40), 12), ())
    reply = shape("interview", **fields)
    return form(reply, lambda said: Interview(**said | {"options": _distinct(said.get("options", ()))}))


def brief(session: Session, call: Call, profile: Profile) -> Form:
    plan, earlier = session.agenda, reconsidering.earlier_brief(session)
    fixed = earlier.options if earlier else session.fixed_options
    fields = {} if profile.tiny else {"question": or_else(optional_text(1500), "")}
    fields |= {} if fixed else {"options": _options(profile)}
    fields["good_answer"] = text(400)
    if session.shape == "estimate" and not earlier:
        fields["unit"] = or_else(line(30), "")
    if session.request.has_auditor:
        fields["limits"] = or_else(several(line(160), 6, keep_all=True), ())
    # The interview's assumptions were made before its answers.
    assumed = earlier.assumptions if earlier else plan.assumptions if session.said("interview") else ()
    if assumed:
        fields["disproved"] = or_else(several(number(0, 9999), len(assumed)), ())
    # After an interview nothing more is assumed, since the user could no longer strike it out.
    if not (profile.tiny or earlier or session.said("interview")):
        fields["assumptions"] = several(line(200), 2 if profile.small else 5)

    def finish(said: dict[str, Any]) -> Brief:
        struck = {option.casefold() for option in plan.struck_options}
        allowed = (option for option in said.get("options", ()) if option.casefold() not in struck)
        if not (options := fixed or _distinct((*plan.options, *allowed))):
            raise ValueError("options: name the real choices")
        gone = [each for place, each in enumerate(assumed, 1) if place in said.get("disproved", ())]
        if earlier:
            said |= {"unit": earlier.unit, "assumptions": [each for each in assumed if each not in gone]}
        return Brief(**said | {"options": options, "disproved": gone})

    retells_all = briefing.is_retold_whole(session)
    return form(shape("brief", **fields), finish, earlier=earlier, assumed=assumed, retells_all=retells_all)


def experts(session: Session, call: Call, profile: Profile) -> Form:
    fewest, most = (1, 1) if call.round else session.agenda.experts
    expert = shape(
        "expert",
        name=text(50),
        prior_job=text(120),
        lens=text(120),
        voice=text(240),
        method=text(500),
        model=one_of("sonnet", "opus"),
    )
    reply = shape("experts", experts=several(expert, most, fewest))

    def finish(said: dict[str, Any]) -> Experts:
        taken = {EXPERTS, RESIDENTS, *session.members, *(persona.slug for persona in session.request.personas)}
        personas = []
        for each in said["experts"]:
            slug = _free_slug(each["name"], taken)
            taken.add(slug)
            sheet = template("expert-sheet").render(each).strip()
            names = {key: " ".join(each[key].split()) for key in ("name", "prior_job", "lens", "model")}
            personas.append(Persona(slug=slug, sheet=sheet, expert=True, **names))
        return Experts(experts=tuple(personas))

    seated = list(session.members.values()) or [
        persona for persona in session.request.residents if persona.slug in session.agenda.residents
    ]
    return form(reply, finish, fewest=fewest, most=most, seated=seated)


def merge(session: Session, call: Call, profile: Profile) -> Form:
    raised = to_merge(session, call.round)
    fields = {}
    if raised["questions"]:
        askers = or_else(several(one_of(*session.turns(call.round)), 3), ())
        fields["questions"] = _questions(MAX_QUESTIONS, asked_by=askers, why=or_else(line(160), ""))
    if raised["gaps"]:
        fields["gaps"] = several(line(160), MAX_GAPS)
    if proposers := raised["proposals"]:
        fields["proposals"] = several(shape("proposal", member=one_of(*proposers), option=line(80)), len(proposers))
    reply = shape("merge", **fields)

    def finish(said: dict[str, Any]) -> Merge:
        spelling = {option.casefold(): option for option in session.rounds[call.round - 1].options}
        proposals = [
            each | {"option": spelling.setdefault(each["option"].casefold(), each["option"])}
            for each in said.get("proposals", ())
            if each["option"].casefold() not in ("", SOMETHING_ELSE)
        ]
        return Merge(**said | {"proposals": proposals})

    return form(reply, finish, raised=raised)


def _questions(most: int, **more: Any) -> Any:
    return several(shape("question", text=text(200), choices=several(line(70), 3), **more), most)


def _options(profile: Profile) -> Any:
    return several(line(70), 3 if profile.tiny else MAX_OPTIONS, 2)


def _distinct(options: Iterable[str]) -> tuple[str, ...]:
    return tuple({option.casefold(): option for option in options if option.casefold() != SOMETHING_ELSE}.values())


def _free_slug(name: str, taken: set[str]) -> str:
    surname = slug_of(name, 60).rpartition("-")[2]
    stem = surname if len(surname) > 3 else f"expert-{surname}".rstrip("-")  # Windows reserves some short names.
    return next(slug for number in count(1) if (slug := stem if number == 1 else f"{stem}-{number}") not in taken)
