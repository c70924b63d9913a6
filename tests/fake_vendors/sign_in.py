"""Stand-ins for the sign-ins of ChatGPT and OpenRouter, written from their manuals."""

import hashlib
import json
import secrets
import threading
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2

from tests.fake_api.server import send_json
from tests.fake_vendors.server import FakeVendor
from tests.fake_vendors.wire import Refusal

PLAN = "chatgpt.tokens.use.direct"
RESOURCE = "https://api.openai.com/v1"


def encoded(data):
    return urlsafe_b64encode(data).rstrip(b"=").decode()


class SigningIn(FakeVendor):
    """The vendor's API, which takes the key or token that its sign-in gave out last."""

    def __init__(self, vendor, responder, monkeypatch):
        super().__init__(vendor, responder)
        self.refuses = False
        self.pages = []
        """The fields of each visit to the sign-in page."""
        self._codes = {}
        monkeypatch.setenv(self.url_variable, self.url)

    def _route(self, connection, method, path, headers, body):
        address = urlsplit(path)
        if not (serve := self.routes.get((method, address.path))):
            super()._route(connection, method, path, headers, body)
            return
        is_json = headers.get("content-type") == "application/json"
        fields = json.loads(body) if is_json else dict(parse_qsl(address.query or body.decode()))
        try:
            send_json(connection, 200, serve(fields))
        except Refusal as refusal:
            send_json(connection, refusal.status, refusal.body)
        except (AssertionError, KeyError) as broken:
            self._bugs.append(broken)
            send_json(connection, 400, {})

    def _approve(self, fields):
        assert fields["code_challenge_method"] == "S256"
        self.pages.append(fields)
        self._codes[code := secrets.token_hex(8)] = fields
        return {"error": "access_denied"} if self.refuses else {"code": code}

    def _redeem(self, fields, refusal):
        """The visit that this code came from. A code works once, and only with its verifier."""
        page = self._codes.pop(fields["code"], None)
        if not page or page["code_challenge"] != encoded(hashlib.sha256(fields["code_verifier"].encode()).digest()):
            raise refusal
        return page


class FakeOpenRouter(SigningIn):
    def __init__(self, responder, monkeypatch):
        super().__init__("openrouter", responder, monkeypatch)
        self.routes = {("GET", "/auth"): self._page, ("POST", "/v1/auth/keys"): self._key}

    def _page(self, fields):
        answer = self._approve(fields)
        if "callback_url" not in fields:
            assert fields["key_label"]
            return {"shown": answer.get("code", "")}
        assert urlsplit(fields["callback_url"]).hostname == "localhost"
        return {"shown": f"{fields['callback_url']}?{urlencode(answer)}"}

    def _key(self, fields):
        assert fields["code_challenge_method"] == "S256"
        self._redeem(fields, Refusal(403, {"error": {"message": "Invalid code"}}))
        return {"key": self.key}


class FakeChatGPT(SigningIn):
    def __init__(self, responder, monkeypatch):
        super().__init__("chatgpt", responder, monkeypatch)
        monkeypatch.setenv("CHATGPT_AUTH_URL", self.url.removesuffix("/v1"))
        self.lifetime, self.grants_plan, self.claims, self.is_down = 3600, True, {}, False
        self.refresh_token, self.renewals, self.registrations = None, 0, 0
        self.routes = {
            ("GET", "/api/accounts/authorize"): self._page,
            ("POST", "/api/accounts/oauth/token"): self._tokens,
            ("POST", "/api/accounts/oauth/revoke"): self._revoke,
        }

    def _page(self, fields):
        back = urlsplit(fields["redirect_uri"])
        assert (back.scheme, back.hostname, back.path) == ("http", "127.0.0.1", "/auth/callback")
        assert (fields["response_type"], fields["resource"]) == ("code", RESOURCE)
        assert fields["ext_agent_host_id"].startswith("urn:uuid:") and {PLAN, "offline_access"} < {
            *fields["scope"].split()
        }
        is_new = fields["client_id"] == "dynamic_agent_client"
        assert fields.get("agent_name_hint") == ("council-daemon" if is_new else None)
        self.registrations += is_new
        answer = self._approve(fields) | {"state": fields["state"]} | ({"client_id": "oaiapp_1"} if is_new else {})
        return {"shown": f"{fields['redirect_uri']}?{urlencode(answer)}"}

    def _tokens(self, fields):
        assert (fields["client_id"], fields["resource"]) == ("oaiapp_1", RESOURCE)
        if self.is_down:
            raise Refusal(503, {"error": "temporarily_unavailable"})
        more = {}
        if fields["grant_type"] == "refresh_token":
            if fields["refresh_token"] != self.refresh_token:
                self.refresh_token = None  # One that is used twice ends the sign-in.
                raise Refusal(400, {"error": "refresh_token_reused"})
            self.renewals += 1
        else:
            page = self._redeem(fields, Refusal(400, {"error": "invalid_grant"}))
            assert fields["redirect_uri"] == page["redirect_uri"]
            claims = {"iss": "https://auth.openai.com", "aud": ["oaiapp_1"], "nonce": page["nonce"]} | self.claims
            scope = page["scope"] if self.grants_plan else "openid offline_access"
            more = {"id_token": f"e30.{encoded(json.dumps(claims).encode())}.c2ln", "scope": scope}
        self.key, self.refresh_token = (f"secret-{secrets.token_hex(8)}" for _ in range(2))
        return {"access_token": self.key, "refresh_token": self.refresh_token, "expires_in": self.lifetime} | more

    def _revoke(self, fields):
        if self.is_down:
            raise Refusal(503, {})
        assert (fields["token"], fields["token_type_hint"]) == (self.refresh_token, "refresh_token")
        self.refresh_token = None
        return {}


def approve(url):
    """What a browser ends on after the sign-in page: an address, or a code to copy."""
    return httpx2.get(url, trust_env=False).json()["shown"]


class User:
    """With a browser, it first goes to each of `detours(address)`, and keeps the statuses that it got."""

    def __init__(self, has_browser=False, detours=lambda address: [], typo=lambda text: text):
        self.has_browser, self._detours, self._typo, self.statuses = has_browser, detours, typo, []

    def visit(self, url):
        self._shown = approve(url)
        if self.has_browser:
            threading.Thread(target=self._come_back).start()

    def _come_back(self):
        self.statuses += [httpx2.get(each, trust_env=False).status_code for each in self._detours(self._shown)]
        httpx2.get(self._shown, trust_env=False)

    def paste(self, what):
        return self._typo(self._shown)
