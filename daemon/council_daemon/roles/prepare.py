"""From a call that is due to the prompt that a model receives."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from council_daemon.language import _, locale_of
from council_daemon.models.call import Attachment, Completion, Prompt, TooLong
from council_daemon.models.profile import Profile
from council_daemon.models.spend.prices import estimate_tokens
from council_daemon.protocol.records.material import Data
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.casting import persona_for
from council_daemon.roles.passages import Shortened, shortened
from council_daemon.roles.schema import for_sending, json_schema
from council_daemon.roles.tasks import task_of
from council_daemon.roles.templates import template

_SHORTER_AND_SHORTER = (None, *(2**power for power in range(19, 6, -1)))
_MOST_TITLES = 8
_SAFETY = 1.2  # Token counts are estimates.
_CLOSING_TAG = re.compile(
    r"</(?=\s*(question|in_their_words|brief|source|research|answer|corrections|worksheet|findings|first_opinion|reply|persona|memory|message|you_said)\b)",
    re.IGNORECASE,
)


@dataclass
class Quoting:
    """Puts other people's text into a prompt. It cannot close the tag around it, and is shortened if it must be."""

    limit: int | None
    question: str = ""
    cuts: dict[str, Shortened] = field(default_factory=dict)

    def __call__(self, text: str, name: str = "") -> str:
        """Only a text with a `name` may be shortened, and the notes will use that name to say so."""
        if name and self.limit and len(text) > self.limit:
            self.cuts[name] = shortened(text, self.question, self.limit)
            text = self.cuts[name].text
        return _CLOSING_TAG.sub("< /", text)


@dataclass(frozen=True)
class Prepared:
    prompt: Prompt
    read: Callable[[Completion], Data]
    """Turns the model's reply into what is recorded."""
    notices: list[str]
    """What was shortened to make the prompt fit."""


def prepare(
    session: Session, call: Call, profile: Profile, *, memory: object = None, attachments: tuple[Attachment, ...] = ()
) -> Prepared:
    """All that it takes to make a call on a model with this profile. Raises TooLong if the prompt cannot fit."""
    task = task_of(call)
    form = task.form(session, call, profile)
    max_tokens = min(task.max_tokens, profile.reply_tokens)
    room = profile.context - max_tokens - sum(attachment.tokens for attachment in attachments)
    variables: dict[str, Any] = {"call": call, "persona": persona_for(session, call), "today": session.controls.today}
    if not task.web:
        asked = form.schema.model_fields if form.schema else {}
        variables |= {
            "session": session,
            "memory": memory,
            "profile": profile,
            "asked": asked,
            "neutral": task.neutral,
            **form.variables,
        }
    system = _system(session, web=task.web, prose=not form.schema)
    retry = template("retry").render(failure=session.failures.get(call.name))

    schema, labels = None, dict[str, str]()
    if form.schema:
        schema = json_schema(form.schema, small=profile.small)
        schema, labels = for_sending(schema, local=session.request.reach.local)
    images = [each.name for each in attachments if each.media_type.startswith("image/")]
    legend = template("legend").render(images=images, labels=labels, quote=Quoting(None))

    for limit in _SHORTER_AND_SHORTER:
        quote = Quoting(limit, _subject(session, call))
        parts = vars(template(call.task).make_module(variables | {"quote": quote}))
        shared, own = _tidy(f"{parts['shared']}\n\n{legend}"), _tidy(f"{parts['own']}\n\n{retry}")
        if sum(map(estimate_tokens, (system, shared, own))) * _SAFETY <= room:
            break
    else:
        remedy = (
            _("Raise `local_context` in the settings") if profile.small else _("Choose a model with a longer context")
        )
        cause = _(
            "The prompt does not fit the context of %(model)s, even with its sources shortened.", model=profile.model
        )
        raise TooLong(
            cause, _("%(remedy)s, or ask again with fewer links, a shorter question or fewer members.", remedy=remedy)
        )

    prompt = Prompt(
        model=profile.model,
        system=system,
        shared=shared,
        own=own,
        max_tokens=max_tokens,
        effort=task.effort,
        schema=schema,
        attachments=attachments,
        web=task.web,
        task=call.task,
        wave=task.recurs or (bool(call.member) and len(session.members) > 1),
    )
    notices = [_what_was_left_out(name, cut) for name, cut in sorted(quote.cuts.items())]
    return Prepared(prompt, lambda completion: form.read(completion, profile), notices)


def _system(session: Session, *, web: bool, prose: bool) -> str:
    """A language that was only recognised is not named: the model would obey a wrong guess."""
    locale = locale_of(session.language)
    return (
        template("system")
        .render(
            today=session.controls.today,
            web=web,
            prose=prose,
            language=locale.english_name if session.language_is_named else "",
            has_no_spaces=locale.language in ("ja", "zh", "th"),
        )
        .strip()
    )


def _subject(session: Session, call: Call) -> str:
    """What a long text is searched for. It is the same for a whole wave, whose calls share their sources."""
    message = session.messages[call.message - 1].text if call.message else ""
    return "\n".join((session.request.question, *session.options, *session.interview.search_words, message))


def _what_was_left_out(name: str, cut: Shortened) -> str:
    notice = _(
        "Shortened to fit the model: %(name)s. It read the %(percent)s%% that bear most on your question.",
        name=name,
        percent=max(1, cut.percent_kept),
    )
    titles = "; ".join(cut.left_out[:_MOST_TITLES]) + "; …" * (len(cut.left_out) > _MOST_TITLES)
    return notice + " " + _("Left out: %(titles)s.", titles=titles) if titles else notice


def _tidy(text: str) -> str:
    return re.sub(r"\n\n\n+", "\n\n", text).strip()
