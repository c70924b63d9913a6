"""A vendor's reply, whole or not, read for its text, pages and cost."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from council_daemon.language import _
from council_daemon.models.call import Completion, Page, Prompt, Usage
from council_daemon.models.spend.costs import usual_tokens
from council_daemon.models.spend.prices import Model, estimate_tokens
from council_daemon.settings.vendors import vendor_of

if TYPE_CHECKING:
    from pydantic_ai.exceptions import ModelAPIError
    from pydantic_ai.messages import ModelResponse, ModelResponseStreamEvent

_TICKS_PER_DOLLAR = 1e10  # xAI's unit.
_NUMBERED_LINK = re.compile(r" ?\[\[\d+\]\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")
"""xAI's citation, [[1]](address), which a note would take for a link to the note "1"."""
_TRACKING = re.compile(r"(?<=[?&])utm_source=[\w.]+&|[?&]utm_source=\w++(\.\w+)*+(?!&)")


def has_ended(response: "ModelResponse") -> bool:
    """Whether the vendor said why the reply ended. The library raises nothing if not, and may make up a "stop"."""
    reason, details = response.finish_reason, response.provider_details or {}
    return response.state == "complete" and reason is not None and (reason != "stop" or "finish_reason" in details)


def text_in(event: "ModelResponseStreamEvent") -> str:
    if event.event_kind == "part_start" and event.part.part_kind == "text":
        return event.part.content
    if event.event_kind == "part_delta" and event.delta.part_delta_kind == "text":
        return event.delta.content_delta
    return ""


def status_of(error: "ModelAPIError", sent: int) -> int:
    """The HTTP status that the error stands for. One that comes inside a stream was `sent` with 200."""
    from pydantic_ai import exceptions as kinds

    statuses: dict[type[Exception], int] = {
        kinds.ModelQuotaExceededError: 402,
        kinds.ModelContextWindowExceededError: 413,
        kinds.ModelNotFoundError: 404,
        kinds.ModelRateLimitError: 429,
        kinds.ModelUnavailableError: 503,
    }
    if not hasattr(error, "status_code"):
        statuses |= {kinds.ModelAuthenticationError: 401, kinds.ModelRequestRejectedError: 400}
    known = (status for kind, status in statuses.items() if isinstance(error, kind))
    return next(known, getattr(error, "status_code", sent))


def message_of(error: "ModelAPIError") -> str:
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
    return str((body.get("message") if isinstance(body, dict) else body) or "")


def completion_of(response: "ModelResponse", prompt: Prompt, model: Model) -> Completion:
    """Some servers put a reply's JSON in the field that is meant for a model's thoughts."""
    text = (response.text or "").strip()
    return Completion(
        text=_json_in(text or response.thinking or "") if prompt.schema else text,
        usage=_usage(response, prompt, model),
        pages=_pages(response),
        notices=(_("A web search failed."),) if any(_status(each) == "failed" for each in _results(response)) else (),
    )


async def with_plain_addresses(completion: Completion, real: Callable[[str], Awaitable[str]]) -> Completion:
    """With each page once, under its own address, without the vendor's redirect or its mark for tracking."""
    text, pages = _NUMBERED_LINK.sub(r" (\1)", completion.text), dict[str, Page]()
    addresses = await asyncio.gather(*(real(page.url) for page in completion.pages))
    for page, address in sorted(zip(completion.pages, addresses, strict=True), key=lambda pair: not pair[0].cited):
        text, url = text.replace(page.url, address), _TRACKING.sub("", address)
        pages.setdefault(url, Page(url, url if page.title == page.url else page.title, page.cited))
    return replace(completion, text=_TRACKING.sub("", text), pages=tuple(pages.values()))


def _json_in(text: str) -> str:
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


def _usage(response: "ModelResponse", prompt: Prompt, model: Model) -> Usage:
    """Where the vendor gave no counts, as in a stream that was cut, they are estimated from what came."""
    told, details = response.usage, response.provider_details or {}
    written = estimate_tokens((response.text or "") + (response.thinking or ""))
    is_counted = has_ended(response) and told.output_tokens
    cached = told.cache_read_tokens + told.cache_write_tokens  # Unlike Claude's, `input_tokens` includes these.
    searches = getattr(told, "web_searches", 0) or details.get("server_tool_use", {}).get("web_search_requests")
    counts = {
        "input_tokens": max(0, (told.input_tokens or usual_tokens(prompt)) - cached),
        "output_tokens": told.output_tokens if is_counted else max(told.output_tokens, written),
        "cache_write_tokens": told.cache_write_tokens,
        "cache_read_tokens": told.cache_read_tokens,
        "searches": searches or (0 if has_ended(response) else len(_results(response))),
    }
    match vendor_of(prompt.model):  # Two vendors say what they really charged.
        case "openrouter" if details.get("cost") is not None and told.cost is not None:
            cost = float(told.cost)
        case "xai" if "cost_in_usd_ticks" in told.details:
            cost = told.details["cost_in_usd_ticks"] / _TICKS_PER_DOLLAR
        case _:
            cost = model.cost(**counts)
    return Usage(**counts, cost_usd=cost)


def _pages(response: "ModelResponse") -> tuple[Page, ...]:
    """Those that a search returned, and those that the vendor marked as cited. Never an address from the text."""
    found: dict[str, str | None] = {}
    for result in _results(response):
        for each in (result.get("sources") if isinstance(result, dict) else result) or ():
            if url := each.get("url") or each.get("uri"):
                found[url] = each.get("title")
    citations = (citation for part in response.parts for citation in getattr(part, "citations", None) or ())
    cited = {source.url: source.title for citation in citations for source in citation.sources if source.kind == "web"}
    return tuple(Page(url, cited.get(url) or found.get(url) or url, cited=url in cited) for url in found | cited)


def _results(response: "ModelResponse") -> list[Any]:
    return [result.content for _, result in response.native_tool_calls]


def _status(result: Any) -> str:
    return result.get("status", "") if isinstance(result, dict) else ""
