"""Tokens, the prompt cache and the bill."""

import json
import math
import time

from tests.fake_api.models import find_model

ATTACHMENT_TOKENS = {"image": 1600, "document": 3000}


def tokens(text, model):
    return math.ceil(len(text.encode()) / model.bytes_per_token)


def block_tokens(block, model):
    return ATTACHMENT_TOKENS.get(block["type"]) or tokens(block.get("text") or json.dumps(block), model)


def preamble_tokens(call, model):
    return sum(tokens(json.dumps(part), model) for part in (call.tools, call.schema) if part)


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
            prefix = hash((prefix, block.get("text") or json.dumps({**block, "cache_control": None})))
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
