"""What a call can cost before it is made: at worst, and if it is cut off and its bill never comes."""

import json
from dataclasses import dataclass

from council_daemon.models.call import Prompt
from council_daemon.models.spend.prices import Model, estimate_tokens, most_tokens

WEB_INPUT_ALLOWANCE = 120_000
"""New input tokens reserved for a web call, several times the usual. It is no hard limit: the vendor decides what a
search returns."""
WEB_REQUESTS = 3
SEARCHES_PER_REQUEST = 2
FETCHES_PER_REQUEST = 1
FETCH_TOKENS = 4000
INNER_CALLS = 1 + SEARCHES_PER_REQUEST + FETCHES_PER_REQUEST
"""Claude calls the model again after each use of a tool. Each call reads it all, with its own `max_tokens`."""

_SEARCH_TOKENS = 6900  # One search's results, in recordings of real calls.
_TOOL_TOKENS = 1800  # The vendor's descriptions of its web tools.
_HALF_A_REPLY = 1 / 8  # Of `max_tokens`.
_FRAMING_TOKENS = 1000  # What the vendor adds around the messages and the schema.
_IMAGE_TOKENS = 5000
_PAGE_TOKENS = 3000 + _IMAGE_TOKENS  # A PDF's page is read both as text and as a picture.


@dataclass(frozen=True)
class Billing:
    """How one wire format's bills differ from another's."""

    calls_per_web_call: int
    most_searches: int
    caches_unasked: bool


CLAUDE_BILLING = Billing(INNER_CALLS, WEB_REQUESTS * SEARCHES_PER_REQUEST, caches_unasked=False)
OTHER_BILLING = Billing(calls_per_web_call=1, most_searches=10, caches_unasked=True)


def worst_case(prompt: Prompt, model: Model, billing: Billing) -> float:
    """Dollars, if nothing is found in the cache and every reply runs to its limit."""
    files = sum(file.pages * _PAGE_TOKENS or _IMAGE_TOKENS for file in prompt.attachments)
    tokens = min(_FRAMING_TOKENS + most_tokens(_billed_text(prompt)) + files, model.context)
    tokens += WEB_INPUT_ALLOWANCE * prompt.web
    calls = billing.calls_per_web_call if prompt.web else 1
    may_cache = prompt.wave or prompt.web or billing.caches_unasked
    written = tokens if may_cache and model.cache_write > model.input else 0
    return model.cost(
        input_tokens=tokens - written,
        cache_write_tokens=written,
        cache_read_tokens=(calls - 1) * tokens,
        output_tokens=calls * min(prompt.max_tokens, model.max_output),
        searches=billing.most_searches * prompt.web,
    )


def cost_if_cut_off(prompt: Prompt, model: Model, *, cached: bool) -> float:
    """Dollars for the whole prompt, half of a usual reply, and half of the searches."""
    tokens = usual_tokens(prompt)
    shared = tokens - estimate_tokens(prompt.own) if is_cacheable(prompt, model) else 0
    dollars = model.cost(
        input_tokens=tokens - shared,
        cache_read_tokens=shared if cached else 0,
        cache_write_tokens=0 if cached else shared,
        output_tokens=min(prompt.max_tokens, model.max_output) * _HALF_A_REPLY,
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


def is_cacheable(prompt: Prompt, model: Model) -> bool:
    return prompt.wave and usual_tokens(prompt) - estimate_tokens(prompt.own) >= model.cache_minimum


def usual_tokens(prompt: Prompt) -> int:
    files = sum(file.tokens for file in prompt.attachments)
    return estimate_tokens(_billed_text(prompt)) + files + _TOOL_TOKENS * prompt.web


def _billed_text(prompt: Prompt) -> str:
    return prompt.system + prompt.shared + prompt.own + json.dumps(prompt.schema)
