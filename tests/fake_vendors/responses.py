"""The Responses API, as OpenAI, xAI and DeepSeek serve it."""

from tests.fake_vendors.wire import Call, check_strict, media_type, only, openai_error, require

PATH = "/v1/responses"
error = openai_error


def read(vendor, path, body):
    extras = {"openai": " max_output_tokens prompt_cache_options max_tool_calls", "chatgpt": ""}
    extras = extras.get(vendor, " max_output_tokens")
    limit = 128_000 if vendor == "chatgpt" else body["max_output_tokens"]
    only(
        body,
        f"model input instructions stream store reasoning text tools tool_choice include{extras}",
    )
    require(body["stream"] and body.get("store") is False, "The stand-in wants a stream that is not stored.")
    require(limit >= 16, "max_output_tokens must be at least 16.")
    require(body["reasoning"]["effort"] in ("low", "medium", "high"), "This model does not take that effort.")
    format, tools = body.get("text", {}).get("format", {}), body.get("tools", [])
    if format:
        check_strict(format)
    is_flash = body["model"] == "deepseek-flash"
    require(vendor != "deepseek" or is_flash or not tools, "This model has no tools.")
    for tool in tools:
        require(tool["type"] == ("deepseek_web_search" if is_flash else "web_search"), "Unknown tool.")
        only(tool, "type search_context_size" if vendor in ("openai", "chatgpt") else "type")
    texts, files, cached = [*filter(None, [body.get("instructions")])], [], 0
    for message in body["input"]:
        require(vendor != "chatgpt" or message["role"] != "system", "System messages are not allowed.")
        content = message["content"]
        for part in [{"type": "input_text", "text": content}] if isinstance(content, str) else content:
            if part["type"] == "input_text":
                texts.append(part["text"])
            else:
                takes_it = (vendor == "xai" or is_flash) and part["type"] == "input_image"
                require(takes_it or vendor in ("openai", "chatgpt"), "Unknown content.")
                files.append(media_type(part.get("image_url") or part["file_data"]))
            if "prompt_cache_breakpoint" in part:
                require(vendor == "openai", "Unknown parameter: prompt_cache_breakpoint")
                cached = len(texts)
    task = "research" if tools else format.get("name")
    cached = cached if vendor == "openai" else len(texts) - 1
    return Call(body["model"], texts, limit, format.get("schema"), task, tools, files, cached)


def events(vendor, call, answer):
    """Those up to the middle of the text, and the rest."""
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": call.model, "output": []}
    searches = [
        {
            "type": "web_search_call",
            "id": f"ws_{number}",
            "status": "completed",
            "action": {"type": "search", "query": call.own[-80:], "sources": [{"type": "url", "url": page}]},
        }
        for number, page in enumerate(answer.pages)
    ]
    tracking = "?utm_source=openai" if vendor in ("openai", "chatgpt") else ""
    notes = [
        {"type": "url_citation", "url": page + tracking, "title": "A page", "start_index": 0, "end_index": 1}
        for page in answer.pages[:1]
    ]
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "in_progress", "content": []}
    at = {"item_id": "msg_1", "output_index": len(searches), "content_index": 0}
    kind = "refusal" if answer.stop == "refusal" else "output_text"
    first = [{"type": "response.created", "response": response | {"status": "in_progress"}}]
    for index, search in enumerate(searches):
        first += [
            {"type": f"response.output_item.{when}", "output_index": index, "item": search}
            for when in ("added", "done")
        ]
    first.append({"type": "response.output_item.added", "output_index": len(searches), "item": message})
    first.append({"type": f"response.{kind}.delta", **at, "delta": answer.halves[0]})

    usage = {
        "input_tokens": answer.read,
        "input_tokens_details": {"cached_tokens": answer.cache_read, "cache_write_tokens": answer.cache_write},
        "output_tokens": answer.written + answer.thought,
        "output_tokens_details": {"reasoning_tokens": answer.thought},
        "total_tokens": answer.read + answer.written + answer.thought,
    } | ({"cost_in_usd_ticks": round(answer.cost * 1e10)} if vendor == "xai" else {})
    message = message | {
        "status": "completed",
        "content": [{"type": "output_text", "text": answer.text, "annotations": notes}],
    }
    status = "incomplete" if answer.stop == "max_tokens" else "completed"
    why = {"incomplete_details": {"reason": "max_output_tokens"}} if status == "incomplete" else {}
    rest = [
        {"type": f"response.{kind}.delta", **at, "delta": answer.halves[1]},
        *(
            {"type": "response.output_text.annotation.added", **at, "annotation_index": 0, "annotation": note}
            for note in notes
        ),
        {"type": f"response.{kind}.done", **at, "refusal" if kind == "refusal" else "text": answer.text},
        {"type": "response.output_item.done", "output_index": len(searches), "item": message},
        {
            "type": f"response.{status}",
            "response": response | why | {"status": status, "output": [*searches, message], "usage": usage},
        },
    ]
    for number, event in enumerate(first + rest):
        event["sequence_number"] = number
    return first, rest


def stream_error(vendor):
    return {"type": "error", "code": "server_error", "message": "An error occurred.", "sequence_number": 99}
