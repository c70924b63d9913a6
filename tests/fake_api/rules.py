"""The requests that the real API refuses."""

from tests.fake_api.billing import prompt_tokens
from tests.fake_api.call import blocks_of
from tests.fake_api.content import SIGNATURE, sealed
from tests.fake_api.models import find_model
from tests.fake_api.script import HttpError

FIELDS = {"model", "max_tokens", "messages", "system", "stream", "thinking", "output_config", "tools", "metadata"}
KEYWORDS = {"type", "title", "description", "properties", "required", "additionalProperties", "items", "minItems"}
KEYWORDS |= {"enum", "const", "anyOf", "allOf", "$ref", "$defs", "default", "format", "pattern"}
IMAGES = {"image/jpeg", "image/png", "image/gif", "image/webp"}
DIRECT_TOOLS = {"web_search_20250305", "web_fetch_20250910"}
CODE_TOOLS = {"web_search_20260209", "web_search_20260318", "web_fetch_20260209", "web_fetch_20260318"}


def require(condition, message):
    if not condition:
        raise HttpError(400, "invalid_request_error", message)


def check_workspace(named, needed):
    require(named != "", "anthropic-workspace-id header must be a valid workspace ID.")
    require(named or not needed, "This key has no workspace, so anthropic-workspace-id is required.")
    if named and named != needed:
        raise HttpError(404, "not_found_error", f"Workspace {named} not found.")


def check(call):
    body, model = call.body, find_model(call.model)
    require("anthropic-version" in call.headers, "anthropic-version: header is required")
    require(body.keys() <= FIELDS, f"{sorted(body.keys() - FIELDS)}: Extra inputs are not permitted")
    if model is None:
        raise HttpError(404, "not_found_error", f"model: {call.model}")
    require(body.get("stream"), "stream: this stand-in only streams")
    require(0 < body.get("max_tokens", 0) <= model.max_tokens, f"max_tokens: must be from 1 to {model.max_tokens}")
    if thinking := body.get("thinking"):
        require(thinking["type"] in model.thinking, f"thinking.type: {thinking['type']} is not supported")
    if effort := body.get("output_config", {}).get("effort"):
        require(effort in model.efforts, "This model does not support that effort")
    check_messages(call)
    for tool in call.tools:
        direct = tool.get("allowed_callers") == ["direct"]
        require(tool["type"] in DIRECT_TOOLS or (tool["type"] in CODE_TOOLS and direct), "tools: not supported")
        require(tool["type"].startswith(tool["name"]), "tools: wrong name for the type")
        require(tool.get("max_uses", 1) > 0, "tools: max_uses must be positive")
        require(not (call.schema and tool.get("citations", {}).get("enabled")), "Citations cannot go with a format")
    if call.schema is not None:
        check_schema(call.schema)
    size = prompt_tokens(call, model)
    require(size <= model.context, f"prompt is too long: {size} tokens > {model.context} maximum")


def check_messages(call):
    messages = call.body.get("messages")
    require(messages and all(message["content"] for message in messages), "messages: must have non-empty content")
    require(sum("cache_control" in block for block in call.blocks) <= 4, "At most 4 blocks may have cache_control")
    for block in call.blocks:
        match block:
            case {"type": "text", "text": text}:
                require(text.strip(), "messages: text content blocks must contain non-whitespace text")
            case {"type": "image", "source": source}:
                require(source["media_type"] in IMAGES, "image.source.media_type: not supported")
                require(len(source["data"]) <= 10 * 2**20, "image exceeds 10 MB maximum")
            case {"type": "document", "source": {"type": "base64"} as source}:
                require(source["media_type"] == "application/pdf", "document.source.media_type: not supported")
            case {"type": "thinking"}:
                require(block.get("signature") == SIGNATURE, "Invalid signature in thinking block")
            case {"type": "server_tool_use"}:
                require(block["input"] and call.tools, "server_tool_use: needs its input and its tool")
            case {"type": "web_search_tool_result", "content": list(results)}:
                require(all(r["encrypted_content"] == sealed(r["url"]) for r in results), "Invalid encrypted_content")
    if messages[-1]["role"] == "assistant":
        paused = any(block["type"] == "server_tool_use" for block in blocks_of(messages[-1]["content"]))
        require(paused or call.model.startswith("claude-haiku-4-5"), "This model does not support prefill")


def check_schema(root):
    optional, unions = set(), set()

    def walk(schema, inside):
        require(schema.keys() <= KEYWORDS, f"schema: {sorted(schema.keys() - KEYWORDS)} is not supported")
        require(schema.get("minItems", 0) <= 1, "schema: minItems other than 0 or 1 is not supported")
        require(schema.get("enum") != [], "schema: an enum cannot be empty")
        if reference := schema.get("$ref"):
            target = root.get("$defs", {}).get(reference.removeprefix("#/$defs/"))
            require(target and reference not in inside, f"schema: {reference} is external or recursive")
            walk(target, {*inside, reference})
        if schema.get("type") == "object":
            require(schema.get("additionalProperties") is False, "schema: additionalProperties must be false")
        for name, child in schema.get("properties", {}).items():
            if name not in schema.get("required", []):
                optional.add(id(child))
            if "anyOf" in child or isinstance(child.get("type"), list):
                unions.add(id(child))
            walk(child, inside)
        for child in [*schema.get("anyOf", []), *schema.get("allOf", []), *filter(None, [schema.get("items")])]:
            walk(child, inside)

    walk(root, set())
    require(len(optional) <= 24, "schema: too many optional properties")
    require(len(unions) <= 16, "schema: too many properties with union types")
