"""From a call that is due to the prompt that a model receives."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from council_daemon.models.call import Attachment, CallFailed, Prompt
from council_daemon.models.providers.embedded import DEFAULT_MODEL
from council_daemon.models.spend.prices import Catalogue, estimate_tokens, newest
from council_daemon.protocol.material import Persona, Request
from council_daemon.protocol.progress import failures
from council_daemon.protocol.session import Session
from council_daemon.protocol.steps import Call, Task
from council_daemon.roles import member, moderator, researcher, scribe, synthesizer
from council_daemon.roles.assignment import Assignment, Role
from council_daemon.roles.schema import json_schema
from council_daemon.roles.templates import template
from council_daemon.settings import Settings

ASSIGNMENTS: dict[Task, Callable[[Session, Call], Assignment]] = {
    "interview": moderator.interview,
    "brief": moderator.brief,
    "experts": moderator.experts,
    "merge": moderator.merge,
    "topics": researcher.topics,
    "research": researcher.research,
    "turn": member.turn,
    "ballot": member.ballot,
    "memory": member.memory,
    "digest": scribe.digest,
    "tie": scribe.tie,
    "synthesis": synthesizer.synthesis,
}

LOCAL_REPLY_TOKENS = 2000
_SHORTER_AND_SHORTER = (None, *(2**power for power in range(19, 6, -1)))
_SAFETY = 1.2  # Token counts are estimates.
_CLOSING_TAG = re.compile(r"</(?=\s*(question|brief|source|research|answer|persona|memory|you_said)\b)", re.IGNORECASE)


@dataclass
class Quoting:
    """Puts other people's text into a prompt. It cannot close the tag around it, and is shortened if it must be."""

    limit: int | None
    shortened: set[str] = field(default_factory=set)

    def __call__(self, text: str, name: str = "") -> str:
        """Only a text with a `name` may be shortened, and the notes will use that name to say so."""
        if name and self.limit and len(text) > self.limit:
            self.shortened.add(name)
            text = f"{text[: self.limit]} […]"
        return _CLOSING_TAG.sub("< /", text)


def compose(
    session: Session,
    call: Call,
    assignment: Assignment,
    settings: Settings,
    *,
    memory: object,
    attachments: tuple[Attachment, ...],
) -> tuple[Prompt, list[str]]:
    """The prompt, and notices of anything that was shortened to make it fit."""
    local = session.request.provider == "local"
    model = model_for(session.request, assignment.role, assignment.persona, settings)
    max_tokens = min(LOCAL_REPLY_TOKENS, settings.local_context // 3) if local else assignment.max_tokens
    room = (settings.local_context if local else Catalogue(settings.prices).model(model).context) - max_tokens

    variables: dict[str, Any] = {"call": call, "persona": assignment.persona, "today": session.controls.today}
    if assignment.reply:  # A call with web tools is not handed the session at all.
        variables |= {"session": session, "memory": memory, "local": local, **assignment.context}
    system = template("system").render(today=session.controls.today, web=not assignment.reply).strip()
    retry = template("retry").render(failure=failures(session).get(call.name))

    for limit in _SHORTER_AND_SHORTER:
        quote = Quoting(limit)
        parts = vars(template(call.task).make_module(variables | {"quote": quote}))
        shared, own = _tidy(parts["shared"]), _tidy(f"{parts['own']}\n\n{retry}")
        if sum(map(estimate_tokens, (system, shared, own))) * _SAFETY <= room:
            break
    else:
        remedy = "Raise `local_context` in the settings" if local else "Choose a model with a longer context"
        cause = f"The prompt does not fit the context of {model}, even with its sources shortened."
        raise CallFailed(cause, f"{remedy}, or ask again with a shorter question or fewer members.", final=True)

    prompt = Prompt(
        model=model,
        system=system,
        shared=shared,
        own=own,
        max_tokens=max_tokens,
        effort=assignment.effort,
        schema=json_schema(assignment.reply, local=local) if assignment.reply else None,
        attachments=attachments,
        web=not assignment.reply,
        wave=bool(call.member) and len(session.members) > 1,
    )
    cut = f"Shortened to fit the model's context, so the end was left out: {', '.join(sorted(quote.shortened))}."
    return prompt, [cut] if quote.shortened else []


def model_for(request: Request, role: Role, persona: Persona | None, settings: Settings) -> str:
    """A persona may name a model or a line. The role's usual line means whatever the settings chose for the role."""
    if request.provider == "local":
        return settings.local_model or DEFAULT_MODEL
    configured: str = getattr(settings, f"{role}_model")
    wish = (persona.debate_model if role == "debate" else persona.model).lower() if persona else ""
    line = newest(wish)
    return configured if not wish or line == getattr(Settings, f"{role}_model") else line or wish


def _tidy(text: str) -> str:
    return re.sub(r"\n\n\n+", "\n\n", text).strip()
