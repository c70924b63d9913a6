"""Claude's reply, whole or not, read for its text, pages and cost. A paused turn is several messages."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from council_daemon.language import _
from council_daemon.models.call import Completion, Page, Usage
from council_daemon.models.spend.prices import Model, estimate_tokens

if TYPE_CHECKING:
    from anthropic.types import Message

Block = dict[str, Any]


def completion_of(messages: Sequence["Message"], model: Model) -> Completion:
    blocks = [block.to_dict(warnings=False) for message in messages for block in message.content]
    return Completion(
        text="\n\n".join(filter(None, _passages(blocks))),
        usage=sum((usage_of(message, model) for message in messages), Usage()),
        pages=_pages(blocks),
        notices=tuple(dict.fromkeys(_tool_failures(blocks))),
    )


def usage_of(message: "Message", model: Model) -> Usage:
    told = message.usage
    counts = {
        "input_tokens": told.input_tokens or 0,
        "output_tokens": told.output_tokens or 0,
        "cache_write_tokens": told.cache_creation_input_tokens or 0,
        "cache_read_tokens": told.cache_read_input_tokens or 0,
        "searches": getattr(told.server_tool_use, "web_search_requests", None) or 0,
    }
    if message.stop_reason is None:  # The final counts never came, so go by what did.
        for block in message.content:
            side = "input_tokens" if block.type.endswith("_tool_result") else "output_tokens"
            counts[side] += estimate_tokens(block.text if block.type == "text" else block.to_json(indent=None))
            counts["searches"] += block.type == "web_search_tool_result" and isinstance(block.content, list)
    return Usage(**counts, cost_usd=model.cost(**counts))


def _passages(blocks: list[Block]) -> Iterator[str]:
    """The reply's passages of text. One before a tool call that cites nothing ("Let me search") is left out."""
    passage: list[Block] = []
    for block in blocks:
        if block["type"] == "text":
            passage.append(block)
        elif block["type"] == "server_tool_use":
            if any(part.get("citations") for part in passage):
                yield "".join(part["text"] for part in passage)
            passage = []
    yield "".join(part["text"] for part in passage)


def _pages(blocks: list[Block]) -> tuple[Page, ...]:
    citations = [citation for block in blocks for citation in block.get("citations") or []]
    cited_urls = {citation.get("url") for citation in citations}
    cited_documents = {citation.get("document_title") for citation in citations} - {None}
    titles: dict[str, str] = {}
    for block in blocks:
        match block:
            case {"type": "web_search_tool_result", "content": list(results)}:
                titles |= {result["url"]: result.get("title") or result["url"] for result in results}
            case {"type": "web_fetch_tool_result", "content": {"url": url, "content": document}}:
                titles[url] = document.get("title") or titles.get(url, url)
                if document.get("title") in cited_documents:  # A fetched page is cited as a document, with no URL.
                    cited_urls.add(url)
    return tuple(Page(url, title, cited=url in cited_urls) for url, title in titles.items())


def _tool_failures(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case {"content": {"error_code": "max_uses_exceeded"}}:
                yield _("The research reached its limit of searches or pages.")
            case {"type": "web_search_tool_result", "content": {"error_code": code}}:
                yield _("A web search failed (%(replace)s).", replace=code.replace("_", " "))
            case {"type": "web_fetch_tool_result", "content": {"error_code": code}}:
                yield _("A page could not be opened (%(replace)s).", replace=code.replace("_", " "))
