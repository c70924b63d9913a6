"""One attempt as the HTTP layer sees it, below a vendor's library.

The libraries do not tell whether a request left, or how a stream ended. They also copy each file into each request,
which for ten calls with one large PDF is 250 MB and a second's stall. So they are given a short stand-in for the file,
and its bytes are encoded in that place as the request is sent.
"""

import math
import secrets
from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import httpx2

from council_daemon.models.call import Progress, Prompt

_SLICE = 3 * 2**16  # A multiple of three, so that the slices' base64 can be joined.
_CURRENT: ContextVar["Exchange | None"] = ContextVar("exchange", default=None)


class Exchange:
    def __init__(self, prompt: Prompt, progress: Progress) -> None:
        self.stand_in = secrets.token_hex(24).encode()
        self.files = [file.data for file in prompt.attachments]
        self.prompt = replace(
            prompt, attachments=tuple(replace(file, data=self.stand_in) for file in prompt.attachments)
        )
        """The prompt to give the library."""
        self.progress = progress
        self.response: httpx2.Response | None = None
        self.tail = b""
        """The last bytes of the response so far."""

    @property
    def is_no_stream(self) -> bool:
        """Whether something answered with a page or a document, as a router does. A stream may not name its type."""
        kind = self.response.headers.get("content-type") if self.response and self.response.is_success else None
        return kind is not None and "event-stream" not in kind

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Follow the requests that this task makes."""
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


async def on_request(request: httpx2.Request) -> None:
    if exchange := _CURRENT.get():
        exchange.response, exchange.tail = None, b""
        request.stream = upload = _Upload(request.content, exchange)
        request.headers["content-length"] = str(upload.size)


async def on_response(response: httpx2.Response) -> None:
    if exchange := _CURRENT.get():
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        exchange.response, response.stream = response, _Download(response.stream, exchange)


class _Upload(httpx2.AsyncByteStream):
    def __init__(self, body: bytes, exchange: Exchange) -> None:
        self._texts, self._exchange = body.split(b64encode(exchange.stand_in)), exchange
        self.size = sum(map(len, self._texts)) + sum(4 * math.ceil(len(file) / 3) for file in exchange.files)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._exchange.progress.is_sent = True
        for text, file in zip(self._texts, [*self._exchange.files, b""], strict=True):
            yield text
            for start in range(0, len(file), _SLICE):
                yield b64encode(file[start : start + _SLICE])


class _Download(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, exchange: Exchange) -> None:
        self._stream, self._exchange = stream, exchange

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._exchange.tail = (self._exchange.tail + chunk)[-100:]
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
