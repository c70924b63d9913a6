"""Sign in with ChatGPT, so that calls draw on a plan: developers.openai.com/siwc/token-sharing-open-source.

The first sign-in registers this program with the user's account. It gives a token that lasts an hour, and another that
buys the next pair and works only once. So the file is changed under a lock, which `doctor` and the daemon share.
"""

import json
import secrets
import time
import uuid
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from filelock import FileLock

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.models.call import ProviderDown, Transient
from council_daemon.models.sign_in.oauth import APP_NAME, Proof, User, WayBack, code_in, post
from council_daemon.settings.key import read_sign_in, store_secret, where_key_goes
from council_daemon.settings.places import key_file, state_dir
from council_daemon.settings.vendors import CHATGPT, VENDORS

_ISSUER = replace(VENDORS[CHATGPT], url="https://auth.openai.com", url_variable="CHATGPT_AUTH_URL")
_RESOURCE = VENDORS[CHATGPT].url
_PLAN_SCOPE = "chatgpt.tokens.use.direct"
_SCOPES = f"openid profile email offline_access resource.invoke {_PLAN_SCOPE}"
_FIRST_TIME = "dynamic_agent_client"
_MARGIN_SECONDS = 120


def sign_in(user: User) -> None:
    with _changing() as kept:
        kept.setdefault("host_id", uuid.uuid4().urn)
    proof, nonce = Proof(), secrets.token_urlsafe(24)
    with WayBack(proof) as way_back:
        back = {"redirect_uri": f"http://127.0.0.1:{way_back.server_port}/auth/callback", "resource": _RESOURCE}
        user.visit(_page(kept, {**back, **proof.challenge, "state": proof.state, "nonce": nonce}))
        answer = way_back.wait() if user.has_browser else _pasted(user, proof)
    code, client = code_in(answer, _ISSUER), kept.get("client_id") or answer.get("client_id")
    if client in (None, _FIRST_TIME) or answer.get("client_id", client) != client:
        raise Fault("ChatGPT did not register this program.", f"Run `council-daemon logout {CHATGPT}`, and try again.")
    with _changing() as kept:
        kept["client_id"] = client  # Even if the rest fails, so that another try registers nothing more.

    form = {"grant_type": "authorization_code", "code": code, "code_verifier": proof.verifier, "client_id": client}
    status, tokens = post(_ISSUER, "api/accounts/oauth/token", data=form | back)
    if not _are_whole(tokens):
        raise Fault(f"ChatGPT did not accept the sign-in (HTTP {status}).", "It needs a Plus or Pro plan. Try again.")
    if not _is_for(tokens.get("id_token", ""), client, nonce):
        raise Fault("ChatGPT's answer was for another sign-in, and was not kept.", "Try again.")
    with _changing() as kept:
        kept["declined"] = _PLAN_SCOPE not in tokens.get("scope", "").split()
        if kept["declined"]:
            raise Fault("You signed in, but did not let this program use your plan.", "Try again, and allow that.")
        kept |= _to_keep(tokens)


def fresh_token() -> str:
    """A token that is good for some minutes more. Run it in a thread, which no cancellation stops halfway."""
    if _is_fresh(kept := read_sign_in()):
        return str(kept["access_token"])
    with _changing() as kept:
        if not _is_fresh(kept):  # Unless another call has renewed it meanwhile.
            _renew(kept)
        return str(kept["access_token"])


def sign_out() -> bool:
    """Forget the sign-in and its account. Return False if ChatGPT could not be told to revoke it."""
    with _changing() as kept:
        token, client = kept.get("refresh_token"), kept.get("client_id")
        for name in kept.keys() - {"host_id"}:
            del kept[name]
    with suppress(Fault):
        form = {"token": token, "token_type_hint": "refresh_token", "client_id": client}
        return not token or post(_ISSUER, "api/accounts/oauth/revoke", data=form)[0] == 200
    return False


def _page(kept: dict[str, Any], fields: dict[str, str]) -> str:
    fields = fields | {"response_type": "code", "scope": _SCOPES, "ext_agent_host_id": kept["host_id"]}
    if "client_id" in kept:
        fields["client_id"] = kept["client_id"]
    else:
        fields |= {"client_id": _FIRST_TIME, "agent_name_hint": APP_NAME}
    if kept.get("declined"):
        fields["prompt"] = "consent"
    return f"{_ISSUER.address}/api/accounts/authorize?{urlencode(fields)}"


def _pasted(user: User, proof: Proof) -> dict[str, str]:
    answer = proof.answer_in(user.paste("the address of the page that then fails to load"))
    if answer is None:
        raise Fault("That address is not from this sign-in.", "Try again. It starts with http://127.0.0.1.")
    return answer


def _renew(kept: dict[str, Any]) -> None:
    expired = ProviderDown(_("The ChatGPT sign-in has expired, or was withdrawn."), where_key_goes(CHATGPT))
    if "refresh_token" not in kept:
        raise expired
    form = {"grant_type": "refresh_token", "refresh_token": kept["refresh_token"], "client_id": kept["client_id"]}
    status, tokens = post(_ISSUER, "api/accounts/oauth/token", data=form | {"resource": _RESOURCE})
    if status in (400, 401) and "error" in tokens:  # A proxy's page of the same status says nothing of the sign-in.
        del kept["refresh_token"]
        raise expired
    if not _are_whole(tokens):
        cause = _("The ChatGPT sign-in could not be renewed just now (HTTP %(status)s).", status=status)
        raise Transient(cause, _("The daemon keeps trying by itself."), outage=True)
    kept |= _to_keep(tokens)


def _is_fresh(kept: dict[str, Any]) -> bool:
    return bool(kept.get("expires_at", 0) > time.time() + _MARGIN_SECONDS)


def _are_whole(tokens: dict[str, Any]) -> bool:
    return all(isinstance(tokens.get(name), str) for name in ("access_token", "refresh_token"))


def _to_keep(tokens: dict[str, Any]) -> dict[str, Any]:
    expires_at = time.time() + tokens.get("expires_in", 3600)
    return {"access_token": tokens["access_token"], "refresh_token": tokens["refresh_token"], "expires_at": expires_at}


def _is_for(id_token: str, client: str, nonce: str) -> bool:
    """It came straight from the issuer over TLS, which OpenID Connect takes in place of checking its signature."""
    with suppress(ValueError, LookupError, TypeError):
        claims = json.loads(urlsafe_b64decode(id_token.split(".")[1] + "=="))
        audience = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        return bool(claims["iss"] == _ISSUER.url and client in audience and claims["nonce"] == nonce)
    return False


@contextmanager
def _changing() -> Iterator[dict[str, Any]]:
    """What is kept, under the lock. It is saved however the block ends."""
    files.make_folder(state_dir(), mode=0o700)
    with FileLock(state_dir() / "sign-in.lock"):
        kept = read_sign_in()
        try:
            yield kept
        finally:
            store_secret(key_file(CHATGPT), json.dumps(kept))
