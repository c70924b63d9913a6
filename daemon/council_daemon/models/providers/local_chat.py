"""What the two local providers have in common: how a prompt is put, and how a reply is judged."""

import json
import re
from typing import Any

from council_daemon.models.call import CallFailed, Completion, Prompt

INSTALL_EXTRA = "Install the `local` extra: run `pip install '.[local]'` in the project's folder, then restart."
QUICK_SECONDS = 10.0
REPLY_SECONDS = 3600.0
"""On a CPU a call takes minutes, so only an hour without a reply counts as stuck."""


def user_text(prompt: Prompt) -> str:
    """The shared text comes first: a runtime reuses only the prefix that two calls have in common."""
    return "\n\n".join(part for part in (prompt.shared, prompt.own) if part)


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """Forbid the keys that a schema does not name, or a small model invents them until its tokens run out."""
    result = dict(schema)
    if "properties" in schema:
        result["additionalProperties"] = False
    if "$defs" in schema:
        result["$defs"] = {name: closed(part) for name, part in schema["$defs"].items()}
    return result


def json_in(text: str) -> str:
    """The last JSON object in a reply, without the thinking, the code fence or the chat around it.

    A text that holds none comes back as it is, for the caller to refuse.
    """
    answer = re.sub(r"(?s)^\s*<think>.*?</think>", "", text)
    decoder, found, at = json.JSONDecoder(), text, 0
    while (start := answer.find("{", at)) >= 0:
        try:
            at = decoder.raw_decode(answer, start)[1]
            found = answer[start:at]
        except json.JSONDecodeError as error:
            at = max(error.pos, start + 1)
    return found


def whole(completion: Completion, finish_reason: str) -> Completion:
    """The completion, unless it was cut off at its length limit."""
    if finish_reason == "length":
        raise CallFailed(
            f"The local model's reply was cut off after {completion.usage.output_tokens:,} tokens.",
            "If it keeps happening, set `local_model` to a larger model.",
            paid=completion,
        )
    return completion
