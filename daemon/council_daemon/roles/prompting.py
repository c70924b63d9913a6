"""From a call that is due to the prompt that a model receives."""

import re
from dataclasses import dataclass, field
from typing import Any

from council_daemon.models.call import Attachment, Prompt, TooLong
from council_daemon.models.profile import Profile
from council_daemon.models.spend.prices import estimate_tokens
from council_daemon.protocol.progress import failures
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.assignment import Assignment
from council_daemon.roles.casting import persona_for, profile_for
from council_daemon.roles.schema import for_sending, json_schema
from council_daemon.roles.tasks import task_of
from council_daemon.roles.templates import template
from council_daemon.settings import Settings

_SHORTER_AND_SHORTER = (None, *(2**power for power in range(19, 6, -1)))
_SAFETY = 1.2  # Token counts are estimates.
_CLOSING_TAG = re.compile(
    r"</(?=\s*(question|brief|source|research|answer|corrections|worksheet|findings|plan|persona|memory|message|you_said)\b)",
    re.IGNORECASE,
)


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


def assign(session: Session, call: Call, profile: Profile | None = None) -> Assignment:
    """What the call asks of a model with this profile, or else of the one that the default settings choose."""
    task = task_of(call)
    form = task.form(session, call, profile or profile_for(session, call, Settings()))
    persona, reads_sources = persona_for(session, call), "sources" in task.reads
    return Assignment(
        task.role, form.read, task.max_tokens, task.effort, form.schema, persona, reads_sources, form.variables
    )


def compose(
    session: Session,
    call: Call,
    assignment: Assignment,
    profile: Profile,
    *,
    memory: object,
    attachments: tuple[Attachment, ...],
) -> tuple[Prompt, list[str]]:
    """The prompt, and notices of anything that was shortened to make it fit."""
    max_tokens = min(assignment.max_tokens, profile.reply_tokens)
    room = profile.context - max_tokens - sum(attachment.tokens for attachment in attachments)

    variables: dict[str, Any] = {"call": call, "persona": assignment.persona, "today": session.controls.today}
    if assignment.reply:  # A call with web tools is not handed the session at all.
        variables |= {
            "session": session,
            "memory": memory,
            "profile": profile,
            "asked": assignment.reply.model_fields,
            **assignment.context,
        }
    system = template("system").render(today=session.controls.today, web=not assignment.reply).strip()
    retry = template("retry").render(failure=failures(session).get(call.name))

    schema, labels = None, dict[str, str]()
    if assignment.reply:
        schema = json_schema(assignment.reply, small=profile.small)
        schema, labels = for_sending(schema, local=session.request.reach.local)
    images = [each.name for each in attachments if each.media_type.startswith("image/")]
    legend = template("legend").render(images=images, labels=labels, quote=Quoting(None))

    for limit in _SHORTER_AND_SHORTER:
        quote = Quoting(limit)
        parts = vars(template(task_of(call).prompt).make_module(variables | {"quote": quote}))
        shared, own = _tidy(f"{parts['shared']}\n\n{legend}"), _tidy(f"{parts['own']}\n\n{retry}")
        if sum(map(estimate_tokens, (system, shared, own))) * _SAFETY <= room:
            break
    else:
        remedy = "Raise `local_context` in the settings" if profile.small else "Choose a model with a longer context"
        cause = f"The prompt does not fit the context of {profile.model}, even with its sources shortened."
        raise TooLong(cause, f"{remedy}, or ask again with fewer links, a shorter question or fewer members.")

    prompt = Prompt(
        model=profile.model,
        system=system,
        shared=shared,
        own=own,
        max_tokens=max_tokens,
        effort=assignment.effort,
        schema=schema,
        attachments=attachments,
        web=not assignment.reply,
        wave=task_of(call).recurs or (bool(call.member) and len(session.members) > 1),
    )
    cut = f"Shortened to fit the model's context, so the end was left out: {', '.join(sorted(quote.shortened))}."
    return prompt, [cut] if quote.shortened else []


def _tidy(text: str) -> str:
    return re.sub(r"\n\n\n+", "\n\n", text).strip()
