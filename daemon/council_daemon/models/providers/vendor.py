"""Any vendor but Claude, and any of the user's `servers`, as a provider: one streamed attempt through pydantic-ai."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from council_daemon.models.call import CallFailed, Completion, Prompt, ProviderDown, Transient, Unanswered
from council_daemon.models.providers import ollama, proxy, vendor_reply, vendor_request
from council_daemon.models.providers.hosted import CHECK_SECONDS, LONGEST_REPLY, current_key, priced
from council_daemon.models.providers.vendor_faults import Faults
from council_daemon.models.spend.listed_prices import INSTALL_EXTRA
from council_daemon.models.spend.prices import Catalogue
from council_daemon.settings import Settings
from council_daemon.settings.vendors import Vendor, split_model

if TYPE_CHECKING:
    import httpx2
    import pydantic_ai.models

    from council_daemon.models.providers.vendor_wires import Wire

SILENCE = 3
"""In units of `stall_seconds`. Unlike Claude, these APIs send nothing while a model thinks."""
_WARMING = threading.Lock()  # One for all vendors: two threads that import one library can deadlock.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


class VendorProvider:
    def __init__(self, vendor: Vendor, settings: Settings, key: Callable[[], str | None]) -> None:
        """`key` is asked at every attempt, so a key that is added or replaced needs no restart."""
        self._vendor, self._settings, self._read_key = vendor, settings, key
        self._faults = Faults(vendor)
        self._catalogue = Catalogue(settings.prices)
        self._key = ""
        self._wire: Wire | None = None
        self._clients: dict[str, pydantic_ai.models.Model] = {}

    def worst_case(self, prompt: Prompt) -> float:
        return vendor_request.worst_case(prompt, priced(self._catalogue, prompt.model))

    def cost_if_cut_off(self, prompt: Prompt, *, cached: bool) -> float:
        return vendor_request.cost_if_cut_off(prompt, priced(self._catalogue, prompt.model), cached=cached)

    def caches(self, prompt: Prompt) -> bool:
        return vendor_request.is_cacheable(prompt, priced(self._catalogue, prompt.model))

    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        if prompt.web and not self._vendor.web:
            raise CallFailed(
                f"{self._vendor.title} cannot search the web.", "Choose another `researcher_model`.", final=True
            )
        wire, client = await self._connect(prompt.model)
        from pydantic_ai.exceptions import ContentFilterError, ModelAPIError, UnexpectedModelBehavior, UserError

        price, name = priced(self._catalogue, prompt.model), split_model(prompt.model)[1]
        stream = None
        failure: Unanswered | None = None
        try:
            async with asyncio.timeout(LONGEST_REPLY * self._settings.stall_seconds):
                async with self._request(wire, client, prompt) as stream:
                    async for _ in stream:
                        began()
        except ModelAPIError as error:
            failure = self._faults.of_error(error, model=name, key=self._key, began=stream is not None)
        except TimeoutError:
            failure = self._faults.stalled()
        except ContentFilterError:
            failure = self._faults.of_finish("content_filter", "")
        except UserError:  # The library knows that the model cannot take this request, and sent nothing.
            failure = self._faults.unable(name)
        except UnexpectedModelBehavior:  # No event came, or one that is garbled.
            failure = self._faults.broke_off()
        if stream is None:  # Raised out here, it has no chain, which would hold the request and so the key.
            raise failure or self._faults.broke_off()

        response = stream.get()
        turned_away = failure and not (isinstance(failure, Transient) and not failure.outage)
        # OpenAI may open a stream only to say that it will not answer.
        if failure and turned_away and not response.parts:
            raise failure
        completion = vendor_reply.completion_of(response, prompt, price)
        if not failure and not vendor_reply.is_whole(response):
            failure = self._faults.broke_off()
        if failure := failure or self._faults.of_finish(response.finish_reason, completion.text):
            failure.paid = completion
            raise failure
        return completion

    async def verify(self, model: str) -> None:
        await self.lists(model)

    async def lists(self, model: str) -> bool:
        """Raise a Fault if the free list of models lacks this one. False means that the address has no such list."""
        wire, _ = await self._connect(model)
        name, offered = split_model(model)[1], await self._offered(wire)
        # llama.cpp serves its one model under any name, and OpenRouter lists no variants such as `:nitro`.
        spellings = {ollama.plain_name(name), name.partition(":")[0] if self._vendor.name == "openrouter" else ""}
        if offered and "llamacpp" not in offered.values() and not spellings & set(map(ollama.plain_name, offered)):
            raise self._faults.unknown_model(name, *get_close_matches(name, offered, 1))
        if self._vendor.is_server and "library" in offered.values():
            await self._refuse_short_ollama(wire, name)
        return bool(offered)

    async def close(self) -> None:
        if self._wire:
            await self._wire.http.aclose()

    def _request(self, wire: "Wire", client: "pydantic_ai.models.Model", prompt: Prompt) -> Any:
        from pydantic_ai.direct import model_request_stream
        from pydantic_ai.models import ModelRequestParameters

        options, output = wire.options(prompt, client), vendor_request.output_for(prompt)
        return model_request_stream(
            client,
            [vendor_request.message_for(prompt, cache=self.caches(prompt))],
            model_settings=cast(Any, {"max_tokens": prompt.max_tokens, **options.settings}),
            model_request_parameters=ModelRequestParameters(
                native_tools=options.tools, output_mode="native" if output else "text", output_object=output
            ),
            instrument=False,
        )

    async def _offered(self, wire: "Wire") -> dict[str, str]:
        """Each model's name, with its owner."""
        import httpx2

        try:
            reply = await wire.http.get(f"{self._vendor.address.rstrip('/')}/{wire.listing}", timeout=CHECK_SECONDS)
        except httpx2.HTTPError:
            raise self._faults.unreachable() from None
        if reply.status_code == 401 or (reply.status_code == 400 and "api key" in reply.text.lower()):
            raise self._faults.bad_key(sent=bool(self._key))
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            listing = reply.json()
            entries = listing.get("data") or listing["models"]
            return {(each.get("id") or each["name"]).removeprefix("models/"): each.get("owned_by") for each in entries}
        return {}

    async def _refuse_short_ollama(self, wire: "Wire", model: str) -> None:
        """Ollama drops the start of a prompt that does not fit, and says nothing."""
        import openai

        try:
            context = await ollama.Ollama(wire.client, self._vendor.url.removesuffix("/v1")).context(model, load=True)
        except openai.APIError:
            raise self._faults.unreachable() from None
        if context and context < self._vendor.context:
            raise CallFailed(
                f"The server {self._vendor.name} gives {model} a context of {context:,} tokens, and would cut prompts.",
                f"Set its `context` in `servers` to {context}, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH.",
                final=True,
            )

    async def _connect(self, model: str) -> tuple["Wire", "pydantic_ai.models.Model"]:
        self._key = current_key(self._read_key)
        if not self._key and not self._vendor.is_server:
            raise self._faults.no_key()
        if model not in self._clients:
            await asyncio.to_thread(self._warm, model)
        assert self._wire
        return self._wire, self._clients[model]

    def _warm(self, model: str) -> None:
        """Do the slow imports and load the certificates. This sends nothing."""
        name = split_model(model)[1]
        if self._vendor.name == "openrouter" and "/" not in name:
            raise self._faults.unknown_model(name, f"its maker's name before it, as in {self._vendor.usual_model}")
        with _WARMING:
            try:
                import pydantic_ai.direct  # noqa: F401

                from council_daemon.models.providers.vendor_wires import wire_for

                self._wire = self._wire or wire_for(self._vendor, self._new_http())
                if model not in self._clients:
                    self._clients[model] = self._wire.model(name)
            except ImportError:
                cause = f"{self._vendor.title} needs a library that is not installed."
                raise ProviderDown(cause, INSTALL_EXTRA) from None

    def _new_http(self) -> "httpx2.AsyncClient":
        """It follows no redirect, and a server on this machine is never reached through a proxy."""
        import httpx2

        url = self._vendor.address
        return httpx2.AsyncClient(
            transport=httpx2.AsyncHTTPTransport()
            if self._vendor.is_server and _is_here(url)
            else proxy.transport_for(url),
            trust_env=False,
            timeout=httpx2.Timeout(SILENCE * self._settings.stall_seconds, connect=CHECK_SECONDS),
            event_hooks={"request": [self._sign]},
        )

    async def _sign(self, request: "httpx2.Request") -> None:
        """Our key and nothing else: the clients turn OPENAI_* variables into headers, whoever they are talking to."""
        assert self._wire
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers[self._wire.key_header] = self._wire.key_prefix + self._key


def _is_here(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
