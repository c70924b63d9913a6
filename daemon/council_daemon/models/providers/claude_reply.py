"""Claude's reply: put together from stream events, then read for its text, pages and cost."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from council_daemon.models.call import Completion, Page, Usage
from council_daemon.models.spend.prices import Model, estimate_tokens

Block = dict[str, Any]


class Message:
    """The reply to one request, as far as it has come. A turn that the server pauses takes several."""

    def __init__(self, model: Model) -> None:
        self.blocks: list[Block] = []
        self.stop_reason: str | None = None
        self.explanation: str | None = None
        self.is_whole = False
        self._model = model
        self._counts: dict[str, Any] = {}
        self._arguments = ""

    def take(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "content_block_delta":
                self._extend(self.blocks[event["index"]], event["delta"])
            case "content_block_start":
                self.blocks.append(event["content_block"])
            case "content_block_stop" if self._arguments:
                self.blocks[event["index"]]["input"], self._arguments = json.loads(self._arguments), ""
            case "message_start":
                self._counts = event["message"]["usage"]
            case "message_delta":
                self._counts |= {name: count for name, count in event["usage"].items() if count is not None}
                self.stop_reason = event["delta"].get("stop_reason")
                self.explanation = (event["delta"].get("stop_details") or {}).get("explanation")
            case "message_stop":
                self.is_whole = True

    def _extend(self, block: Block, delta: dict[str, Any]) -> None:
        match delta["type"]:
            case "text_delta":
                block["text"] += delta["text"]
            case "thinking_delta":
                block["thinking"] += delta["thinking"]
            case "signature_delta":
                block["signature"] = delta["signature"]
            case "input_json_delta":
                self._arguments += delta["partial_json"]
            case "citations_delta":
                block["citations"] = [*(block.get("citations") or []), delta["citation"]]

    @property
    def usage(self) -> Usage:
        counts = {
            "input_tokens": self._counts.get("input_tokens") or 0,
            "output_tokens": self._counts.get("output_tokens") or 0,
            "cache_write_tokens": self._counts.get("cache_creation_input_tokens") or 0,
            "cache_read_tokens": self._counts.get("cache_read_input_tokens") or 0,
            "searches": (self._counts.get("server_tool_use") or {}).get("web_search_requests") or 0,
        }
        if self.stop_reason is None:  # The final counts never came, so go by what did.
            for block in self.blocks:
                side = "input_tokens" if block["type"].endswith("_tool_result") else "output_tokens"
                counts[side] += estimate_tokens(block.get("text") or json.dumps(block))
                counts["searches"] += block["type"] == "web_search_tool_result" and isinstance(block["content"], list)
        return Usage(**counts, cost_usd=self._model.cost(**counts))


def completion_of(messages: Sequence[Message]) -> Completion:
    blocks = [block for message in messages for block in message.blocks]
    return Completion(
        text="\n\n".join(filter(None, _passages(blocks))),
        usage=sum((message.usage for message in messages), Usage()),
        pages=_pages(blocks),
        notices=tuple(dict.fromkeys(_tool_failures(blocks))),
    )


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
                yield "The research reached its limit of searches or pages."
            case {"type": "web_search_tool_result", "content": {"error_code": code}}:
                yield f"A web search failed ({code.replace('_', ' ')})."
            case {"type": "web_fetch_tool_result", "content": {"error_code": code}}:
                yield f"A page could not be opened ({code.replace('_', ' ')})."
