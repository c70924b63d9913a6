"""What every provider that calls a server has in common: its key, its prices and its connection."""

import asyncio
import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

import httpx2

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Completion, Progress, Prompt, ProviderDown
from council_daemon.models.providers import exchange, proxy
from council_daemon.models.providers.faults import Faults
from council_daemon.models.spend import costs
from council_daemon.models.spend.prices import Catalogue, Model
from council_daemon.settings import Settings
from council_daemon.settings.key import no_key, where_key_goes
from council_daemon.settings.vendors import LOCAL, Vendor

CHECK_SECONDS = 10
"""How long a connection, or a free check of a model, may take."""
LONGEST_REPLY = 15
"""In units of `stall_seconds`. Pings can keep a stream that says nothing from ever timing out."""
_WARMING = threading.Lock()  # One for all vendors: two threads that import one library can deadlock.


class Hosted(ABC):
    billing = costs.OTHER_BILLING

    def __init__(self, vendor: Vendor, settings: Settings, key: Callable[[], str | None]) -> None:
        """`key` is asked at every attempt, so a key that is added or replaced needs no restart."""
        self._vendor, self._settings, self._read_key = vendor, settings, key
        self._faults = Faults(vendor)
        self._catalogue = Catalogue(settings.prices)
        self._key = ""
        self._http: httpx2.AsyncClient | None = None

    def worst_case(self, prompt: Prompt) -> float:
        return costs.worst_case(prompt, self._price(prompt.model), self.billing)

    def cost_if_cut_off(self, prompt: Prompt, *, cached: bool) -> float:
        """Dollars for an attempt that is stopped halfway. `cached` says that another call has cached its prefix."""
        return costs.cost_if_cut_off(prompt, self._price(prompt.model), cached=cached)

    def caches(self, prompt: Prompt) -> bool:
        """Whether the shared part will be cached, which makes it worth holding a wave back for its first call."""
        return costs.is_cacheable(prompt, self._price(prompt.model))

    async def complete(self, prompt: Prompt, began: Progress) -> Completion:
        began.is_sent = False
        await self._connect()
        attempt = exchange.Exchange(prompt, began)
        try:
            return await self._attempt(attempt)
        finally:
            attempt.files.clear()  # The response and the exchange hold each other until a full collection.

    def warm(self) -> None:
        """Do the slow imports and load the certificates. This sends nothing, and may run in any thread."""
        with suppress(ProviderDown):  # The first call meets the same fault, and has a note to say it in.
            self._warm()

    async def close(self) -> None:
        if self._http:
            await self._http.aclose()

    @abstractmethod
    async def verify(self, model: str) -> None:
        """Raise CallFailed if the model is unusable, or ProviderDown or Transient if unsure. This is free."""

    @abstractmethod
    async def _attempt(self, exchange: exchange.Exchange) -> Completion: ...

    @abstractmethod
    def _use(self, http: httpx2.AsyncClient) -> None:
        """Import the vendor's library, and make its client on this connection."""

    def _price(self, model: str) -> Model:
        """A model with no known price fails its call for good, since its spend could not be capped."""
        if self._vendor.name == LOCAL:
            return Model(model, input=0, output=0, cache_write=0, cache_read=0)
        try:
            return self._catalogue.model(model)
        except Fault as fault:
            raise CallFailed(fault.cause, fault.remedy, final=True) from None

    async def _connect(self) -> None:
        try:
            self._key = (self._read_key() or "").strip()
        except Fault as fault:  # A key file that cannot be read holds every call, as a missing key does.
            raise ProviderDown(fault.cause, fault.remedy) from None
        if not self._key and not self._vendor.is_server:
            raise ProviderDown(no_key(self._vendor.name), where_key_goes(self._vendor.name))
        if not (self._key.isascii() and self._key.isprintable()):  # The HTTP library would quote it in its complaint.
            raise self._faults.bad_key()
        if not self._http:
            await asyncio.to_thread(self._warm)

    def _warm(self) -> None:
        with _WARMING:
            if not self._http:
                http = httpx2.AsyncClient(  # It follows no redirect, so a prompt goes to this address and no other.
                    transport=proxy.transport_for(self._vendor, httpx2.AsyncHTTPTransport),
                    trust_env=False,
                    event_hooks={"request": [exchange.on_request], "response": [exchange.on_response]},
                )
                self._use(http)
                self._http = http


def texts(text: str) -> list[str]:
    """The text as a part of a message. Some APIs refuse a blank one, and UTF-8 cannot hold half a surrogate pair."""
    return [text.encode(errors="replace").decode()] if text.strip() else []


def is_whole_json(text: str, prompt: Prompt) -> bool:
    """Whether this is all of the object that was asked for. Then it is used, however its stream ended."""
    with suppress(ValueError):
        reply = json.loads(text.strip().removeprefix("```json").strip("`"))
        return bool(prompt.schema and isinstance(reply, dict) and reply.keys() >= {*prompt.schema.get("required", ())})
    return False
