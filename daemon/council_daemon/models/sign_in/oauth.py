"""What both sign-ins share: the proof that we began them (PKCE), the way back from the browser, and a request."""

import hashlib
import secrets
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlsplit

import httpx2

from council_daemon.faults import Fault
from council_daemon.models.providers import proxy
from council_daemon.models.providers.faults import Faults
from council_daemon.settings.vendors import Vendor

APP_NAME = "council-daemon"
_PATIENCE_SECONDS = 600


class User(Protocol):
    """The person who signs in, at a terminal."""

    @property
    def has_browser(self) -> bool:
        """Whether there is one on this machine. If not, they use one elsewhere, and paste what it shows."""

    def visit(self, url: str) -> None: ...

    def paste(self, what: str) -> str: ...


@dataclass(frozen=True, repr=False)
class Proof:
    """Fresh secrets for one sign-in."""

    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(48))

    @property
    def challenge(self) -> dict[str, str]:
        digest = urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).rstrip(b"=").decode()
        return {"code_challenge": digest, "code_challenge_method": "S256"}

    def answer_in(self, address: str) -> dict[str, str] | None:
        """The fields of the address that the browser came back to, if it belongs to this sign-in."""
        with suppress(ValueError):
            parts = urlsplit(address)
            fields = dict(parse_qsl(parts.query))
            state = fields.get("state") or parts.path.rpartition("/")[2]
            if secrets.compare_digest(state.encode(errors="replace"), self.state.encode()):
                return fields
        return None


class WayBack(ThreadingHTTPServer):
    """Listens on this machine, on a port that is free, for the browser to come back."""

    timeout = 0.1

    def __init__(self, proof: Proof) -> None:
        self.proof = proof
        self.answer: dict[str, str] | None = None
        super().__init__(("127.0.0.1", 0), _Page)

    def wait(self) -> dict[str, str]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.answer is None:
            if time.monotonic() > deadline:
                raise Fault("The sign-in was not finished in ten minutes.", "Try again, perhaps with --no-browser.")
            self.handle_request()
        return self.answer


class _Page(BaseHTTPRequestHandler):
    server: WayBack

    def do_GET(self) -> None:
        answer = self.server.proof.answer_in(self.path)
        self.send_response(400 if answer is None else 200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"This is not the sign-in under way." if answer is None else b"Go back to your terminal.")
        if answer is not None:
            self.server.answer = answer

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: the address holds the code."""


def code_in(answer: dict[str, str], vendor: Vendor) -> str:
    if "error" in answer or not answer.get("code"):
        raise Fault(
            f"The sign-in at {vendor.title} was refused or cancelled.", "Nothing was stored. You can try again."
        )
    return answer["code"]


def post(vendor: Vendor, path: str, **body: Any) -> tuple[int, dict[str, Any]]:
    """The status and the fields of the reply. It follows no redirect, and no fault quotes what was sent."""
    try:
        with httpx2.Client(transport=proxy.transport_for(vendor, httpx2.HTTPTransport), trust_env=False) as http:
            reply = http.post(f"{vendor.address.rstrip('/')}/{path}", timeout=30, **body)
    except httpx2.HTTPError:
        raise Faults(vendor).unreachable() from None
    with suppress(ValueError):
        if isinstance(fields := reply.json(), dict):
            return reply.status_code, fields
    return reply.status_code, {}
