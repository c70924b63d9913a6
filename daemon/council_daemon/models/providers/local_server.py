"""The user's own OpenAI-compatible server: Ollama, llama.cpp, LM Studio."""

import asyncio
import base64
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Completion, Prompt, ProviderDown, Transient, Usage
from council_daemon.models.providers.hosted import current_key
from council_daemon.models.providers.local_chat import (
    INSTALL_EXTRA,
    QUICK_SECONDS,
    REPLY_SECONDS,
    closed,
    json_in,
    user_text,
    whole,
)
from council_daemon.models.providers.ollama import Ollama, has_cloud_name, plain_name
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key, where_key_goes
from council_daemon.settings.vendors import LOCAL

if TYPE_CHECKING:
    import httpx2
    import openai
    from openai.types.chat import ChatCompletion

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
"""Thinking would use up a local reply's few tokens. Ollama and LM Studio read the first, llama.cpp the second."""
_CHECK_URL = "Check that `local_url` is the address of an OpenAI-compatible server, such as http://127.0.0.1:11434."
_READ_LOG = "The server's own log says why."
_MORE_CONTEXT = (
    "Give the server a longer context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp) "
    "and set `local_context` to the same number, or link fewer notes."
)


class LocalServer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = (settings.local_url or "").strip().rstrip("/").removesuffix("/v1")
        self._one_call = asyncio.Lock()
        self._client: openai.AsyncOpenAI | None = None
        self._no_thinking: dict[str, object] = dict(_NO_THINKING)

    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        async with self._one_call:
            with self._explained(prompt.model):
                await self._refuse_if_hosted(prompt.model)
                context = await self._checked_context(prompt.model, load=True)
                reply = await self._chat(prompt)
                began()
                completion = _completion_of(reply)
                if reply.system_fingerprint == "fp_ollama":
                    _refuse_if_overflowed(completion, context or self._settings.local_context)
                return whole(completion, reply.choices[0].finish_reason)

    def worst_case(self, prompt: Prompt) -> float:
        return 0.0

    async def check(self) -> str:
        """Say whether the server answers and offers the model, without making it load anything."""
        model = self._settings.local_model or ""
        with self._explained(None):
            await self._refuse_if_hosted(model)
            listing = await self._connect().models.list(timeout=QUICK_SECONDS)
            offered = {entry.id: entry.owned_by for entry in listing.data or ()}
            # llama.cpp serves its one model under any name.
            if not (model and (plain_name(model) in map(plain_name, offered) or "llamacpp" in offered.values())):
                names = ", ".join(name for name in offered if not has_cloud_name(name))
                raise ProviderDown(
                    f"The server at {self._root} has no model {model}." if model else "`local_model` is not set.",
                    f"Set `local_model` to one that the server offers: {names or 'it has none yet'}.",
                )
            await self._checked_context(model, load=False)
        return f"The server at {self._root} offers {model}."

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def _connect(self) -> "openai.AsyncOpenAI":
        current_key(lambda: load_key(LOCAL))  # Later, the client would take a bad key file for a broken connection.
        if self._client:
            return self._client
        try:
            import httpx2
            import openai
        except ImportError:
            raise ProviderDown("A local server needs openai, which is not installed.", INSTALL_EXTRA) from None
        if not _is_address(self._root):
            raise ProviderDown("`local_url` is not a plain http:// or https:// address.", _CHECK_URL)
        logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG=debug would log every prompt.
        self._client = openai.AsyncOpenAI(
            base_url=f"{self._root}/v1",
            api_key="unused",
            max_retries=0,
            timeout=httpx2.Timeout(REPLY_SECONDS, connect=QUICK_SECONDS),
            # No proxy and no redirects: a private prompt goes to this address and nowhere else.
            http_client=httpx2.AsyncClient(trust_env=False, event_hooks={"request": [_sign]}),
        )
        return self._client

    async def _refuse_if_hosted(self, model: str) -> None:
        """Refuse a model that runs elsewhere. Every call checks, because a name can be given to another model."""
        if has_cloud_name(model) or await Ollama(self._connect(), self._root).is_hosted(model):
            raise ProviderDown(
                f"{model} is a hosted model: the server at {self._root} would pass the question on. Nothing was sent.",
                "Set `local_model` to a model that runs on that server itself.",
            )

    async def _checked_context(self, model: str, *, load: bool) -> int | None:
        """Ollama's context, if known. One shorter than `local_context` is refused: Ollama would cut prompts unseen."""
        context = await Ollama(self._connect(), self._root).context(model, load=load)
        if context and context < self._settings.local_context:
            raise CallFailed(
                f"Ollama's context holds only {context:,} tokens, and `local_context` is "
                f"{self._settings.local_context:,}, so it would drop part of a prompt.",
                f"Start Ollama with OLLAMA_CONTEXT_LENGTH={self._settings.local_context}, "
                f"or set `local_context` to {context}.",
                final=True,
            )
        return context

    async def _chat(self, prompt: Prompt) -> "ChatCompletion":
        """Ask with thinking switched off. A server that refuses the switch is asked without it from then on."""
        import openai

        create, request = self._connect().chat.completions.create, self._request(prompt)
        try:
            reply: ChatCompletion = await create(**request, extra_body=self._no_thinking)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if not (self._no_thinking and re.search(r"reasoning|think|template_kwargs", error.response.text, re.I)):
                raise
            reply = await create(**request)
            self._no_thinking = {}
        return reply

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        content: str | list[dict[str, Any]] = user_text(prompt)
        images = [
            f"data:{attachment.media_type};base64,{base64.b64encode(attachment.data).decode()}"
            for attachment in prompt.attachments
            if self._settings.local_vision and attachment.media_type.startswith("image/")
        ]
        if images:
            content = [{"type": "image_url", "image_url": {"url": url}} for url in images]
            content.append({"type": "text", "text": user_text(prompt)})
        request = {
            "model": prompt.model,
            "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": content}],
            "max_tokens": prompt.max_tokens,
            "temperature": 0.7,
        }
        if self._settings.local_seed:
            request["seed"] = self._settings.local_seed
        if prompt.schema:
            request["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": prompt.schema["title"], "schema": closed(prompt.schema)},
            }
        return request

    @contextmanager
    def _explained(self, model: str | None) -> Iterator[None]:
        self._connect()  # It names a missing library, which the imports below would trip over.
        import httpx2
        import openai

        server = f"The server at {self._root}"
        try:
            yield
        except openai.APIStatusError as error:
            raise _refusal(server, model, error.status_code, error.response.text) from None
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ProviderDown(f"{server} does not answer.", "Start it, or correct `local_url`.") from None
            raise Transient(f"{server} broke off, or took too long to reply.", _READ_LOG) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):  # The client validates nothing.
            raise ProviderDown(f"{server} sent a reply of an unknown kind.", _CHECK_URL) from None


def _completion_of(reply: "ChatCompletion") -> Completion:
    """The reply's JSON, also from a server that puts it in the field meant for a model's thoughts."""
    choice = reply.choices[0]
    usage = Usage(reply.usage.prompt_tokens, reply.usage.completion_tokens) if reply.usage else Usage()
    said = (choice.message.content or "").strip()
    thought = getattr(choice.message, "reasoning_content", None) or getattr(choice.message, "reasoning", None) or ""
    if choice.finish_reason != "length":
        return Completion(json_in(said or thought), usage)
    if said.startswith("<think>") or (thought and not thought.lstrip().startswith("{")):
        raise CallFailed(
            f"The local model spent its {usage.output_tokens:,} tokens on thinking, though it was asked not to think.",
            "Switch thinking off for it in the server, or set `local_model` to a model that does not think.",
            paid=Completion(said, usage),
        )
    return Completion(said or thought, usage)


def _refuse_if_overflowed(completion: Completion, context: int) -> None:
    """Refuse a reply that filled Ollama's context, because Ollama then drops the start of the prompt and goes on."""
    usage = completion.usage
    if usage.input_tokens + usage.output_tokens > context or usage.input_tokens == context:
        cause = f"Ollama dropped part of the prompt, because its context holds only {context:,} tokens."
        raise CallFailed(cause, _MORE_CONTEXT, paid=completion, final=True)


def _refusal(server: str, model: str | None, status: int, body: str) -> Fault:
    """The fault for an HTTP error. It never quotes the body, because some servers repeat the prompt there."""
    if any(sign in body.lower() for sign in ("exceed_context_size", "context length", "context_length")):
        return CallFailed("The prompt does not fit the local server's context.", _MORE_CONTEXT, final=True)
    if model and status == 404 and "model" in body.lower():
        return ProviderDown(
            f"{server} has no model {model}.", "Add it there (`ollama pull`, for Ollama), or correct `local_model`."
        )
    if status in (401, 403):
        return ProviderDown(f"{server} refused access (HTTP {status}).", where_key_goes(LOCAL))
    if status < 400 or status in (404, 405):
        return ProviderDown(f"{server} does not serve this API (HTTP {status}).", _CHECK_URL)
    if status >= 500 or status in (408, 429):
        return Transient(f"{server} failed (HTTP {status}).", _READ_LOG, outage=status in (429, 502, 503))
    return CallFailed(
        f"{server} rejected the call (HTTP {status}).",
        f"{_READ_LOG} It must support JSON schemas, and images too if `local_vision` is on.",
        final=True,
    )


async def _sign(request: "httpx2.Request") -> None:
    """The local key, if there is one, and no other: the client turns OPENAI_* variables into headers."""
    for name in set(request.headers) - _HEADERS:
        del request.headers[name]
    if key := load_key(LOCAL):
        request.headers["authorization"] = f"Bearer {key}"


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.username
    except ValueError:
        return False
