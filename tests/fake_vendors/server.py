"""The HTTP side, the bill and the cache. It shares no price table with the daemon, so that each checks the other."""

import json
import re
import time
import zlib
from contextlib import ExitStack, contextmanager
from urllib.parse import unquote

from tests.fake_api import Drop, EarlyClose, FakeAPI, HttpError, Reply, Stall, StreamError
from tests.fake_api.script import HALF_A_REPLY
from tests.fake_api.server import LAST_CHUNK, STREAM_HEAD, hang_up, send_json
from tests.fake_vendors import chat, gemini, responses
from tests.fake_vendors.wire import Answer, Events, Invalid, Refusal, openai_error

_WIRES = {"openai": responses, "chatgpt": responses, "xai": responses, "deepseek": responses, "google": gemini}
_PRICES = {
    "openai": {"gpt-6.2-sol": (2, 10, 0.1), "gpt-6.3-astra": (8, 40, 0.4), "gpt-6-luna": (0.1, 0.5, 0.01)},
    "chatgpt": {"gpt-6.2-sol": (2, 10, 0.1)},
    "google": {"gemini-4-neon": (3, 15, 0.15), "gemini-4-argon": (4, 20, 0.2), "gemini-4-hydrogen": (1.5, 7.5, 0.075)},
    # These two tell what they charged, and here it is not the listed price.
    "openrouter": {f"openai/{name}": (0.09, 0.4, 0.01) for name in ("gpt-6.1-sol", "gpt-6.3-astra", "gpt-6-luna")},
    "xai": {"grok-4.7": (1.9, 5, 0.5)},
    "mistral": {"mistral-medium-latest": (1.5, 7.5, 0.15), "mistral-small-latest": (0.15, 0.6, 0.015)},
    "deepseek": {"deepseek-v4-pro": (0.66, 1.98, 0.022), "deepseek-flash": (0.15, 0.6, 0.003)},
}
"""Dollars per million tokens: input, output, and input from the cache."""
_SERVER_PRICES = {"Big": (1, 4, 1)}
_NO_CREDIT = {
    "openai": Refusal(
        429, openai_error("You exceeded your current quota.", "insufficient_quota", "insufficient_quota")
    ),
    "google": Refusal(429, gemini.error("Your prepayment credits are depleted.", 429)),
    "xai": Refusal(
        429, {"code": "Some resource has been exhausted", "error": "Your team has used all available credits."}
    ),
}
_RATE_LIMIT = {
    "google": gemini.error("Resource has been exhausted (e.g. check quota).", 429),
    "mistral": {"object": "error", "message": "Rate limit exceeded", "type": "rate_limited", "code": "1300"},
}


class FakeVendor(FakeAPI):
    """Any name but a vendor's makes it one of the user's own servers, with the one model `Big`."""

    def __init__(self, vendor, responder, **options):
        super().__init__(responder, **options)
        self.vendor, self.wire = vendor, _WIRES.get(vendor, chat)
        self.prices = _PRICES.get(vendor, _SERVER_PRICES)
        self.key = f"dummy-{vendor}-key"
        """None lets anyone in."""
        self.url += "" if vendor == "google" else "/v1"
        self.url_variable = "GOOGLE_GEMINI_BASE_URL" if vendor == "google" else f"{vendor.upper()}_BASE_URL"
        self.key_variable = f"{vendor.upper()}_API_KEY"
        self.no_credit = _NO_CREDIT.get(vendor, Refusal(402, openai_error("Insufficient credits.", 402)))
        self.rate_limit = Refusal(429, _RATE_LIMIT.get(vendor, openai_error("Slow down.", "rate_limit_exceeded")))
        self.outage = None
        """The error that every call gets, for as long as it is set."""
        self.headers_seen = []
        self._cached = set()

    def _route(self, connection, method, path, headers, body):
        self.headers_seen.append(headers)
        if path.startswith("/grounding-api-redirect/"):
            send_json(connection, 302, {}, {"location": unquote(path.rpartition("/")[2])})
            return
        try:
            self._check_key(headers)
            if method == "GET":
                send_json(connection, 200, self._listing(path))
            else:
                call = self._read(path, headers, json.loads(body))
                self._answer(connection, call, self.outage or self._script_for(call))
        except HttpError as error:
            send_json(connection, error.status, self._error(error.status, error.message), error.headers)
        except Refusal as refusal:
            send_json(connection, refusal.status, refusal.body, refusal.headers)

    def _error(self, status, message):
        return gemini.error(message, status) if self.wire is gemini else openai_error(message, kind="error")

    def _check_key(self, headers):
        if self.wire is gemini and headers.get("x-goog-api-key") != self.key:
            raise HttpError(400, message="API key not valid. Please pass a valid API key.")
        if self.wire is not gemini and self.key and headers.get("authorization") != f"Bearer {self.key}":
            raise HttpError(401, message="Incorrect API key provided.")

    def _listing(self, path):
        if self.wire is gemini and path.startswith("/v1beta/models?"):
            return {"models": [{"name": f"models/{name}"} for name in self.prices]}
        if path == "/v1/models" and self.vendor == "chatgpt":
            return {"models": [{"slug": name, "visibility": "list"} for name in self.prices]}
        if path == "/v1/models":
            return {"object": "list", "data": [{"id": name, "owned_by": self.vendor} for name in self.prices]}
        raise HttpError(404, message="Not found.")

    def _read(self, path, headers, body):
        """A request that breaks a rule fails the test, whatever the daemon makes of the 400."""
        try:
            if not re.fullmatch(self.wire.PATH, path):
                raise Invalid(f"Unknown path {path}")
            call = self.wire.read(self.vendor, path, body)
        except (Invalid, KeyError) as broken:
            self._bugs.append(broken)
            raise HttpError(400, message=repr(broken)) from None
        call.body, call.headers, call.received = body, headers, time.monotonic()
        self.calls.append(call)
        if call.model not in self.prices:
            raise HttpError(404, message=f"The model {call.model} does not exist.")
        return call

    def _answer(self, connection, call, script):
        if isinstance(script, Refusal | HttpError):
            raise script
        if isinstance(script, Events):
            connection.sendall(STREAM_HEAD + _chunk(script.events) + LAST_CHUNK)
            return
        if isinstance(script, Stall | Drop) and not script.midway:
            hang_up(connection, wait=isinstance(script, Stall))
        answer = self._billed(call, script if isinstance(script, Reply) else Reply(HALF_A_REPLY * 2, searches=0))
        first, rest = self.wire.events(self.vendor, call, answer)
        call.cost, call.began = answer.cost, time.monotonic()
        connection.sendall(STREAM_HEAD + _chunk(first))
        match script:
            case Reply():
                connection.sendall(_chunk(rest) + LAST_CHUNK)
            case StreamError():
                connection.sendall(_chunk([self.wire.stream_error(self.vendor)]) + LAST_CHUNK)
            case EarlyClose():
                connection.sendall(LAST_CHUNK)
            case _:
                hang_up(connection, wait=isinstance(script, Stall))

    def _billed(self, call, reply):
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        stop, room = reply.stop_reason, max(0, call.limit - reply.thinking_tokens)
        if _tokens(text) > room:
            text, stop = text[: 4 * room], "max_tokens"
        site = f"https://example.org/{zlib.crc32(call.own.encode()):08x}"
        pages = [f"{site}/{number}" for number in range(reply.searches if call.tools else 0)]
        read = _tokens(call.text) + 1000 * len(call.files) + reply.web_tokens * len(pages)

        prefix = (call.model, "\n\n".join(call.texts[: call.cached_texts]))
        cacheable = _tokens(prefix[1]) if _tokens(prefix[1]) >= 1024 else 0
        call.cache_read = cacheable if prefix in self._cached else 0
        cache_write = cacheable - call.cache_read if self.vendor == "openai" else 0
        self._sleep_until(call.received + self.first_byte)
        self._cached.add(prefix)

        fresh, out, cached = self.prices[call.model]
        thought = min(reply.thinking_tokens, call.limit)
        call.input_cost = ((read - call.cache_read + cache_write / 4) * fresh + call.cache_read * cached) / 1e6
        call.uncached_input_cost = read * fresh / 1e6
        searches = len(pages) * {"google": 0.014, "deepseek": 0}.get(self.vendor, 0.01)
        cost = call.input_cost + (_tokens(text) + thought) * out / 1e6 + searches
        return Answer(text, stop, pages, read, call.cache_read, cache_write, _tokens(text), thought, cost)


def _tokens(text):
    return len(text) // 4


def _chunk(events):
    data = "".join(f"data: {each if isinstance(each, str) else json.dumps(each)}\n\n" for each in events).encode()
    return b"%x\r\n%s\r\n" % (len(data), data)


@contextmanager
def serving(monkeypatch, responder, *vendors):
    """Stand-ins by name, with the environment pointing at them."""
    with ExitStack() as stack:
        apis = {vendor: stack.enter_context(FakeVendor(vendor, responder)) for vendor in vendors}
        for api in apis.values():
            monkeypatch.setenv(api.url_variable, api.url)
            monkeypatch.setenv(api.key_variable, api.key)
        yield apis
