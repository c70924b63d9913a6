"""What Ollama's own API tells about a model, and its OpenAI-compatible one does not. Other servers tell nothing."""

import re
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import httpx2

from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.models.call import CallFailed, Usage
from council_daemon.models.providers.faults import Faults
from council_daemon.models.providers.hosted import CHECK_SECONDS
from council_daemon.settings.vendors import Vendor


def plain_name(model: str) -> str:
    """Ollama lists `Smol` as `smol:latest`."""
    return model.lower().removesuffix(":latest")


async def checked_context(http: httpx2.AsyncClient, server: Vendor, model: str, *, load: bool) -> int | None:
    """The context that the model runs with, if that is known. Ollama tells it only while the model is loaded.

    This is the one rule for all of the user's servers, and every call is held to it: the server must run the model
    itself, with the context that the settings say. Ollama passes some models on, and cuts a long prompt unseen.
    """
    if not server.is_server:
        return None
    faults, api = Faults(server), f"{server.url.removesuffix('/v1')}/api"
    tags = await _answer(http.get(f"{api}/tags", timeout=CHECK_SECONDS))
    listed = _entry(tags, model)
    if "models" in tags and not listed:
        listed = await _answer(http.post(f"{api}/show", json={"model": model}, timeout=CHECK_SECONDS))
    if re.search(r"[:-]cloud$", plain_name(model)) or listed.get("remote_host") or listed.get("remote_model"):
        raise faults.unusable(
            _(
                "%(model)s is a hosted model: the server at %(url)s would pass the question on. Nothing was sent.",
                model=model,
                url=server.url,
            ),
            _("Name a model that runs on that server itself. To use the host, add its own address to `servers`."),
        )
    if "models" not in tags:
        return None

    running = await _answer(http.get(f"{api}/ps", timeout=CHECK_SECONDS))
    if load and "models" in running and not _entry(running, model):
        await _answer(http.post(f"{api}/generate", json={"model": model, "stream": False}))  # No prompt: it only loads.
        running = await _answer(http.get(f"{api}/ps", timeout=CHECK_SECONDS))
    context = int(_entry(running, model).get("context_length") or server.context)
    if context < server.context:
        raise CallFailed(
            _(
                "%(who)s gives %(model)s a context of only %(context)s tokens, so it would drop part of a prompt.",
                who=faults.who,
                model=model,
                context=number(context),
            ),
            _(
                "Start Ollama with OLLAMA_CONTEXT_LENGTH=%(context)s, or set %(context_setting)s to %(other_context)s.",
                context=server.context,
                context_setting=faults.context_setting,
                other_context=context,
            ),
            final=True,
        )
    return context


def has_overflowed(usage: Usage, context: int) -> bool:
    """Whether a call filled the context. Ollama then drops the start of the prompt, and goes on."""
    read = usage.input_tokens + usage.cache_read_tokens
    return read + usage.output_tokens > context or read == context


async def _answer(request: Awaitable[httpx2.Response]) -> dict[str, Any]:
    """Nothing, from a server that has no such address. A server that is failing raises."""
    reply = await request
    if reply.status_code in (408, 429, 500, 502, 503, 504):
        reply.raise_for_status()
    with suppress(ValueError):
        if reply.is_success and isinstance(answer := reply.json(), dict):
            return answer
    return {}


def _entry(listing: dict[str, Any], model: str) -> dict[str, Any]:
    name = plain_name(model)
    return next((each for each in listing.get("models") or () if plain_name(each.get("name", "")) == name), {})
