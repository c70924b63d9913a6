"""Signing in to OpenRouter, which hands over an ordinary key that spends the user's credit there."""

from urllib.parse import urlencode, urljoin

from council_daemon.faults import Fault
from council_daemon.models.sign_in.oauth import APP_NAME, Proof, User, WayBack, code_in, post
from council_daemon.settings.key import store_key
from council_daemon.settings.vendors import VENDORS

_VENDOR = VENDORS["openrouter"]


def sign_in(user: User) -> None:
    proof, page = Proof(), urljoin(_VENDOR.address, "/auth")
    fields = {**proof.challenge, "key_label": APP_NAME}
    if user.has_browser:
        with WayBack(proof) as way_back:
            # The flow has no field for a state, so it goes in the path.
            fields["callback_url"] = f"http://localhost:{way_back.server_port}/{proof.state}"
            user.visit(f"{page}?{urlencode(fields)}")
            answer = way_back.wait()
    else:
        user.visit(f"{page}?{urlencode(fields)}")
        answer = {"code": user.paste("the code that OpenRouter shows")}
    form = {"code": code_in(answer, _VENDOR), "code_verifier": proof.verifier, "code_challenge_method": "S256"}
    status, reply = post(_VENDOR, "auth/keys", json=form)
    if not isinstance(reply.get("key"), str):
        raise Fault(
            f"OpenRouter did not accept the code (HTTP {status}).", "A code works once, for ten minutes. Sign in again."
        )
    store_key(reply["key"], _VENDOR.name)
