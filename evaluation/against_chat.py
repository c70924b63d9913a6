"""The outcome against one chat reply of the same model, on decisions as people type them, before blind model judges."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files as shipped
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Literal

import yaml
from pydantic import BaseModel, TypeAdapter, ValidationError

from council_daemon import Fault, Prompt, ask, files, read_session
from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown.links import without_links
from council_daemon.roles import schema
from council_daemon.roles.tasks import TASKS
from evaluation import council, plain
from evaluation.wording import render
from evaluation.workspace import Workspace

JUDGES = ("asker", "expert", "editor")
"""Whose eyes each judge has. `templates/judge.md` describes them."""

_FOLD = re.compile(r"^> \[!\w+\]-", re.MULTILINE)
_JUDGEMENT = schema.shape(
    "judgement",
    reasons=schema.text(1200),
    score_a=schema.number(1, 10),
    score_b=schema.number(1, 10),
    better=schema.one_of("A", "B"),
)


class Decision(BaseModel, frozen=True):
    kind: str
    note: str
    linked: dict[str, str] = {}
    answers: str
    """What the person adds when asked. The chat is told it too."""


class _Judgement(BaseModel):
    score_a: int
    score_b: int
    better: Literal["A", "B"]


@dataclass(frozen=True)
class Comparison:
    """One judge's view of one decision, in one order."""

    kind: str
    won: bool
    ours: int
    chat: int


def decisions() -> list[Decision]:
    text = shipped("evaluation").joinpath("decisions.yaml").read_bytes()
    return TypeAdapter(list[Decision]).validate_python(yaml.safe_load(text))


async def run(workspace: Workspace, asked: list[Decision], say: Callable[[str], None]) -> str:
    """Return the report. Every paid reply is on disk, so running it again is how it resumes."""
    found: list[Comparison] = []
    for number, decision in enumerate(asked, start=1):
        found += await compare(workspace, decision)
        say(f"{number} of {len(asked)} done, ${workspace.spent:.2f} spent.")
    rows = {each.kind: [one for one in found if one.kind == each.kind] for each in asked} | {"all": found}
    return render("against-chat.md", rows=rows, mean=fmean, setup=workspace.setup)


async def compare(workspace: Workspace, decision: Decision) -> list[Comparison]:
    chat, ours = await chat_reply(workspace, decision), await our_reply(workspace, decision)
    orders = product(JUDGES, (True, False))
    return [await judged(workspace, decision, ours, chat, judge, ours_first=first) for judge, first in orders]


async def chat_reply(workspace: Workspace, decision: Decision) -> str:
    prompt = _prompt(workspace, render("chat.md", decision=decision))
    return (await plain.bought_once(workspace, prompt, _folder(workspace, decision) / "chat.json")).text


async def our_reply(workspace: Workspace, decision: Decision) -> str:
    """What stands above the outcome's first fold. The session is private, so it has no web, as the chat has none."""
    vault, settings = _folder(workspace, decision) / "vault", workspace.capped()
    if not vault.exists():
        files.make_folder(vault / ".obsidian")
        for name, text in decision.linked.items():
            files.create(vault / f"{name}.md", text, within=vault)
        ask(vault, decision.note, depth=workspace.setup.depth, private=True, settings=settings)
    await council.see_through(vault, settings, decision.kind, min, decision.answers)
    outcome = read_session(vault, settings=settings).outcome
    body = _FOLD.split(notes.read(outcome.path).body)[0] if outcome else ""
    return without_links(re.sub(r"(?m)^(# |!\[\[).*\n", "", body)).strip()


async def judged(
    workspace: Workspace, decision: Decision, ours: str, chat: str, judge: str, *, ours_first: bool
) -> Comparison:
    a, b = (ours, chat) if ours_first else (chat, ours)
    prompt = _prompt(workspace, render("judge.md", decision=decision, judge=judge, a=a, b=b), _JUDGEMENT)
    path = _folder(workspace, decision) / f"{judge}-{'ab' if ours_first else 'ba'}.json"
    try:
        said = _Judgement.model_validate_json((await plain.bought_once(workspace, prompt, path)).text)
    except ValidationError:
        raise Fault(f"The judge's reply in {path} cannot be read.", "Delete that file, and run it again.") from None
    scores = (said.score_a, said.score_b) if ours_first else (said.score_b, said.score_a)
    return Comparison(decision.kind, (said.better == "A") == ours_first, *scores)


def _prompt(workspace: Workspace, text: str, reply: type[BaseModel] | None = None) -> Prompt:
    """It may think as hard and as long as the call that writes the council's reply."""
    profile, like = plain.strongest(workspace.settings), TASKS["advice"]
    return Prompt(
        model=profile.model,
        system=render("chat-system.md", today=dt.date.today()),
        shared="",
        own=text,
        max_tokens=min(like.max_tokens, profile.reply_tokens),
        effort=like.effort,
        schema=schema.json_schema(reply, small=profile.small) if reply else None,
    )


def _folder(workspace: Workspace, decision: Decision) -> Path:
    return workspace.folder / "cases" / decision.kind.replace(" ", "-")
