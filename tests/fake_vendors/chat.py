"""The chat completions API, as OpenRouter, Mistral and a user's own server serve it."""

from tests.fake_vendors.wire import Call, Refusal, check_strict, media_type, only, openai_error, require

PATH = "/v1/chat/completions"
error = openai_error
_FINISH = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}
_EXTRAS = {
    "openrouter": "stream_options reasoning provider usage tools tool_choice max_completion_tokens",
    "mistral": "",
}


def read(vendor, path, body):
    only(body, f"model messages stream max_tokens response_format {_EXTRAS.get(vendor, 'stream_options')}")
    format, tools = body.get("response_format", {}).get("json_schema", {}), body.get("tools", [])
    if format:
        check_strict(format)
    if vendor == "openrouter":
        hosts = {"require_parameters": True, "data_collection": "deny", "zdr": True}
        require(body["provider"] == hosts, "The stand-in wants hosts that keep to the schema and store nothing.")
        require(all(tool["type"] == "openrouter:web_search" for tool in tools), "Unknown tool.")
        require(all(tool["parameters"]["engine"] == "exa" for tool in tools), "Only Exa tells its sources.")
        if "max_tokens" in body and body["model"].startswith("openai/"):  # Its host that stores nothing is Azure.
            raise Refusal(404, openai_error("No endpoints found that can handle the requested parameters.", 404))
    texts, files = [], []
    for message in body["messages"]:
        require(message["role"] in ("system", "user"), "Unknown role.")
        content = message["content"]
        for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            only(part, f"type {part['type']} {'cache_control prompt_cache_breakpoint' * (vendor == 'openrouter')}")
            if part["type"] == "text":
                texts.append(part["text"])
            elif part["type"] == "file":
                require(vendor == "openrouter", "Unknown content.")
                files.append(media_type(part["file"]["file_data"]))
            else:
                files.append(media_type(part["image_url"]["url"]))
    limit = body.get("max_completion_tokens") or body["max_tokens"]
    task = "research" if tools else format.get("name")
    return Call(body["model"], texts, limit, format.get("schema"), task, tools, files, len(texts) - 1)


def events(vendor, call, answer):
    """Those up to the middle of the text, and the rest."""
    frame = {"id": "gen-1", "object": "chat.completion.chunk", "created": 1, "model": call.model}

    def chunk(delta, finish=None):
        return frame | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    notes = [
        {"type": "url_citation", "url_citation": {"url": page, "title": "A page", "start_index": 0, "end_index": 1}}
        for page in answer.pages[:1]
    ]
    usage = {
        "prompt_tokens": answer.read,
        "prompt_tokens_details": {"cached_tokens": answer.cache_read},
        "completion_tokens": answer.written + answer.thought,
        "total_tokens": answer.read + answer.written + answer.thought,
    }
    if vendor == "openrouter":
        usage |= {"cost": answer.cost, "server_tool_use_details": {"web_search_requests": len(answer.pages)}}
    rest = [
        chunk({"content": answer.halves[1]} | ({"annotations": notes} if notes else {})),
        chunk({}, _FINISH[answer.stop]),
    ]
    if vendor == "mistral":
        rest[-1]["usage"] = usage
    elif call.body.get("stream_options", {}).get("include_usage"):
        rest.append(frame | {"choices": [], "usage": usage})
    return [chunk({"role": "assistant", "content": answer.halves[0]})], [*rest, "[DONE]"]


def stream_error(vendor):
    return openai_error("An error occurred.", 502 if vendor == "openrouter" else "server_error", "server_error")
