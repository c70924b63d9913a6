"""Claude as a provider: one streamed attempt through the vendor's SDK."""

import asyncio
import math
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import httpx2

from council_daemon.language import _
from council_daemon.models.call import (
    Attachment,
    CallFailed,
    Completion,
    Progress,
    Prompt,
    Transient,
    Unanswered,
    Usage,
)
from council_daemon.models.providers import claude_faults
from council_daemon.models.providers.claude_reply import completion_of, usage_of
from council_daemon.models.providers.exchange import Exchange
from council_daemon.models.providers.hosted import CHECK_SECONDS, LONGEST_REPLY, Hosted, is_whole_json, texts
from council_daemon.models.spend import costs
from council_daemon.models.spend.prices import newest
from council_daemon.settings import Settings
from council_daemon.settings.vendors import CLAUDE, VENDORS

if TYPE_CHECKING:
    from anthropic import APIError
    from anthropic.types import Message, ModelInfo

_SEARCH = {
    "type": "web_search_20250305",
    "name": "web_search",
    "max_uses": costs.SEARCHES_PER_REQUEST,
    "allowed_callers": ["direct"],
}
_FETCH = {
    "type": "web_fetch_20250910",
    "name": "web_fetch",
    "max_uses": costs.FETCHES_PER_REQUEST,
    "max_content_tokens": costs.FETCH_TOKENS,
    "citations": {"enabled": True},
    "allowed_callers": ["direct"],
}


class Claude(Hosted):
    billing = costs.CLAUDE_BILLING

    def __init__(self, settings: Settings, key: Callable[[], str | None]) -> None:
        super().__init__(VENDORS[CLAUDE], settings, key)
        self._may_fetch = True

    async def check_model(self, model: str) -> "ModelInfo":
        """Raise a Fault unless the key works and the model exists. This is free."""
        await self._connect()
        import anthropic

        try:
            return await self._client.models.retrieve(model, extra_headers=self._headers())
        except anthropic.APIError as error:
            if isinstance(error, anthropic.NotFoundError) and "workspace" not in str(error.api_message).lower():
                raise self._faults.unknown_model(model, await self._offered()) from None
            raise self._explained(error, model) from None

    async def _offered(self) -> list[str]:
        import anthropic

        with suppress(anthropic.APIError):
            listing = await self._client.models.list(limit=1000, extra_headers=self._headers())
            return [each.id for each in listing.data]
        return []

    async def verify(self, model: str) -> None:
        """Ask for the model's record, and have a prompt counted, which meets the account's limits on the model."""
        await self._connect()
        import anthropic

        options: dict[str, Any] = {"extra_headers": self._headers(), "timeout": CHECK_SECONDS}
        record, count = await asyncio.gather(
            self._client.models.retrieve(model, **options),
            self._client.messages.count_tokens(model=model, messages=[{"role": "user", "content": "Hello"}], **options),
            return_exceptions=True,
        )
        if getattr(record, "lifecycle", None) == "retired":
            raise self._faults.unusable(
                _("%(model)s is retired.", model=model), _("Name a current model in the settings or the persona.")
            )
        for error in (each for each in (count, record) if isinstance(each, anthropic.APIStatusError)):
            if refusal := claude_faults.of_model(error, self._faults, model):
                raise refusal
        if isinstance(record, Exception) or isinstance(count, Exception):
            raise Transient(
                _("Claude did not say whether this account may use %(model)s.", model=model),
                _("The first call will show."),
            )

    async def check_web(self, model: str) -> Completion:
        """Raise a Fault unless the account has credit and may search; a notice says if it may not fetch.

        Only a real request can tell. This one offers the tools and has no room to use them, so it is billed for
        their descriptions alone: a few thousand input tokens.
        """
        prompt = Prompt(model, system="", shared="", own="Say OK.", max_tokens=1, effort="low", web=True)
        try:
            return await self.complete(prompt, Progress())
        except CallFailed as failure:
            if failure.paid is None:
                raise
            return replace(failure.paid, notices=self._fetch_notices(prompt))

    def _use(self, http: httpx2.AsyncClient) -> None:
        import anthropic

        self._client = anthropic.AsyncAnthropic(
            api_key="sent-with-each-request",  # Given any key, the SDK looks for no credential of its own.
            base_url=self._vendor.address,
            max_retries=0,
            open_telemetry=False,
            timeout=anthropic.Timeout(self._settings.stall_seconds, connect=CHECK_SECONDS),
            http_client=http,
        )
        _ = self._client.default_headers, self._client.messages, newest("opus")  # Each is slow on first use.

    def _headers(self) -> dict[str, Any]:
        """Our key and no other, whatever ANTHROPIC_CUSTOM_HEADERS holds."""
        from anthropic import omit

        workspace = {"anthropic-workspace-id": self._settings.workspace_id} if self._settings.workspace_id else {}
        return {"Authorization": f"Bearer {self._key}", "X-Api-Key": omit, **workspace}

    async def _attempt(self, exchange: Exchange) -> Completion:
        messages: list[Message] = []
        try:
            try:
                await self._take_turn(exchange, messages)
            except claude_faults.FetchDisabled:
                self._may_fetch = False
                await self._take_turn(exchange, messages)
            return self._judged(exchange.prompt, messages)
        except Unanswered as failure:
            if (paid := completion_of(messages, self._price(exchange.prompt.model))).usage != Usage():
                failure.paid = paid
            raise

    async def _take_turn(self, exchange: Exchange, messages: list["Message"]) -> None:
        """Add a message for each request: one, unless the server pauses its web tools and there is room to go on."""
        request, read = self._request(exchange.prompt), 0
        for _attempt in range(costs.WEB_REQUESTS):
            await self._stream(exchange, request, messages)
            if messages[-1].stop_reason != "pause_turn":
                return
            usage = usage_of(messages[-1], self._price(exchange.prompt.model))
            new = usage.input_tokens + usage.cache_write_tokens
            read += new
            request["max_tokens"] -= math.ceil(usage.output_tokens / costs.INNER_CALLS)
            request["messages"].append({"role": "assistant", "content": messages[-1].content})
            next_read = 2 * new + usage.output_tokens  # All this again, and as many new results.
            if request["max_tokens"] <= 0 or read + next_read > costs.WEB_INPUT_ALLOWANCE:
                return

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        from anthropic import transform_schema

        model = self._price(prompt.model)
        system, shared = _blocks(prompt.system), [*map(_attached, prompt.attachments), *_blocks(prompt.shared)]
        # The server caches a web call's results between its inner calls only if the request has a marker.
        if (prompt.web or self.caches(prompt)) and (prefix := system + shared):
            prefix[-1]["cache_control"] = {"type": "ephemeral"}
        output: dict[str, Any] = {"effort": prompt.effort} if model.thinks else {}
        if prompt.schema:
            output["format"] = {"type": "json_schema", "schema": transform_schema(prompt.schema)}
        request = {
            "model": prompt.model,
            "max_tokens": min(prompt.max_tokens, model.max_output),
            "system": system,
            "messages": [{"role": "user", "content": shared + _blocks(prompt.own)}],
            "thinking": model.thinks and {"type": "adaptive"},
            "output_config": output,
            "tools": prompt.web and ([_SEARCH, _FETCH] if self._may_fetch else [_SEARCH]),
        }
        return {name: value for name, value in request.items() if value}

    async def _stream(self, exchange: Exchange, request: dict[str, Any], messages: list["Message"]) -> None:
        """The message is added as it starts, so that what came before a failure is paid for."""
        import anthropic

        prompt, before = exchange.prompt, len(messages)
        failure: Unanswered = self._faults.broke_off()
        try:
            with exchange.watching():
                async with (
                    asyncio.timeout(LONGEST_REPLY * self._settings.stall_seconds),
                    self._client.messages.stream(**request, extra_headers=self._headers()) as stream,
                ):
                    async for event in stream:
                        if event.type == "message_start":
                            messages.append(stream.current_message_snapshot)
                        elif event.type == "content_block_start":
                            exchange.progress()
                        elif event.type == "text":
                            exchange.progress.wrote(event.text)
        except anthropic.APIError as error:
            failure = self._explained(error, prompt.model, costs.usual_tokens(prompt), began=len(messages) > before)
        except TimeoutError:
            failure = self._faults.stalled()
        except (ValueError, LookupError):  # An event that is garbled, or out of order.
            pass
        if len(messages) == before:
            raise failure  # Raised out here, it has no chain, which would hold the request and so the key.
        text = completion_of(messages, self._price(prompt.model)).text
        if not (messages[-1].stop_reason or b"message_stop" in exchange.tail or is_whole_json(text, prompt)):
            raise failure

    def _explained(self, error: "APIError", model: str, tokens: int = 0, *, began: bool = False) -> Unanswered:
        import anthropic

        if isinstance(error, anthropic.APIStatusError):
            return claude_faults.of_error(error, self._faults, model=model, key=self._key, tokens=tokens)
        if isinstance(error.__cause__, httpx2.ReadTimeout):
            return self._faults.stalled()
        return self._faults.broke_off() if began else self._faults.unreachable()

    def _judged(self, prompt: Prompt, messages: list["Message"]) -> Completion:
        last, completion = messages[-1], completion_of(messages, self._price(prompt.model))
        notices = completion.notices + self._fetch_notices(prompt)
        if last.stop_reason == "pause_turn":
            cause = _("The research reached its allowance before it was finished.")
            if not completion.text.strip():
                raise CallFailed(cause, _("Try a narrower topic."), final=True)
            notices += (cause,)
        explanation = getattr(last.stop_details, "explanation", None) or ""
        if failure := self._faults.of_finish(last.stop_reason, completion.text, explanation):
            raise failure
        return replace(completion, notices=notices)

    def _fetch_notices(self, prompt: Prompt) -> tuple[str, ...]:
        if prompt.web and not self._may_fetch:
            return (_("Web fetch is switched off for this Claude account, so only search results were read."),)
        return ()


def _blocks(text: str) -> list[dict[str, Any]]:
    return [{"type": "text", "text": each} for each in texts(text)]


def _attached(file: Attachment) -> dict[str, Any]:
    source = {"type": "base64", "media_type": file.media_type, "data": b64encode(file.data).decode()}
    if file.media_type == "application/pdf":
        return {"type": "document", "source": source, "title": file.name}
    return {"type": "image", "source": source}
