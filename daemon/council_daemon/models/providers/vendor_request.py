"""A prompt in pydantic-ai's terms, and the most that it can cost."""

from typing import TYPE_CHECKING

from council_daemon.models.call import Prompt
from council_daemon.models.providers.hosted import billed_text
from council_daemon.models.spend.prices import Model, estimate_tokens, most_tokens

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelRequest, UserContent
    from pydantic_ai.output import OutputObjectDefinition

SEARCHES = 3
"""What a web call is allowed, at the vendors that take a limit."""
_RESERVED_SEARCHES = 10
_RESERVED_WEB_TOKENS = 120_000
"""Both are several times the usual. They are no hard limits: the vendor decides what a search reads."""
_TOKENS_PER_SEARCH = 7000
_FRAMING_TOKENS = 1000
_HALF_A_REPLY = 1 / 8  # Of `max_tokens`.


def message_for(prompt: Prompt, *, cache: bool) -> "ModelRequest":
    """What a wave shares comes first, and with `cache` its end is marked."""
    from pydantic_ai.messages import BinaryContent, CachePoint, ModelRequest, SystemPromptPart, UserPromptPart

    content: list[UserContent] = []
    for file in prompt.attachments:
        content += [*_text(f"The file {file.name}:"), BinaryContent(file.data, media_type=file.media_type)]
    content += _text(prompt.shared)
    if cache and content:
        content.append(CachePoint())
    system = [SystemPromptPart(text) for text in _text(prompt.system)]
    return ModelRequest([*system, UserPromptPart([*content, *_text(prompt.own)])])


def output_for(prompt: Prompt) -> "OutputObjectDefinition | None":
    from pydantic_ai.output import OutputObjectDefinition

    if not prompt.schema:
        return None
    name = prompt.schema["title"]  # Gemini is sent neither a name nor a title, so the description has it too.
    return OutputObjectDefinition({"description": name} | prompt.schema, name=name, strict=True)


def is_cacheable(prompt: Prompt, model: Model) -> bool:
    return prompt.wave and usual_tokens(prompt) - estimate_tokens(prompt.own) >= model.cache_minimum


def usual_tokens(prompt: Prompt) -> int:
    return estimate_tokens(billed_text(prompt)) + sum(file.tokens for file in prompt.attachments)


def worst_case(prompt: Prompt, model: Model) -> float:
    """Dollars, if nothing is found in the cache and the reply runs to its limit."""
    files = 2 * sum(file.tokens for file in prompt.attachments)
    tokens = min(_FRAMING_TOKENS + most_tokens(billed_text(prompt)) + files, model.context)
    tokens += _RESERVED_WEB_TOKENS * prompt.web
    written = tokens if model.cache_write > model.input else 0
    return model.cost(
        input_tokens=tokens - written,
        cache_write_tokens=written,
        output_tokens=prompt.max_tokens,
        searches=_RESERVED_SEARCHES * prompt.web,
    )


def cost_if_cut_off(prompt: Prompt, model: Model, *, cached: bool) -> float:
    """Dollars for the whole prompt, half of a usual reply, and one search."""
    tokens = usual_tokens(prompt)
    shared = tokens - estimate_tokens(prompt.own) if cached and is_cacheable(prompt, model) else 0
    return model.cost(
        input_tokens=tokens - shared + _TOKENS_PER_SEARCH * prompt.web,
        cache_read_tokens=shared,
        output_tokens=prompt.max_tokens * _HALF_A_REPLY,
        searches=prompt.web,
    )


def _text(text: str) -> list[str]:
    """Some APIs refuse a blank part, and UTF-8 has no room for half a surrogate pair."""
    return [text.encode(errors="replace").decode()] if text.strip() else []
