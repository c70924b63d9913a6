"""A prompt as a Messages API request, and the most that it can cost."""

import base64
import json
from typing import Any

from council_daemon.models.call import Attachment, Prompt
from council_daemon.models.spend.prices import Model, estimate_tokens, most_tokens

WEB_INPUT_ALLOWANCE = 200_000
"""Input tokens reserved for a web call. The server decides how much one request reads, so this is no hard limit;
a paused turn is continued only while it looks set to stay within it."""
WEB_REQUESTS = 3
SEARCHES_PER_REQUEST = 5

SEARCH = {
    "type": "web_search_20250305",
    "name": "web_search",
    "max_uses": SEARCHES_PER_REQUEST,
    "allowed_callers": ["direct"],
}
FETCH = {
    "type": "web_fetch_20250910",
    "name": "web_fetch",
    "max_uses": 2,
    "max_content_tokens": 6000,
    "citations": {"enabled": True},
    "allowed_callers": ["direct"],
}

_FRAMING_TOKENS = 1000  # What the server adds around the messages and the schema.
_IMAGE_TOKENS = 5000
_PAGE_TOKENS = 3000 + _IMAGE_TOKENS  # A PDF's page is read both as text and as a picture.


def request_for(prompt: Prompt, model: Model, *, fetch: bool) -> dict[str, Any]:
    from anthropic import transform_schema

    shared = [*map(_attached, prompt.attachments), *_text(prompt.shared)]
    system = _text(prompt.system)
    if is_cacheable(prompt, model) and (prefix := system + shared):
        prefix[-1]["cache_control"] = {"type": "ephemeral"}
    output: dict[str, Any] = {}
    if model.thinks:
        output["effort"] = prompt.effort
    if prompt.schema:
        output["format"] = {"type": "json_schema", "schema": transform_schema(prompt.schema)}
    request = {
        "model": prompt.model,
        "max_tokens": min(prompt.max_tokens, model.max_output),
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


def worst_case(prompt: Prompt, model: Model) -> float:
    """Dollars, if nothing is read from the cache and the reply runs to its limit."""
    text = prompt.system + prompt.shared + prompt.own + json.dumps(prompt.schema)
    tokens = min(_FRAMING_TOKENS + most_tokens(text) + sum(map(_attachment_tokens, prompt.attachments)), model.context)
    written = tokens if prompt.wave and model.cache_write > model.input else 0
    return model.cost(
        input_tokens=tokens - written + (WEB_INPUT_ALLOWANCE if prompt.web else 0),
        cache_write_tokens=written,
        output_tokens=min(prompt.max_tokens, model.max_output),
        searches=WEB_REQUESTS * SEARCHES_PER_REQUEST if prompt.web else 0,
    )


def _text(text: str) -> list[dict[str, Any]]:
    """The API refuses a blank block, and UTF-8 has no room for half a surrogate pair."""
    return [{"type": "text", "text": text.encode(errors="replace").decode()}] if text.strip() else []


def _attached(attachment: Attachment) -> dict[str, Any]:
    source = {"type": "base64", "media_type": attachment.media_type, "data": base64.b64encode(attachment.data).decode()}
    if attachment.media_type == "application/pdf":
        return {"type": "document", "source": source, "title": attachment.name}
    return {"type": "image", "source": source}


def _attachment_tokens(attachment: Attachment) -> int:
    return attachment.pages * _PAGE_TOKENS or _IMAGE_TOKENS
