"""A prompt as a Messages API request, and the most that it can cost."""

import json
from typing import Any

from council_daemon.models.call import Attachment, Prompt
from council_daemon.models.providers.hosted import billed_text
from council_daemon.models.spend.prices import Model, estimate_tokens, most_tokens

WEB_INPUT_ALLOWANCE = 120_000
"""New input tokens reserved for a web call, several times the usual. It is no hard limit: the server decides what a
search returns, and a fetched PDF is exempt from `max_content_tokens`. A paused turn is continued only while it looks
set to stay within it."""
WEB_REQUESTS = 3
SEARCHES_PER_REQUEST = 2
FETCHES_PER_REQUEST = 1
FETCH_TOKENS = 4000
INNER_CALLS = 1 + SEARCHES_PER_REQUEST + FETCHES_PER_REQUEST
"""The server calls the model again after each use of a tool. Each call reads it all, with its own `max_tokens`."""

SEARCH = {
    "type": "web_search_20250305",
    "name": "web_search",
    "max_uses": SEARCHES_PER_REQUEST,
    "allowed_callers": ["direct"],
}
FETCH = {
    "type": "web_fetch_20250910",
    "name": "web_fetch",
    "max_uses": FETCHES_PER_REQUEST,
    "max_content_tokens": FETCH_TOKENS,
    "citations": {"enabled": True},
    "allowed_callers": ["direct"],
}

_SEARCH_TOKENS = 6900  # One search's results, in recordings of real calls.
_TOOL_TOKENS = 1800  # The server's descriptions of the two tools.
_USUAL_REPLY = 1 / 4  # Of `max_tokens`.
_FRAMING_TOKENS = 1000  # What the server adds around the messages and the schema.
_IMAGE_TOKENS = 5000
_PAGE_TOKENS = 3000 + _IMAGE_TOKENS  # A PDF's page is read both as text and as a picture.


def request_for(prompt: Prompt, model: Model, *, fetch: bool) -> dict[str, Any]:
    """Files are left as bytes, for `JsonBody` to encode."""
    from anthropic import transform_schema

    shared = [*map(_attached, prompt.attachments), *_text(prompt.shared)]
    system = _text(prompt.system)
    # The server caches a web call's results between its inner calls only if the request has a marker.
    if (prompt.web or is_cacheable(prompt, model)) and (prefix := system + shared):
        prefix[-1]["cache_control"] = {"type": "ephemeral"}
    output: dict[str, Any] = {}
    if model.thinks:
        output["effort"] = prompt.effort
    if prompt.schema:
        output["format"] = {"type": "json_schema", "schema": transform_schema(prompt.schema)}
    request = {
        "model": prompt.model,
        "max_tokens": min(prompt.max_tokens, model.max_output),
        "stream": True,
        "system": system,
        "messages": [{"role": "user", "content": shared + _text(prompt.own)}],
        "thinking": model.thinks and {"type": "adaptive"},
        "output_config": output,
        "tools": prompt.web and ([SEARCH, FETCH] if fetch else [SEARCH]),
    }
    return {name: value for name, value in request.items() if value}


def is_cacheable(prompt: Prompt, model: Model) -> bool:
    if not prompt.wave:
        return False
    prefix = prompt.system + prompt.shared + json.dumps(prompt.schema)
    return estimate_tokens(prefix) + sum(map(_attachment_tokens, prompt.attachments)) >= model.cache_minimum


def usual_tokens(prompt: Prompt) -> int:
    text = billed_text(prompt)
    return estimate_tokens(text) + sum(file.tokens for file in prompt.attachments) + _TOOL_TOKENS * prompt.web


def worst_case(prompt: Prompt, model: Model) -> float:
    """Dollars, if nothing is found in the cache and every reply runs to its limit."""
    text = billed_text(prompt)
    tokens = min(_FRAMING_TOKENS + most_tokens(text) + sum(map(_attachment_tokens, prompt.attachments)), model.context)
    tokens += WEB_INPUT_ALLOWANCE * prompt.web
    calls = INNER_CALLS if prompt.web else 1
    written = tokens if (prompt.wave or prompt.web) and model.cache_write > model.input else 0
    return model.cost(
        input_tokens=tokens - written,
        cache_write_tokens=written,
        cache_read_tokens=(calls - 1) * tokens,
        output_tokens=calls * min(prompt.max_tokens, model.max_output),
        searches=WEB_REQUESTS * SEARCHES_PER_REQUEST * prompt.web,
    )


def cost_if_cut_off(prompt: Prompt, model: Model, *, cached: bool) -> float:
    """Dollars for the whole prompt, half of a usual reply, and half of the searches."""
    tokens = usual_tokens(prompt)
    shared = tokens - estimate_tokens(prompt.own) if is_cacheable(prompt, model) else 0
    dollars = model.cost(
        input_tokens=tokens - shared,
        cache_read_tokens=shared if cached else 0,
        cache_write_tokens=0 if cached else shared,
        output_tokens=min(prompt.max_tokens, model.max_output) * _USUAL_REPLY / 2,
    )
    return dollars + (cost_of_tools(model) / 2 if prompt.web else 0)


def cost_of_tools(model: Model) -> float:
    """Dollars that the tools add to a web call which makes every search and fetch that it may."""
    results = [_SEARCH_TOKENS] * SEARCHES_PER_REQUEST + [FETCH_TOKENS] * FETCHES_PER_REQUEST
    return model.cost(
        cache_write_tokens=_TOOL_TOKENS + sum(results),
        cache_read_tokens=sum(_TOOL_TOKENS + sum(results[:count]) for count in range(len(results))),
        searches=SEARCHES_PER_REQUEST,
    )


def _text(text: str) -> list[dict[str, Any]]:
    """The API refuses a blank block, and UTF-8 has no room for half a surrogate pair."""
    return [{"type": "text", "text": text.encode(errors="replace").decode()}] if text.strip() else []


def _attached(attachment: Attachment) -> dict[str, Any]:
    source = {"type": "base64", "media_type": attachment.media_type, "data": attachment.data}
    if attachment.media_type == "application/pdf":
        return {"type": "document", "source": source, "title": attachment.name}
    return {"type": "image", "source": source}


def _attachment_tokens(attachment: Attachment) -> int:
    return attachment.pages * _PAGE_TOKENS or _IMAGE_TOKENS
