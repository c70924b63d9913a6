"""Gemini's streamGenerateContent."""

import re
from urllib.parse import quote

from tests.fake_vendors.wire import Call, objects_in, only, require

PATH = r"/v1beta/models/([\w.-]+):streamGenerateContent\?alt=sse"
_FINISH = {"end_turn": "STOP", "max_tokens": "MAX_TOKENS", "refusal": "SAFETY"}
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 503: "UNAVAILABLE"}


def error(message, code=500):
    return {"error": {"code": code, "message": message, "status": _STATUSES.get(code, "UNKNOWN")}}


def read(vendor, path, body):
    only(body, "contents systemInstruction generationConfig tools toolConfig store")
    require(body["store"] is False, "The stand-in wants a request that is not stored.")
    config, tools = body["generationConfig"], body.get("tools", [])
    only(config, "maxOutputTokens responseMimeType responseJsonSchema responseModalities thinkingConfig")
    thinking = config["thinkingConfig"]
    level = thinking.get("thinkingLevel") or thinking["thinking_level"]  # The API takes either spelling.
    require(level.upper() in ("LOW", "MEDIUM", "HIGH"), "This model does not take that thinking level.")
    if schema := config.get("responseJsonSchema"):
        require(config["responseMimeType"] == "application/json", "A schema needs the JSON type.")
        require(not any("const" in part for part in objects_in(schema)), "const is not supported.")
    require(all(list(tool) == ["googleSearch"] for tool in tools), "Unknown tool.")
    parts = [
        part for content in [body.get("systemInstruction", {}), *body["contents"]] for part in content.get("parts", ())
    ]
    texts = [part["text"] for part in parts if "text" in part]
    files = [data.get("mimeType") or data["mime_type"] for part in parts if (data := part.get("inlineData"))]
    task = "research" if tools else schema and schema["description"]
    return Call(
        re.fullmatch(PATH, path)[1], texts, config["maxOutputTokens"], schema, task, tools, files, len(texts) - 1
    )


def events(vendor, call, answer):
    """Those up to the middle of the text, and the rest. Like the real API, it counts tokens before the end too."""

    def chunk(text, usage, **more):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "index": 0, **more}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": call.model, "responseId": "1"}

    read = {"promptTokenCount": answer.read, "cachedContentTokenCount": answer.cache_read}
    written = {"candidatesTokenCount": answer.written, "thoughtsTokenCount": answer.thought}
    redirect = f"http://{call.headers['host']}/grounding-api-redirect"
    grounding = {
        "webSearchQueries": [f"query {number}" for number, _ in enumerate(answer.pages)],
        "groundingChunks": [
            {"web": {"uri": f"{redirect}/{quote(page, safe='')}", "title": "A page"}} for page in answer.pages
        ],
        "groundingSupports": [{"segment": {"endIndex": 1, "text": answer.text[:1]}, "groundingChunkIndices": [0]}],
    }
    found = {"groundingMetadata": grounding} if answer.pages else {}
    last = chunk(answer.halves[1], read | written, finishReason=_FINISH[answer.stop], **found)
    return [chunk(answer.halves[0], read)], [last]


def stream_error(vendor):
    return error("An internal error has occurred.")
