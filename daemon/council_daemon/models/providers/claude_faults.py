"""The ways of failing that only Claude has. `faults` has those of every vendor."""

import re
from typing import TYPE_CHECKING

from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.models.call import CallFailed, ProviderDown, TooLong, Unanswered
from council_daemon.models.providers.faults import Faults

if TYPE_CHECKING:
    from anthropic import APIStatusError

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


def of_model(error: "APIStatusError", faults: Faults, model: str) -> Unanswered | None:
    """The failure, if the error says that this model cannot be used. A bare 404 does not: gateways give those too."""
    said = str(error.api_message).lower()
    if error.status_code == 404 and said.startswith(f"model: {model}"):
        return faults.unknown_model(model)
    if error.status_code in (400, 403) and "retention" in said:
        return faults.unusable(
            _(
                "Claude offers %(model)s only to organisations that let it keep their data for 30 days, and "
                "yours does not.",
                model=model,
            ),
            _(
                "In the settings, replace %(model)s by an earlier model, such as claude-opus-5-5: "
                "`debate_model` and `synthesizer_model` are the usual places. "
                "Or have an administrator turn on 30-day data retention.",
                model=model,
            ),
        )
    return None


def of_error(error: "APIStatusError", faults: Faults, *, model: str, key: str, tokens: int = 0) -> Unanswered:
    """`tokens` is about how long the prompt was."""
    status, code, said = error.status_code, error.error_code or "", str(error.api_message or "")
    if status == 200:
        status = _STATUS_OF_STREAM_ERROR.get(error.type or "", 500)
    if failure := of_model(error, faults, model):
        return failure
    if status == 429 and not code.endswith("spend_limit_reached") and (failure := _over_token_limit(error, tokens)):
        return failure
    if status != 401 and ("anthropic-workspace-id" in said.lower() or (status == 404 and "workspace" in said.lower())):
        sent = "anthropic-workspace-id" in error.request.headers
        return ProviderDown(
            _("Claude knows no such workspace for this key.")
            if sent
            else _("This Claude key belongs to no one workspace."),
            _(
                "Set `workspace_id` in the settings to an ID (wrkspc_…) from the Claude Console, under "
                "Settings, Workspaces. Or leave it unset, and use a key that is scoped to one workspace."
            ),
        )
    if code == "organization_url_fetch_disabled":
        return FetchDisabled(_("Web fetch is switched off for this Claude account."), _("Switch it on."), final=True)
    if status in (400, 403) and re.search(r"web.search.*(disabled|not enabled)", said, re.IGNORECASE):
        return CallFailed(
            _("Web search is switched off for this Claude account."),
            _("Have an administrator switch it on in the Claude Console, or put `web: false` in the request."),
            final=True,
        )
    seconds = error.response.headers.get("retry-after", "")
    retry_after = float(seconds) if re.fullmatch(r"\d+(\.\d+)?", seconds) else None
    return faults.of_status(status, said, code=code, model=model, key=key, retry_after=retry_after)


def _over_token_limit(error: "APIStatusError", tokens: int) -> TooLong | None:
    """A rate limit that no wait will lift, because the prompt is more than a whole minute's worth."""
    limit, left = (
        error.response.headers.get(f"anthropic-ratelimit-input-tokens-{x}", "") for x in ("limit", "remaining")
    )
    named = re.search(r"(\d[\d,]*) input tokens per minute", str(error.api_message))
    limit = named[1].replace(",", "") if named else limit
    # Our count is an estimate. A refusal while the minute's allowance is untouched is proof.
    if not limit.isdecimal() or (tokens <= int(limit) and not (named and left == limit)):
        return None
    size = (
        _("about %(tokens)s tokens", tokens=number(round(tokens, -3))) if tokens > int(limit) else _("more than that")
    )
    return TooLong(
        _(
            "This Claude account may send %(limit)s tokens a minute, and this one prompt is %(size)s.",
            limit=number(int(limit)),
            size=size,
        ),
        _("Link fewer or shorter notes and files, or raise the account's limit in the Claude Console, under Limits."),
    )
