"""The HTTP side: a thread for each connection, so a responder may block."""

import json
import socket
import threading
import time
import traceback
from contextlib import suppress

from tests.fake_api import billing, content, rules
from tests.fake_api.call import Call
from tests.fake_api.models import MODELS, find_model
from tests.fake_api.script import HALF_A_REPLY, Drop, EarlyClose, HttpError, Reply, Stall, StreamError

STREAM_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
LAST_CHUNK = b"0\r\n\r\n"


class FakeAPI:
    def __init__(self, responder, *, latency=0.0, first_byte=0.0, port=0):
        self.responder = responder
        self.latency = latency
        """Seconds from a request's arrival to the end of its reply."""
        self.first_byte = first_byte
        """Seconds from a request's arrival to the beginning of its reply."""
        self.key = "sk-ant-dummy-key-for-loopback-tests"
        self.calls = []
        self.cache = billing.Cache()
        self.model_info = {}
        """By model id, fields that override what GET /v1/models/ID reports."""
        self.refusals = {}
        """By model id, the HttpError that a call or a count of tokens gets."""
        self.other_paths = None
        """The HttpError for every address but /v1/messages, as from a gateway."""
        self.workspace = None
        """The workspace that each request must name, as for a key that is not scoped to one."""
        self._listener = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._connections = set()
        self._stopped = threading.Event()
        self._bugs = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        """Stop, and raise what a responder raised: to the client that was only a 400."""
        self._stopped.set()
        socket.create_connection(("127.0.0.1", self.port)).close()  # Wakes accept().
        self._acceptor.join()
        self._listener.close()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if self._bugs:
            raise self._bugs[0]

    def _accept(self):
        while not self._stopped.is_set():
            connection, _ = self._listener.accept()
            self._connections.add(connection)
            threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection):
        with suppress(OSError), connection, connection.makefile("rb") as reader:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while request := read_request(reader):
                self._route(connection, *request)
        self._connections.discard(connection)

    def _route(self, connection, method, path, headers, body):
        call = None
        try:
            if (method, path) == ("POST", "/v1/messages"):
                call = Call(received=time.monotonic(), body=json.loads(body), headers=headers)
                self.calls.append(call)
            if headers.get("authorization") != f"Bearer {self.key}":
                raise HttpError(401, "authentication_error", "Invalid API key")
            rules.check_workspace(headers.get("anthropic-workspace-id"), self.workspace)
            if refusal := (not call and self.other_paths) or (
                self.refusals and body and self.refusals.get(json.loads(body)["model"])
            ):
                raise refusal
            if call:
                # Threads take turns, so work on this request would delay the time stamp of those just behind it.
                self._sleep_until(call.received + self.first_byte / 2)
                rules.check(call)
                self._answer(connection, call, self._script_for(call))
            elif path.startswith("/v1/models?"):
                send_json(connection, 200, {"data": [{"id": name} for name in MODELS], "has_more": False})
            elif path == "/v1/messages/count_tokens":
                self._describe(json.loads(body)["model"])
                send_json(connection, 200, {"input_tokens": len(body) // 4})
            else:
                send_json(connection, 200, self._describe(path.removeprefix("/v1/models/")))
        except HttpError as error:
            if call:
                call.status, call.error, call.ended = error.status, error.message, time.monotonic()
            send_json(connection, error.status, error.body, error.headers)
        finally:
            if call and not call.ended:
                call.ended = time.monotonic()

    def _script_for(self, call):
        try:
            script = self.responder(call)
        except HttpError:
            raise
        except Exception as bug:
            traceback.print_exc()
            self._bugs.append(bug)
            raise HttpError(400, "invalid_request_error", f"The test's responder raised {bug!r}") from bug
        if isinstance(script, HttpError):
            raise script
        return Reply(script) if isinstance(script, dict | str) else script

    def _answer(self, connection, call, script):
        if isinstance(script, Stall | Drop) and not script.midway:
            hang_up(connection, wait=isinstance(script, Stall))
        reply = script if isinstance(script, Reply) else Reply(HALF_A_REPLY, searches=0)
        blocks, stop, added = content.compose(call, reply)
        events = list(content.block_events(blocks))

        self._sleep_until(call.received + self.first_byte)
        opening = self.cache.begin(call)
        call.usage = billing.with_results(call, opening, added.pop("results", ())) | added
        call.status, call.cost, call.began = 200, billing.cost(call), time.monotonic()
        message = {"id": f"msg_{id(call):x}", "type": "message", "role": "assistant", "model": call.model}
        message |= {"content": [], "stop_reason": None, "stop_sequence": None, "usage": opening}
        start = [{"type": "message_start", "message": message}, {"type": "ping"}, *events[:1]]
        connection.sendall(STREAM_HEAD + chunk(start))

        match script:
            case Reply():
                details = {"type": "refusal", "category": "general_harms", "explanation": "This could cause harm."}
                delta = {"stop_reason": stop, "stop_details": details if stop == "refusal" else None}
                usage = {name: count for name, count in call.usage.items() if name != "cache_creation"}
                end = [{"type": "message_delta", "delta": delta, "usage": usage}, {"type": "message_stop"}]
                connection.sendall(chunk(events[1:]) if events[1:] else b"")
                rest = chunk(end)
            case StreamError():
                rest = chunk([*events[1:-1], HttpError(200, script.type, script.message).body])
            case EarlyClose():
                rest = chunk(events[1:-1])
            case _:
                connection.sendall(chunk(events[1:-1]))
                hang_up(connection, wait=isinstance(script, Stall))
        self._sleep_until(call.received + self.latency)
        call.ended = time.monotonic()  # Before the send, so a client that has its reply sees a finished call.
        connection.sendall(rest + LAST_CHUNK)

    def _sleep_until(self, moment):
        if (seconds := moment - time.monotonic()) > 0:
            self._stopped.wait(seconds)

    def _describe(self, name):
        if not (model := find_model(name)):
            raise HttpError(404, "not_found_error", f"model: {name}")
        return {
            "type": "model",
            "id": name,
            "display_name": name,
            "line": name.split("-")[1],
            "created_at": "2026-01-01T00:00:00Z",
            "lifecycle": "active",
            "deprecated_at": None,
            "retires_at": None,
            "max_input_tokens": model.context,
            "max_tokens": model.max_tokens,
            "capabilities": None,
        } | self.model_info.get(name, {})


def read_request(reader):
    """Return the method, path, headers and body; or None if the client left before the end."""
    lines = []
    while (line := reader.readline()) != b"\r\n":
        if not line:
            return None
        lines.append(line.decode("latin-1"))
    method, path, _ = lines[0].split()
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines[1:])}
    body = reader.read(length := int(headers.get("content-length", 0)))
    return (method, path, headers, body) if len(body) == length else None


def send_json(connection, status, body, headers=None):
    data = json.dumps(body).encode()
    fields = {"content-type": "application/json", "content-length": len(data), **(headers or {})}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection.sendall(f"HTTP/1.1 {status} Status\r\n{head}\r\n".encode() + data)


def chunk(events):
    data = content.frames(events)
    return b"%x\r\n%s\r\n" % (len(data), data)


def hang_up(connection, *, wait):
    if wait:
        connection.recv(1)
    raise ConnectionAbortedError
