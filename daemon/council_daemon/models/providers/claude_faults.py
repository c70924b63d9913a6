"""What each way of failing means: whose fault it is, and what the user can do."""

import re
from typing import TYPE_CHECKING

from council_daemon.models.call import ANOTHER_MODEL, CallFailed, ProviderDown, TooLong, Transient, Unanswered
from council_daemon.models.providers import proxy
from council_daemon.models.providers.hosted import LESS_TO_READ
from council_daemon.settings.places import key_file

if TYPE_CHECKING:
    from anthropic import APIError, APIStatusError

_WAIT = "The daemon keeps trying by itself. If this lasts, see status.claude.com."
_CURRENT_MODEL = "Name a current model in the settings or the persona."
_STATUS_OF_STREAM_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class FetchDisabled(CallFailed):
    """The organisation allows no web fetch. Search may work all the same."""


def _new_key() -> str:
    return f"Put a key from the Claude Console in `{key_file()}`, or restart with one in `ANTHROPIC_API_KEY`."


def no_key() -> ProviderDown:
    return ProviderDown("There is no Claude API key.", _new_key())


def bad_key() -> ProviderDown:
    return ProviderDown("Claude does not accept the API key.", f"It may be mistyped, revoked or expired. {_new_key()}")


def retired(model: str) -> CallFailed:
    return CallFailed(f"{model} is retired.", _CURRENT_MODEL, final=True)


def unchecked(model: str) -> Transient:
    return Transient(f"Claude did not say whether this account may use {model}.", "The first call to it will show.")


def of_model(error: "APIError", model: str) -> CallFailed | None:
    """The failure, if the error says that this model cannot be used. A bare 404 does not: gateways give those too."""
    import anthropic

    said = str(error.api_message).lower() if isinstance(error, anthropic.APIStatusError) else ""
    if isinstance(error, anthropic.NotFoundError) and said.startswith(f"model: {model}"):
        return _unknown(model)
    if isinstance(error, anthropic.BadRequestError | anthropic.PermissionDeniedError) and "retention" in said:
        return CallFailed(
            f"Claude offers {model} only to organisations that let it keep their data for 30 days, and yours does not.",
            f"In the settings, replace {model} by an earlier model, such as claude-opus-5-5: `debate_model` and "
            "`synthesizer_model` are the usual places. Or have an administrator turn on 30-day data retention.",
            final=True,
        )
    return None


def _unknown(model: str) -> CallFailed:
    cause = f"Claude has no model {model} for this key: it is misspelt or retired."
    return CallFailed(cause, _CURRENT_MODEL, final=True)


def broke_off() -> Transient:
    return Transient("Claude's reply broke off before its end.", _WAIT)


def stalled() -> Transient:
    return Transient("Claude's reply stalled.", _WAIT)


def of_stop(reason: str | None, explanation: str | None) -> CallFailed | None:
    """The failure that this stop reason stands for, or None if the reply can be used."""
    match reason:
        case "end_turn" | "stop_sequence" | "pause_turn":
            return None
        case "refusal":
            cause = f"Claude declined to answer. {explanation or ''}".strip()
            return CallFailed(cause, "Reword the question, or choose another model.")
        case "max_tokens":
            return CallFailed("Claude's reply was cut off at its length limit.", ANOTHER_MODEL)
        case "model_context_window_exceeded":
            return TooLong("The prompt and the reply do not fit the model's context.", LESS_TO_READ)
        case "schema_enforcement_failed":
            return CallFailed("Claude could not keep to the form of the reply.", ANOTHER_MODEL)
    return CallFailed(f"Claude stopped for an unexpected reason ({reason}).", ANOTHER_MODEL)


def of_error(error: "APIError", *, model: str, key: str, began: bool) -> Unanswered:
    import anthropic
    import httpx2

    if isinstance(error, anthropic.APIStatusError):
        return of_model(error, model) or _of_status(error, model, key)
    if isinstance(error.__cause__, httpx2.ReadTimeout):
        return stalled()
    if began:
        return broke_off()
    if proxy.proxy_for(str(error.request.url)):
        remedy = "Check the network, and the proxy in `HTTPS_PROXY` or `ALL_PROXY`. The daemon keeps trying by itself."
        return Transient("Claude cannot be reached through the proxy.", remedy, outage=True)
    return Transient("Claude cannot be reached.", "Check the network. The daemon keeps trying by itself.", outage=True)


def over_token_limit(error: "APIError", tokens: int) -> TooLong | None:
    """A rate limit that no wait will lift, because a prompt of about `tokens` is more than a whole minute's worth."""
    import anthropic

    if not isinstance(error, anthropic.RateLimitError) or (error.error_code or "").endswith("spend_limit_reached"):
        return None
    limit, left = (
        error.response.headers.get(f"anthropic-ratelimit-input-tokens-{x}", "") for x in ("limit", "remaining")
    )
    named = re.search(r"(\d[\d,]*) input tokens per minute", str(error.api_message))
    limit = named[1].replace(",", "") if named else limit
    # Our count is an estimate. A refusal while the minute's allowance is untouched is proof.
    if not limit.isdecimal() or (tokens <= int(limit) and not (named and left == limit)):
        return None
    size = f"about {round(tokens, -3):,} tokens" if tokens > int(limit) else "more than that"
    return TooLong(
        f"This Claude account may send {int(limit):,} tokens a minute, and this one prompt is {size}.",
        "Link fewer or shorter notes and files, or raise the account's limit in the Claude Console, under Limits.",
    )


def _of_status(error: "APIStatusError", model: str, key: str) -> Unanswered:
    status, code = error.status_code, error.error_code or ""
    if status == 200:
        status = _STATUS_OF_STREAM_ERROR.get(error.type or "", 500)
    # A proxy may quote the request's headers back.
    said = " ".join(str(error.api_message or f"HTTP {status}").replace(key, "[key]").split())[:300].rstrip(".")

    if status == 401:
        return ProviderDown("The Claude API key has expired.", _new_key()) if "expired" in said else bad_key()
    if "anthropic-workspace-id" in said.lower() or (status == 404 and "workspace" in said.lower()):
        sent = "anthropic-workspace-id" in error.request.headers
        return ProviderDown(
            "Claude knows no such workspace for this key." if sent else "This Claude key belongs to no one workspace.",
            "Set `workspace_id` in the settings to an ID (wrkspc_…) from the Claude Console, under Settings, "
            "Workspaces. Or leave it unset, and use a key that is scoped to one workspace.",
        )
    if code.endswith("spend_limit_reached") or said.startswith("You have reached your specified"):
        return ProviderDown(
            "The Claude account has reached its spend limit.",
            "Raise it in the Claude Console, or wait until it resets.",
        )
    if status == 402 or "credit balance is too low" in said:
        return ProviderDown("The Claude account is out of credit.", "Add credit in the Claude Console, under Billing.")
    if code == "organization_url_fetch_disabled":
        return FetchDisabled("Web fetch is switched off for this Claude account.", "Switch it on.", final=True)
    if status in (400, 403) and re.search(r"web.search.*(disabled|not enabled)", said, re.IGNORECASE):
        return CallFailed(
            "Web search is switched off for this Claude account.",
            "Have an administrator switch it on in the Claude Console, or put `web: false` in the request.",
            final=True,
        )
    if status == 403 or code == "organization_on_hold":
        return ProviderDown(
            f"Claude refuses requests from this account or network ({code or 'permission denied'}).",
            "Check the key's workspace and permissions in the Claude Console.",
        )
    if status == 404:
        return _unknown(model)
    if status == 413 or "prompt is too long" in said:
        return TooLong("The prompt is too long for the model.", LESS_TO_READ)
    if status in (429, 529):
        cause = "The Claude account is at its rate limit." if status == 429 else "Claude is overloaded."
        return Transient(cause, _WAIT, retry_after=_retry_after(error), outage=True, overloaded=status == 529)
    if status >= 500 or status in (408, 409):
        return Transient(f"Claude had a server error (HTTP {status}).", _WAIT, retry_after=_retry_after(error))
    return CallFailed(
        f"Claude refused the request: {said}.",
        "Check the linked files and the models, with `council-daemon doctor`.",
        final=True,
    )


def _retry_after(error: "APIStatusError") -> float | None:
    seconds = error.response.headers.get("retry-after", "")
    return float(seconds) if re.fullmatch(r"\d+(\.\d+)?", seconds) else None
