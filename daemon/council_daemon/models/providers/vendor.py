"""Any vendor but Claude, and any server of the user's, as a provider: one streamed attempt through pydantic-ai."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import httpx2

from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.models.call import CallFailed, Completion, Prompt, Transient, Unanswered
from council_daemon.models.providers import ollama, vendor_reply
from council_daemon.models.providers.exchange import Exchange
from council_daemon.models.providers.hosted import CHECK_SECONDS, LONGEST_REPLY, Hosted, is_whole_json
from council_daemon.settings.vendors import LOCAL, split_model

if TYPE_CHECKING:
    from pydantic_ai.exceptions import ModelAPIError
    from pydantic_ai.messages import ModelResponse

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_MOST_CHARACTERS = 8
"""For each of `max_tokens`. A ChatGPT plan takes no limit on a reply, so one that runs far past it is cut off here."""


class VendorProvider(Hosted):
    async def verify(self, model: str) -> None:
        await self.lists(model)

    async def lists(self, model: str) -> bool:
        """Raise a Fault if the free list of models lacks this one. False means that the address has no such list."""
        await self._connect()
        name, offered = self._name(model), await self._offered()
        with self._reaching():
            await ollama.checked_context(self._wire.http, self._vendor, name, load=self._vendor.name != LOCAL)
        # llama.cpp serves its one model under any name, and OpenRouter lists no variants such as `:nitro`.
        spellings = {ollama.plain_name(name), name.partition(":")[0] if self._vendor.name == "openrouter" else ""}
        if offered and "llamacpp" not in offered.values() and not spellings & set(map(ollama.plain_name, offered)):
            raise self._faults.unknown_model(name, offered)
        return bool(offered)

    def _name(self, model: str) -> str:
        """The vendor's own name for it. `local_model` has no vendor before it, though it may hold a colon."""
        return model if self._vendor.name == LOCAL else split_model(model)[1]

    def _use(self, http: httpx2.AsyncClient) -> None:
        from council_daemon.models.providers.vendor_wires import wire_for

        self._wire = wire_for(self._vendor, self._settings, http)
        http.timeout = httpx2.Timeout(self._wire.silence, connect=CHECK_SECONDS)
        http.event_hooks["request"].append(self._sign)
        self._wire.warm()

    async def _sign(self, request: httpx2.Request) -> None:
        """Our key and nothing else: the clients turn OPENAI_* variables into headers, whoever they are talking to."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key and request.url.host == httpx2.URL(self._vendor.address).host:
            request.headers[self._wire.key_header] = self._wire.key_prefix + self._key

    async def _attempt(self, exchange: Exchange) -> Completion:
        prompt, name = exchange.prompt, self._name(exchange.prompt.model)
        if prompt.web and not (self._vendor.web and self._vendor.is_able(prompt.model)):
            cause = _("%(model)s cannot search the web.", model=prompt.model)
            raise CallFailed(cause, _("Choose another `researcher_model`."), final=True)
        with self._reaching():
            context = await ollama.checked_context(self._wire.http, self._vendor, name, load=True)
        response, failure = await self._stream(exchange, name)
        turned_away = failure and not (isinstance(failure, Transient) and not failure.outage)
        # OpenAI may open a stream only to say that it will not answer.
        if response is None or (turned_away and not response.parts):
            raise failure or self._faults.broke_off()  # Out here it has no chain, which would hold the key.

        completion = vendor_reply.completion_of(response, prompt, self._price(prompt.model))
        if context and ollama.has_overflowed(completion.usage, context):
            failure = self._faults.too_long()
        elif vendor_reply.has_ended(response) or is_whole_json(response.text or "", prompt):
            failure = self._of_finish(response, prompt, completion)
        elif not failure:  # No reason was given. The mark that ends a chat's stream says as much as "stop".
            is_done = b"data: [DONE]" in exchange.tail and completion.text and not prompt.schema
            failure = None if is_done else self._faults.broke_off()
        if failure:
            failure.paid = completion
            raise failure
        if prompt.web:
            return await vendor_reply.with_plain_addresses(completion, self._wire.real_address)
        return completion

    async def _stream(
        self, exchange: Exchange, name: str, *, may_adapt: bool = True
    ) -> tuple["ModelResponse | None", Unanswered | None]:
        """As much of the reply as came, and what went wrong, if anything."""
        from pydantic_ai import exceptions as kinds

        prompt, stream = exchange.prompt, None
        failure: Unanswered | None = None
        try:
            with exchange.watching():
                async with (
                    asyncio.timeout(max(LONGEST_REPLY * self._settings.stall_seconds, self._wire.silence)),
                    self._wire.stream(prompt, name, cache=self.caches(prompt)) as stream,
                ):
                    async for event in stream:
                        exchange.progress.wrote(vendor_reply.text_in(event))
                        if len(exchange.progress.text) > _MOST_CHARACTERS * prompt.max_tokens:
                            failure = self._faults.of_finish("length", "")
                            break
        except kinds.UserError:  # The library knows that the model cannot take this request.
            cause = _(
                "%(name)s cannot take this call: it lacks JSON schemas, web search, or a linked kind of file.",
                name=name,
            )
            failure = CallFailed(cause, _("Choose a newer model in the settings."), final=True)
        except kinds.ModelAPIError as error:
            if may_adapt and stream is None and self._wire.adapts_to(error, name):
                return await self._stream(exchange, name, may_adapt=False)
            failure = self._explained(error, exchange, name)
        except TimeoutError:
            failure = self._faults.stalled()
        except kinds.ContentFilterError:
            failure = self._faults.of_finish("content_filter", "")
        except kinds.UnexpectedModelBehavior:  # No event came, or one that is garbled.
            failure = self._faults.broke_off()
        if stream is None and exchange.is_no_stream:
            failure = self._faults.wrong_address(200)
        return stream.get() if stream else None, failure

    def _explained(self, error: "ModelAPIError", exchange: Exchange, name: str) -> Unanswered:
        from pydantic_ai import exceptions as kinds

        if isinstance(error, kinds.ModelTimeoutError) and error.phase not in ("connect", "pool"):
            return self._faults.stalled()
        if not exchange.response:
            return self._faults.unreachable()
        status, said = vendor_reply.status_of(error, exchange.response.status_code), vendor_reply.message_of(error)
        code = error.provider_error_code or error.provider_error_type or ""
        if refusal := self._wire.refusal(status, f"{code} {error.body}", name, error.retry_after):
            return refusal
        if status == 200:
            return self._faults.broke_off()
        return self._faults.of_status(status, said, code=code, model=name, key=self._key, retry_after=error.retry_after)

    def _of_finish(self, response: "ModelResponse", prompt: Prompt, completion: Completion) -> Unanswered | None:
        thoughts = (response.thinking or "").lstrip()
        if self._vendor.is_server and response.finish_reason == "length" and thoughts and thoughts[0] != "{":
            cause = _(
                "%(model)s spent its %(output_tokens)s tokens on thinking.",
                model=prompt.model,
                output_tokens=number(completion.usage.output_tokens),
            )
            return CallFailed(
                cause, _("Switch thinking off for it in the server, or choose a model that does not think.")
            )
        return self._faults.of_finish(response.finish_reason, completion.text)

    async def _offered(self) -> dict[str, str]:
        """Each model's name, with its owner."""
        url = f"{self._vendor.address.rstrip('/')}/{self._wire.listing}"
        with self._reaching():
            reply = await self._wire.http.get(url, timeout=CHECK_SECONDS)
        if reply.status_code == 401 or (reply.status_code == 400 and "api key" in reply.text.lower()):
            raise self._wire.refusal(401, "", "", None) or self._faults.of_status(401, "", key=self._key)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            listing = reply.json()
            entries = listing.get("data") or listing["models"]
            named = ((each.get("slug") or each.get("id") or each["name"], each.get("owned_by")) for each in entries)
            return {name.removeprefix("models/"): owner for name, owner in named}
        return {}

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx2.HTTPError:
            raise self._faults.unreachable() from None
