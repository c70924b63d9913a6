"""The user's own OpenAI-compatible server: Ollama, llama.cpp, LM Studio."""

import asyncio
import base64
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Completion, Prompt, ProviderDown, Transient, Usage
from council_daemon.models.providers.local_chat import INSTALL_EXTRA, REPLY_SECONDS, closed, user_text, whole
from council_daemon.settings import Settings

if TYPE_CHECKING:
    import httpx2
    import openai

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
_QUICK_SECONDS = 10.0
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

    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        client = self._connect()
        async with self._one_call:
            with self._explained(prompt.model):
                reply = await client.chat.completions.create(**self._request(prompt))
                choice = reply.choices[0]
                usage = Usage(reply.usage.prompt_tokens, reply.usage.completion_tokens) if reply.usage else Usage()
                completion = Completion(choice.message.content or "", usage)
            began()
            if reply.system_fingerprint == "fp_ollama":
                # Ollama drops the start of a prompt that does not fit, before or during the reply, and says nothing.
                context = await self._ollama_context(prompt.model) or self._settings.local_context
                if usage.input_tokens + usage.output_tokens > context or usage.input_tokens == context:
                    raise CallFailed(
                        f"Ollama dropped part of the prompt, because its context holds only {context:,} tokens.",
                        _MORE_CONTEXT,
                        paid=completion,
                        final=True,
                    )
        return whole(completion, choice.finish_reason)

    def worst_case(self, prompt: Prompt) -> float:
        return 0.0

    async def check(self) -> str:
        """Say whether the server answers and offers the model, without making it load anything."""
        client, model = self._connect(), self._settings.local_model or ""
        with self._explained(None):
            listing = await client.models.list(timeout=_QUICK_SECONDS)
            offered = {entry.id: entry.owned_by for entry in listing.data or ()}
        # llama.cpp serves its one model under any name.
        if not (model and (_tagged(model) in map(_tagged, offered) or "llamacpp" in offered.values())):
            raise ProviderDown(
                f"The server at {self._root} has no model {model}." if model else "`local_model` is not set.",
                f"Set `local_model` to one that the server offers: {', '.join(offered) or 'it has none yet'}.",
            )
        context = await self._ollama_context(model) if "llamacpp" not in offered.values() else None
        if context and context < self._settings.local_context:
            raise Fault(
                f"Ollama's context holds {context:,} tokens, and `local_context` is {self._settings.local_context:,}.",
                _MORE_CONTEXT,
            )
        return f"The server at {self._root} offers {model}."

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def _connect(self) -> "openai.AsyncOpenAI":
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
            timeout=httpx2.Timeout(REPLY_SECONDS, connect=_QUICK_SECONDS),
            # No proxy and no redirects: a private prompt goes to this address and nowhere else.
            http_client=httpx2.AsyncClient(trust_env=False, event_hooks={"request": [_drop_other_headers]}),
        )
        return self._client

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
        if prompt.schema:
            request["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": prompt.schema["title"], "schema": closed(prompt.schema)},
            }
        return request

    async def _ollama_context(self, model: str) -> int | None:
        """The context that Ollama gave the model. It tells only while the model is loaded."""
        import openai

        try:
            running: Any = await self._connect().get(
                f"{self._root}/api/ps", cast_to=object, options={"timeout": _QUICK_SECONDS}
            )
            return {_tagged(entry["name"]): int(entry["context_length"]) for entry in running["models"]}[_tagged(model)]
        except (openai.APIError, LookupError, TypeError, ValueError):
            return None

    @contextmanager
    def _explained(self, model: str | None) -> Iterator[None]:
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


def _refusal(server: str, model: str | None, status: int, body: str) -> Fault:
    """The body is never passed on: some servers quote the prompt in it."""
    if any(sign in body.lower() for sign in ("exceed_context_size", "context length", "context_length")):
        return CallFailed("The prompt does not fit the local server's context.", _MORE_CONTEXT, final=True)
    if model and status == 404 and "model" in body.lower():
        return ProviderDown(
            f"{server} has no model {model}.", "Add it there (`ollama pull`, for Ollama), or correct `local_model`."
        )
    if status in (401, 403):
        return ProviderDown(f"{server} refused access (HTTP {status}).", "Let it take local calls without a key.")
    if status < 400 or status in (404, 405):
        return ProviderDown(f"{server} does not serve this API (HTTP {status}).", _CHECK_URL)
    if status >= 500 or status in (408, 429):
        return Transient(f"{server} failed (HTTP {status}).", _READ_LOG, outage=status in (429, 502, 503))
    return CallFailed(
        f"{server} rejected the call (HTTP {status}).",
        f"{_READ_LOG} It must support JSON schemas, and images too if `local_vision` is on.",
        final=True,
    )


async def _drop_other_headers(request: "httpx2.Request") -> None:
    """The client turns OPENAI_* variables into headers, and has no switch against it."""
    for name in set(request.headers) - _HEADERS:
        del request.headers[name]


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.username
    except ValueError:
        return False


def _tagged(model: str) -> str:
    """Ollama lists `Smol` as `smol:latest`."""
    return model.lower().removesuffix(":latest")
