"""A scripted reply as content blocks, and those as stream events."""

import json
import re
import zlib

from tests.fake_api.billing import tokens
from tests.fake_api.models import find_model

SIGNATURE = "c2lnbmVk"
DELTA_CHARACTERS = 100


def sealed(url):
    return f"sealed-{zlib.crc32(url.encode()):08x}"


def compose(call, reply):
    """Return the blocks, the stop reason, and what they add to the call's usage."""
    model, limit = find_model(call.model), call.body["max_tokens"]
    text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content, ensure_ascii=False)
    stop, output = reply.stop_reason, reply.thinking_tokens + tokens(text, model)
    if output > limit:
        text = text[: int(max(0, limit - reply.thinking_tokens) * model.bytes_per_token)]
        stop, output = "max_tokens", limit
    thinks = reply.thinking_tokens or "thinking" in call.body or "disabled" not in model.thinking
    blocks = [{"type": "thinking", "thinking": "", "signature": SIGNATURE}] if thinks else []
    if not call.tools:
        return blocks + [{"type": "text", "text": text}] * bool(text), stop, {"output_tokens": output}

    # Every paused request says one line, so these count the requests so far.
    narration = {"type": "text", "text": "I'll look that up."}
    requests = call.blocks.count(narration)
    tools = {tool["name"]: tool for tool in call.tools}
    site = f"https://example.org/{zlib.crc32(call.own.encode()):08x}/{requests}"
    searches = min(reply.searches, tools["web_search"].get("max_uses", reply.searches))
    found = 0 if reply.search_error else searches
    fetches = int(bool(found) and "web_fetch" in tools)
    blocks += [narration] * bool(searches)
    for number in range(searches):
        blocks += search(f"{site}/{number}", call.own[-80:], reply.search_error)
    if fetches:
        blocks += fetch(f"{site}/0/a", reply.fetch_error)
    if requests < reply.pauses:
        stop, output = "pause_turn", min(limit, 50)
    elif text:
        blocks += cited(text, f"{site}/0/a") if found else [{"type": "text", "text": text}]
    used = {"web_search_requests": found, "web_fetch_requests": fetches}
    results = [reply.web_tokens] * found
    if fetches and not reply.fetch_error:
        results.append(min(reply.web_tokens, tools["web_fetch"].get("max_content_tokens", reply.web_tokens)))
    output += (searches + fetches) * min(limit, reply.thinking_per_tool)
    return blocks, stop, {"output_tokens": output, "results": results, "server_tool_use": used}


def tool_blocks(name, address, arguments, content, error):
    identity = f"srvtoolu_{zlib.crc32(address.encode()):08x}"
    if error:
        content = {"type": f"{name}_tool_result_error", "error_code": error}
    return [
        {"type": "server_tool_use", "id": identity, "name": name, "input": arguments},
        {"type": f"{name}_tool_result", "tool_use_id": identity, "content": content},
    ]


def title_of(url):
    return f"Example page {url[-5:].replace('/', '.')}"


def search(site, query, error):
    results = [
        {"type": "web_search_result", "url": url, "title": title_of(url), "encrypted_content": sealed(url)}
        for url in (f"{site}/a", f"{site}/b")
    ]
    return tool_blocks("web_search", site, {"query": query}, results, error)


def fetch(url, error):
    source = {"type": "text", "media_type": "text/plain", "data": "The text of the page."}
    document = {"type": "document", "source": source, "title": title_of(url)}
    result = {"type": "web_fetch_result", "url": url, "retrieved_at": "2026-12-25T12:00:00Z", "content": document}
    return tool_blocks("web_fetch", url, {"url": url}, result, error)


def cited(text, url):
    """The answer as several blocks, of which the first sentence cites `url`."""
    citation = {"type": "web_search_result_location", "url": url, "title": title_of(url)}
    citation |= {"cited_text": "The text of the page.", "encrypted_index": sealed(url)}
    first, *rest = re.split(r"(?<=\.)(?= \S)", text, maxsplit=1)
    return [{"type": "text", "text": first, "citations": [citation]}, *({"type": "text", "text": r} for r in rest)]


def block_events(blocks):
    for index, block in enumerate(blocks):
        opening, deltas = block, []
        if block["type"] == "thinking":
            opening = {**block, "signature": ""}
            deltas = [{"type": "signature_delta", "signature": block["signature"]}]
        elif block["type"] == "server_tool_use":
            opening, arguments = {**block, "input": {}}, json.dumps(block["input"])
            deltas = [{"type": "input_json_delta", "partial_json": part} for part in ("", arguments[:7], arguments[7:])]
        elif block["type"] == "text":
            opening, text = {"type": "text", "text": ""}, block["text"]
            deltas = [{"type": "citations_delta", "citation": citation} for citation in block.get("citations", [])]
            starts = range(0, len(text), DELTA_CHARACTERS)
            deltas += [{"type": "text_delta", "text": text[start : start + DELTA_CHARACTERS]} for start in starts]
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}


def frames(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
