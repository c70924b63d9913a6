"""The two arms with no council: one call to the strongest model, and a majority of such calls."""

import math
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from council_daemon import CallFailed, Prompt, Settings, Usage
from council_daemon.models.call import OverBudget
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.profile import Profile, hosted_profile, local_profile
from council_daemon.models.providers.roster import providers_for
from council_daemon.models.spend.budget import Account
from council_daemon.models.spend.prices import estimate_tokens
from council_daemon.protocol.records.replies import SOMETHING_ELSE
from council_daemon.protocol.stages import TRIES
from council_daemon.roles import lineup, schema
from council_daemon.roles.tasks import TASKS
from council_daemon.settings.key import load_key
from council_daemon.settings.vendors import LOCAL
from evaluation.cases import Answer, Case, middle, tokens_in
from evaluation.together import all_of
from evaluation.wording import render
from evaluation.workspace import OutOfMoney, Workspace

_AT_ONCE = 4
_LIKE = TASKS["advice"]
"""A plain call may think as hard and as long as the council's longest."""


def configured_models(settings: Settings) -> list[Profile]:
    if settings.provider == LOCAL:
        return [local_profile(settings, embedded=False)]
    vendors = lineup.vendors_for(settings.provider, settings)
    return [hosted_profile(model, settings) for model in lineup.models_for(settings.provider, vendors, settings)]


def strongest(settings: Settings) -> Profile:
    """Taken to be the model whose output costs most."""
    return max(configured_models(settings), key=lambda profile: profile.price.output if profile.price else 0)


async def one_call(workspace: Workspace, case: Case) -> Answer:
    """An unreadable reply is asked for again, as often as a member's would be."""
    replies: list[Answer] = []
    while len(replies) < TRIES and not any(map(_is_readable, replies)):
        replies.append(await _reply(workspace, case, len(replies) + 1))
    return _pooled(case, replies)


async def majority(workspace: Workspace, case: Case, tokens: int) -> Answer:
    """The fewest calls that read and write this many tokens. The first of them is the one call."""
    replies = [await _reply(workspace, case, 1)]
    while (used := sum(reply.tokens for reply in replies)) < tokens:
        lacking = math.ceil((tokens - used) * len(replies) / used)
        batch = (_reply(workspace, case, len(replies) + 1 + each) for each in range(min(lacking, _AT_ONCE)))
        replies += await all_of(batch, side_by_side=True)
    totals = accumulate(reply.tokens for reply in replies)
    return _pooled(case, replies[: next(number for number, total in enumerate(totals, 1) if total >= tokens)])


def prompt_for(case: Case, profile: Profile) -> Prompt:
    form = schema.json_schema(_form(case, profile), small=profile.small)
    sent, labels = schema.for_sending(form, local=profile.provider == LOCAL)
    return Prompt(
        model=profile.model,
        system=render("plain-system.md"),
        shared="",
        own=render("plain.md", case=case, labels=labels),
        max_tokens=min(_LIKE.max_tokens, profile.reply_tokens),
        effort=_LIKE.effort,
        schema=sent,
    )


def _form(case: Case, profile: Profile) -> type[BaseModel]:
    """A small model's room is that of a member's answer and of the Auditor's corrections."""
    working = schema.text(1400)
    if case.shape == "estimate":
        return schema.shape("plain", working=working, percent=schema.amount())
    corrections = schema.several(schema.line(300), 2 if profile.small else 4)
    choice = schema.labelled("option", *case.options, also=(SOMETHING_ELSE,))
    return schema.shape("plain", working=working, corrections=corrections, choice=choice)


class _Reply(BaseModel):
    text: str
    usage: Usage


async def _reply(workspace: Workspace, case: Case, number: int) -> Answer:
    profile, path = strongest(workspace.settings), workspace.folder_of(case) / "plain" / f"{number}.json"
    prompt = prompt_for(case, profile)
    reply = await bought_once(workspace, prompt, path)
    # Some servers count no tokens.
    tokens = tokens_in(reply.usage) or estimate_tokens(prompt.own + reply.text)
    try:
        said = _form(case, profile).model_validate_json(reply.text).model_dump(warnings=False)
    except ValidationError:
        return Answer(tokens=tokens, usd=reply.usage.cost_usd)
    return Answer(
        choice=said.get("choice"),
        percent=said.get("percent"),
        corrections=("\n".join(said.get("corrections", ())),),
        tokens=tokens,
        usd=reply.usage.cost_usd,
    )


async def bought_once(workspace: Workspace, prompt: Prompt, path: Path) -> _Reply:
    """The strongest model's reply, which is kept at `path` as it came."""
    if not (reply := workspace.read(path, TypeAdapter(_Reply))):
        reply = await _call(workspace, strongest(workspace.settings), prompt, str(path.relative_to(workspace.folder)))
        workspace.write(path, reply.model_dump_json(indent=2))
    return reply


async def _call(workspace: Workspace, profile: Profile, prompt: Prompt, account: str) -> _Reply:
    """Through the engine's dispatcher, for its retries and its caps. Raises Fault if the model cannot be reached."""
    settings, name = workspace.capped(), profile.provider
    provider = providers_for(settings, load_key, print)[name]
    with closing(workspace.ledger()) as ledger:
        dispatcher = Dispatcher(settings, {name: provider}, ledger, lambda: None, wait_for_provider=False)
        try:
            completion = await dispatcher.call(name, prompt, Account(account, workspace.budget), lambda: True)
        except OverBudget:
            raise OutOfMoney from None
        except CallFailed as failure:
            if not failure.paid:
                raise
            completion = failure.paid
        finally:
            await dispatcher.close()
    return _Reply(text=completion.text, usage=completion.usage)


def _is_readable(reply: Answer) -> bool:
    return reply.choice is not None or reply.percent is not None


def _pooled(case: Case, replies: list[Answer]) -> Answer:
    return Answer(
        choice=case.most_chosen(reply.choice for reply in replies),
        percent=middle(reply.percent for reply in replies),
        corrections=tuple(text for reply in replies for text in reply.corrections),
        tokens=sum(reply.tokens for reply in replies),
        usd=sum(reply.usd for reply in replies),
    )
