"""A loopback stand-in for an OpenAI-compatible server."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    body: dict
    headers: dict

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def task(self):
        return self.schema and self.schema["title"]

    @property
    def text(self):
        """Everything the model would read."""
        return "\n\n".join(map(_text, self.body["messages"]))

    @property
    def own(self):
        """The last user message: the shared text, then the caller's own."""
        return _text(self.body["messages"][-1])


@dataclass
class Raw:
    """A reply sent as it is."""

    status: int
    body: dict | str
    kind: str = "text/plain"


@dataclass
class CutOff:
    text: str


@dataclass
class Thought:
    """A thinking model's reply, with its thoughts in a field of their own."""

    thoughts: str
    text: str = ""
    field: str = "reasoning_content"
    finish: str = "stop"


@dataclass
class Unfinished:
    """A stream that never says why it ended. With `done`, it has the closing mark all the same."""

    text: str
    done: bool = False


HANG_UP = object()


class FakeOpenAI:
    """`responder(call)` returns a dict to send as the model's JSON, a str of prose, or one of the above.

    With `models`, other names are refused as Ollama refuses them. With `ollama_context`, it also cuts long prompts
    as Ollama does, and tells its context once a model is loaded. A token is four characters.
    """

    def __init__(self, responder, *, models=None, ollama_context=None):
        self.responder = responder
        self.models = models
        self.ollama_context = ollama_context
        self.loaded = True
        self.hosted = set()
        """The names that it says it passes on to another host."""
        self.calls = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def get(self, path):
        names = self.models or []
        if path == "/v1/models":
            return Raw(200, {"object": "list", "data": [{"id": name, "owned_by": "library"} for name in names]})
        if path == "/api/tags" and self.ollama_context:
            remote = {"remote_host": "https://models.example:443", "remote_model": "big"}
            return Raw(200, {"models": [{"name": name, **(remote if name in self.hosted else {})} for name in names]})
        if path == "/api/ps" and self.ollama_context:
            names = names if self.loaded else []
            return Raw(200, {"models": [{"name": name, "context_length": self.ollama_context} for name in names]})
        return Raw(404, "404 page not found")

    def post(self, path, call):
        if path == "/api/generate" and self.ollama_context:
            self.loaded = True
            return Raw(200, {"done": True, "done_reason": "load"})
        if path != "/v1/chat/completions":
            return Raw(404, "404 page not found")
        model = call.body["model"]
        if self.models is not None and not {model, f"{model}:latest"} & set(self.models):
            return Raw(404, {"error": {"message": f"model '{model}' not found", "type": "not_found_error"}})
        self.calls.append(call)
        reply = self.responder(call)
        if reply is HANG_UP or isinstance(reply, Raw):
            return reply
        finish, thoughts, done = "stop", {}, True
        if isinstance(reply, Unfinished):
            reply, finish, done = reply.text, None, reply.done
        if isinstance(reply, Thought):
            reply, finish, thoughts = reply.text, reply.finish, {reply.field: reply.thoughts}
        if isinstance(reply, CutOff):
            reply, finish = reply.text, "length"
        text = reply if isinstance(reply, str) else json.dumps(reply)
        read = len(call.text) // 4
        usage = {"prompt_tokens": min(read, self.ollama_context or read), "completion_tokens": len(text) // 4}
        deltas = [{"role": "assistant", **thoughts}, {"content": text[:5]}, {"content": text[5:]}]
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        if finish:
            chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage})
        events = [json.dumps({"object": "chat.completion.chunk", "model": model} | chunk) for chunk in chunks]
        return Raw(200, "".join(f"data: {event}\n\n" for event in events + ["[DONE]"] * done), "text/event-stream")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.fake.get(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.fake.post(self.path, Call(body, dict(self.headers))))

    def _send(self, reply):
        if reply is HANG_UP:
            return
        is_json = isinstance(reply.body, dict)
        data = (json.dumps(reply.body) if is_json else reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json" if is_json else reply.kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "\n\n".join(part["text"] for part in content if "text" in part)
