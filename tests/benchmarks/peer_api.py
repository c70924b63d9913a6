"""A stand-in for the peers, which do not stream: the Messages API and chat completions, billed like the other one."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.benchmarks.lifelike import ANSWER_WORDS, prose
from tests.fake_api import Call, HttpError, billing

MODEL = "claude-sonnet-5-6"
RATE_LIMITED = HttpError(429, "rate_limit_error", "Slow down.", {"retry-after": "1"})


class PeerAPI(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, latency, refuse=None):
        """`refuse` is the number of the call that gets a 429."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.latency, self.refuse = latency, refuse
        self.calls, self.cache, self.lock = [], billing.Cache(), threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        api, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(body | {"model": MODEL}, {}, time.monotonic())
        with api.lock:
            api.calls.append(call)
            number = len(api.calls)
        if number == api.refuse:
            self._send(call, 429, RATE_LIMITED.body, RATE_LIMITED.headers)
            return
        call.usage = api.cache.begin(call)
        reply = (_message if self.path.endswith("/messages") else _chat)(call, prose(ANSWER_WORDS, number))
        time.sleep(max(0, call.received + api.latency - time.monotonic()))
        self._send(call, 200, reply, {})

    def _send(self, call, status, reply, headers):
        data = json.dumps(reply).encode()
        call.status, call.ended = status, time.monotonic()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _message(call, answer):
    text = json.dumps({"stance": "Use Fastmail", "confidence": 0.7, "response": answer, "verdict": "Use Fastmail"})
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL, "stop_reason": "end_turn"}
    return message | {"content": [{"type": "text", "text": text}], "usage": call.usage}


def _chat(call, answer):
    if '"ranking"' in call.text:
        labels = sorted(set(re.findall(r"Response [A-J]\b", call.text)))
        ranking = {"ranking": labels, "scores": dict.fromkeys(labels, 7)}
        answer = f"{prose(35 * len(labels), 0)}\n\n```json\n{json.dumps(ranking)}\n```"
    usage = {"prompt_tokens": call.usage["input_tokens"], "completion_tokens": 1, "total_tokens": 1, "cost": 0}
    return {"choices": [{"message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}], "usage": usage}
