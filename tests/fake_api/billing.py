"""Tokens, the prompt cache and the bill."""

import base64
import io
import json
import math
import time
from functools import lru_cache

import pypdf

from tests.fake_api.models import find_model

IMAGE_TOKENS = 1600
PAGE_TOKENS = 3000
TOOL_TOKENS = 900
"""What the server adds to describe one web tool."""


def tokens(text, model):
    return math.ceil(len(text.encode()) / model.bytes_per_token)


def block_tokens(block, model):
    match block:
        case {"type": "image"}:
            return IMAGE_TOKENS
        case {"type": "document", "source": source}:
            return PAGE_TOKENS * pages_in(source["data"])
    return tokens(block.get("text") or json.dumps(block), model)


@lru_cache(maxsize=2)
def pages_in(data):
    content = base64.b64decode(data)
    return len(pypdf.PdfReader(io.BytesIO(content)).pages) if content.startswith(b"%PDF") else 1


def preamble_tokens(call, model):
    return TOOL_TOKENS * len(call.tools) + (tokens(json.dumps(call.schema), model) if call.schema else 0)


def with_results(call, opening, results):
    """The input usage of a whole request, from that of its prompt and the tokens of each web tool's result.

    After each result the model is called again, and reads everything so far. The server caches the results only if
    the request has a marker of its own.
    """
    caching = any("cache_control" in block for block in call.blocks)
    fresh, written, read = opening["input_tokens"], 0, opening["cache_read_input_tokens"]
    cached, uncached = read + opening["cache_creation_input_tokens"], fresh
    for result in results:
        uncached += result
        if caching:
            read, written = read + cached, written + uncached
            cached, uncached = cached + uncached, 0
        else:
            fresh += uncached
    by_lifetime = dict(opening["cache_creation"])
    by_lifetime["ephemeral_5m_input_tokens"] += written
    return opening | {
        "input_tokens": fresh,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": sum(by_lifetime.values()),
        "cache_creation": by_lifetime,
    }


def prompt_tokens(call, model):
    return preamble_tokens(call, model) + sum(block_tokens(block, model) for block in call.blocks)


def cost(call, *, cached=True):
    """The call's bill in dollars; with `cached=False`, what it would have been with no cache."""
    model, usage = find_model(call.model), call.usage
    if not usage:
        return 0.0
    fresh, out, write_5m, write_1h, read = model.prices
    if not cached:
        write_5m = write_1h = read = fresh
    total = usage["input_tokens"] + usage["cache_creation_input_tokens"] + usage["cache_read_input_tokens"]
    dollars = (
        usage["input_tokens"] * fresh
        + usage["output_tokens"] * out
        + usage["cache_creation"]["ephemeral_5m_input_tokens"] * write_5m
        + usage["cache_creation"]["ephemeral_1h_input_tokens"] * write_1h
        + usage["cache_read_input_tokens"] * read
    ) / 1e6
    searches = usage.get("server_tool_use", {}).get("web_search_requests", 0)
    return dollars * (model.long_prompt_multiplier if total > 100_000 else 1) + searches * 0.01


class Cache:
    def __init__(self):
        self.lifetimes = {"5m": 300, "1h": 3600}
        self._entries = {}

    def clear(self):
        self._entries.clear()

    def begin(self, call):
        """Return the input usage of a call whose reply begins now. It reads what was readable when it arrived."""
        model = find_model(call.model)
        setup = [call.model, call.tools, call.body.get("output_config"), call.body.get("thinking")]
        prefix, total = hash(json.dumps(setup)), preamble_tokens(call, model)
        read, written = 0, {"5m": 0, "1h": 0}
        for block in call.blocks:
            prefix = hash((prefix, block.get("text") or block.get("source", {}).get("data") or json.dumps(block)))
            total += block_tokens(block, model)
            if "cache_control" not in block or total < model.cache_minimum:
                continue
            ttl = block["cache_control"].get("ttl", "5m")
            readable, expires = self._entries.get(prefix, (math.inf, 0))
            if readable <= call.received < expires:
                read, written = total, {"5m": 0, "1h": 0}
            else:
                written[ttl] += total - read - sum(written.values())
            if expires <= call.received:
                readable = time.monotonic()
            self._entries[prefix] = (readable, call.received + self.lifetimes[ttl])
        return {
            "input_tokens": total - read - sum(written.values()),
            "output_tokens": 1,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": sum(written.values()),
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": count for ttl, count in written.items()},
        }
