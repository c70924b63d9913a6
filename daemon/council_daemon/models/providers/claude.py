"""Claude as a provider: one streamed attempt through the vendor's SDK."""

import asyncio
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from council_daemon.models.call import ANOTHER_MODEL, CallFailed, Completion, Prompt, ProviderDown, Unanswered, Usage
from council_daemon.models.providers import claude_faults, claude_request, proxy
from council_daemon.models.providers.claude_reply import Message, completion_of
from council_daemon.models.providers.hosted import CHECK_SECONDS, LONGEST_REPLY, current_key, priced
from council_daemon.models.providers.json_body import JsonBody
from council_daemon.models.spend.prices import Catalogue, newest
from council_daemon.settings import Settings
from council_daemon.settings.vendors import CLAUDE, VENDORS

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic


@dataclass(frozen=True)
class ModelStatus:
    lifecycle: str
    """One of active, deprecated and retired."""
    retires_at: date | None


class Claude:
    def __init__(self, settings: Settings, key: Callable[[], str | None]) -> None:
        """`key` is asked at every attempt, so a key that is added or replaced needs no restart."""
        self._catalogue = Catalogue(settings.prices)
        self._stall_seconds = settings.stall_seconds
        self._key = key
        self._workspace = settings.workspace_id
        self._client: AsyncAnthropic | None = None
        self._warming = threading.Lock()
        self._may_fetch = True

    def warm(self) -> None:
        """Do the slow imports and load the certificates. This sends nothing, and may run in any thread."""
        with suppress(ProviderDown):  # The first call meets the same fault, and has a note to say it in.
            self._made_client()

    def worst_case(self, prompt: Prompt) -> float:
        return claude_request.worst_case(prompt, priced(self._catalogue, prompt.model))

    def cost_if_cut_off(self, prompt: Prompt, *, cached: bool) -> float:
        return claude_request.cost_if_cut_off(prompt, priced(self._catalogue, prompt.model), cached=cached)

    def caches(self, prompt: Prompt) -> bool:
        return claude_request.is_cacheable(prompt, priced(self._catalogue, prompt.model))

    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        messages: list[Message] = []
        try:
            try:
                await self._take_turn(prompt, messages, began)
            except claude_faults.FetchDisabled:
                self._may_fetch = False
                await self._take_turn(prompt, messages, began)
            return self._judged(prompt, messages)
        except Unanswered as failure:
            if (paid := completion_of(messages)).usage != Usage():
                failure.paid = paid
            raise

    async def check_model(self, model: str) -> ModelStatus:
        """Raise a Fault unless the key works and the model exists. This is free."""
        client, key = await self._connect()
        import anthropic

        try:
            info = await client.models.retrieve(model, extra_headers=self._headers(key))
        except anthropic.APIError as error:
            raise claude_faults.of_error(error, model=model, key=key, began=False) from None
        return ModelStatus(info.lifecycle, info.retires_at.date() if info.retires_at else None)

    async def verify(self, model: str) -> None:
        """Ask for the model's record, and have a prompt counted, which meets the account's limits on the model."""
        client, key = await self._connect()
        import anthropic

        options: dict[str, Any] = {"extra_headers": self._headers(key), "timeout": CHECK_SECONDS}
        record, count = await asyncio.gather(
            client.models.retrieve(model, **options),
            client.messages.count_tokens(model=model, messages=[{"role": "user", "content": "Hello"}], **options),
            return_exceptions=True,
        )
        if getattr(record, "lifecycle", None) == "retired":
            raise claude_faults.retired(model)
        errors = [each for each in (count, record) if isinstance(each, anthropic.APIError)]
        for error in errors:
            if refusal := claude_faults.of_model(error, model):
                raise refusal
        if errors:
            raise claude_faults.unchecked(model)

    async def check_web(self, model: str) -> Completion:
        """Raise a Fault unless the account has credit and may search; a notice says if it may not fetch.

        Only a real request can tell. This one offers the tools and has no room to use them, so it is billed for
        their descriptions alone: a few thousand input tokens.
        """
        prompt = Prompt(model, system="", shared="", own="Say OK.", max_tokens=1, effort="low", web=True)
        try:
            return await self.complete(prompt, lambda: None)
        except CallFailed as failure:
            if failure.paid is None:
                raise
            return replace(failure.paid, notices=self._fetch_notices(prompt))

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _connect(self) -> tuple["AsyncAnthropic", str]:
        key = current_key(self._key)
        if not key:
            raise claude_faults.no_key()
        if not (key.isascii() and key.isprintable()):  # The HTTP library would quote it in its complaint.
            raise claude_faults.bad_key()
        return self._client or await asyncio.to_thread(self._made_client), key

    def _made_client(self) -> "AsyncAnthropic":
        with self._warming:
            self._client = self._client or _new_client(self._stall_seconds)
            return self._client

    def _headers(self, key: str) -> dict[str, Any]:
        """Our key and no other, whatever ANTHROPIC_CUSTOM_HEADERS holds."""
        from anthropic import omit

        workspace = {"anthropic-workspace-id": self._workspace} if self._workspace else {}
        return {"Authorization": f"Bearer {key}", "X-Api-Key": omit, **workspace}

    async def _take_turn(self, prompt: Prompt, messages: list[Message], began: Callable[[], None]) -> None:
        """Add a message for each request: one, unless the server pauses its web tools and there is room to go on."""
        model = priced(self._catalogue, prompt.model)
        client, key = await self._connect()
        request = claude_request.request_for(prompt, model, fetch=self._may_fetch)
        read = 0
        for _ in range(claude_request.WEB_REQUESTS):
            messages.append(message := Message(model))
            await self._stream(client, key, prompt, request, message, began)
            if message.stop_reason != "pause_turn":
                return
            usage = message.usage
            new = usage.input_tokens + usage.cache_write_tokens
            read += new
            request["max_tokens"] -= math.ceil(usage.output_tokens / claude_request.INNER_CALLS)
            request["messages"].append({"role": "assistant", "content": message.blocks})
            next_read = 2 * new + usage.output_tokens  # All this again, and as many new results.
            if request["max_tokens"] <= 0 or read + next_read > claude_request.WEB_INPUT_ALLOWANCE:
                return

    async def _stream(
        self,
        client: "AsyncAnthropic",
        key: str,
        prompt: Prompt,
        request: dict[str, Any],
        message: Message,
        began: Callable[[], None],
    ) -> None:
        import anthropic

        body = JsonBody(request)
        try:
            async with asyncio.timeout(LONGEST_REPLY * self._stall_seconds):
                # As plain dicts: building a typed object for each event would be most of a call's CPU time.
                events = await client.post(
                    "/v1/messages",
                    content=body,
                    options={"headers": body.headers | self._headers(key)},
                    cast_to=object,
                    stream=True,
                    stream_cls=anthropic.AsyncStream[Any],
                )
                async with events:
                    async for event in events:
                        message.take(event)
                        if event["type"] == "content_block_start" and len(message.blocks) == 1:
                            began()
        except anthropic.APIError as error:
            if too_long := claude_faults.over_token_limit(error, claude_request.usual_tokens(prompt)):
                raise too_long from None
            # Without the chain, which holds the request and so the key.
            raise claude_faults.of_error(error, model=request["model"], key=key, began=bool(message.blocks)) from None
        except TimeoutError:
            raise claude_faults.stalled() from None
        except (ValueError, LookupError):  # An event that is garbled, or out of order.
            raise claude_faults.broke_off() from None
        if not message.is_whole:
            raise claude_faults.broke_off()

    def _judged(self, prompt: Prompt, messages: list[Message]) -> Completion:
        last, completion = messages[-1], completion_of(messages)
        if failure := claude_faults.of_stop(last.stop_reason, last.explanation):
            raise failure
        notices = completion.notices + self._fetch_notices(prompt)
        if last.stop_reason == "pause_turn":
            cause = "The research reached its allowance before it was finished."
            if not completion.text.strip():
                raise CallFailed(cause, "Try a narrower topic.", final=True)
            notices += (cause,)
        if not completion.text.strip():
            raise CallFailed("Claude's reply was empty.", ANOTHER_MODEL)
        return replace(completion, notices=notices)

    def _fetch_notices(self, prompt: Prompt) -> tuple[str, ...]:
        if prompt.web and not self._may_fetch:
            return ("Web fetch is switched off for this Claude account, so only search results were read.",)
        return ()


def _new_client(stall_seconds: float) -> "AsyncAnthropic":
    import anthropic
    import anyio

    url = VENDORS[CLAUDE].address
    client = anthropic.AsyncAnthropic(
        api_key="sent-with-each-request",  # Given any key, the SDK looks for no credential of its own.
        base_url=url,
        max_retries=0,
        open_telemetry=False,
        timeout=anthropic.Timeout(stall_seconds, connect=10),
        http_client=anthropic.DefaultAsyncHttpxClient(transport=proxy.transport_for(url)),
    )
    # Each of these imports or builds something on first use.
    _ = client.default_headers, anyio.get_available_backends(), newest("opus")
    return client
