"""What each way of failing means at a vendor other than Claude: whose fault it is, and what the user can do."""

import re
from typing import TYPE_CHECKING

from council_daemon.models.call import ANOTHER_MODEL, CallFailed, ProviderDown, TooLong, Transient, Unanswered
from council_daemon.models.providers.hosted import LESS_TO_READ
from council_daemon.settings.key import where_key_goes
from council_daemon.settings.vendors import Vendor

if TYPE_CHECKING:
    from pydantic_ai.exceptions import ModelAPIError

_WAIT = "The daemon keeps trying by itself."
_NO_CREDIT = re.compile(r"credits are depleted|used all available credits|spending limit|insufficient balance", re.I)
"""Google and xAI give an empty balance the status of a rate limit or of a bad key. Only their words tell."""
_BAD_KEY = re.compile(r"incorrect api key|api key not valid", re.I)
_TOO_LONG = re.compile(r"request too large|exceed_context_size|context (length|size)", re.I)


class Faults:
    def __init__(self, vendor: Vendor) -> None:
        self._vendor = vendor
        self._who = f"The server {vendor.name}" if vendor.is_server else vendor.title

    def no_key(self) -> ProviderDown:
        return ProviderDown(f"There is no {self._vendor.title} API key.", where_key_goes(self._vendor.name))

    def bad_key(self, *, sent: bool = True) -> ProviderDown:
        cause = f"{self._who} does not accept the API key." if sent else f"{self._who} wants an API key."
        return ProviderDown(cause, where_key_goes(self._vendor.name))

    def broke_off(self) -> Transient:
        return Transient(f"{self._who}'s reply broke off before its end.", _WAIT)

    def stalled(self) -> Transient:
        return Transient(f"{self._who}'s reply stalled.", f"{_WAIT} If the model is just slow, raise `stall_seconds`.")

    def unreachable(self) -> Transient:
        check = "Start it, or correct its `url` in `servers`." if self._vendor.is_server else "Check the network."
        return Transient(f"{self._who} cannot be reached.", f"{check} {_WAIT}", outage=True)

    def unknown_model(self, model: str, near: str = "") -> CallFailed:
        guess = f"Did you mean {near}? " if near else ""
        cause = f"{self._who} has no model {model} for this key: it is misspelt or retired."
        return CallFailed(cause, f"{guess}Name a current model in the settings or the persona.", final=True)

    def unable(self, model: str) -> CallFailed:
        cause = f"{model} cannot take this call: it lacks JSON schemas, web search, or a kind of file that is linked."
        return CallFailed(cause, "Choose a newer model in the settings.", final=True)

    def of_finish(self, reason: str | None, text: str) -> CallFailed | None:
        """Why a reply that ended for this reason is of no use, if it is not."""
        match reason:
            case "stop":
                return None if text.strip() else CallFailed(f"{self._who}'s reply was empty.", ANOTHER_MODEL)
            case "length":
                return CallFailed(f"{self._who}'s reply was cut off at its length limit.", ANOTHER_MODEL)
            case "content_filter":
                return CallFailed(f"{self._who} declined to answer.", "Reword the question, or choose another model.")
        return CallFailed(f"{self._who} stopped for an unexpected reason ({reason}).", ANOTHER_MODEL)

    def of_error(self, error: "ModelAPIError", *, model: str, key: str, began: bool) -> Unanswered:
        from pydantic_ai import exceptions as kinds

        status, body = _status(error), str(error.body or error.message)
        match error:
            case _ if isinstance(error, kinds.ModelQuotaExceededError) or _NO_CREDIT.search(body):
                cause = f"The {self._vendor.title} account is out of credit, or has used its quota."
                return ProviderDown(cause, f"Add credit or raise the limit at {self._vendor.title}.")
            case _ if (
                isinstance(error, kinds.ModelContextWindowExceededError) or status == 413 or _TOO_LONG.search(body)
            ):
                return TooLong(f"The prompt is more than {self._vendor.title} takes at once.", LESS_TO_READ)
            case _ if isinstance(error, kinds.ModelAuthenticationError) or _BAD_KEY.search(body):
                if status == 403 and key:
                    cause = f"{self._who} refuses requests from this account or network."
                    return ProviderDown(cause, "Check the key's permissions.")
                return self.bad_key(sent=bool(key))
            case kinds.ModelNotFoundError() if re.search("data policy|requested parameters", body):
                cause = f"OpenRouter has no host for {model} that keeps to a schema and does not store prompts."
                return CallFailed(cause, "Choose another model in the settings.", final=True)
            case kinds.ModelNotFoundError():
                return self.unknown_model(model)
            case kinds.ModelRateLimitError():
                cause = f"The {self._vendor.title} account is at its rate limit."
                return Transient(cause, _WAIT, retry_after=error.retry_after, outage=True)
            case kinds.ModelUnavailableError():
                cause = f"{self._who} is overloaded."
                return Transient(cause, _WAIT, retry_after=error.retry_after, outage=True, overloaded=True)
            case kinds.ModelTimeoutError() if error.phase not in ("connect", "pool"):
                return self.stalled()
            case kinds.ModelConnectionError():
                return self.broke_off() if began else self.unreachable()
            case _ if 300 <= status < 400 or status == 405:
                where = "its `url` in `servers`" if self._vendor.is_server else f"`{self._vendor.url_variable}`"
                return ProviderDown(f"{self._who} does not serve this API there (HTTP {status}).", f"Correct {where}.")
            case _ if isinstance(error, kinds.ModelRequestRejectedError) or (400 <= status < 500 and status != 409):
                remedy = "Check the linked files and the models, with `council-daemon doctor`."
                return CallFailed(f"{self._who} refused the request{self._said(error, key)}.", remedy, final=True)
            case _ if status >= 400:
                return Transient(
                    f"{self._who} had a server error (HTTP {status}).", _WAIT, retry_after=error.retry_after
                )
        return self.broke_off()

    def _said(self, error: "ModelAPIError", key: str) -> str:
        """A server's words are never passed on, since some quote the prompt. A proxy may quote the key."""
        body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
        message = body.get("message") if isinstance(body, dict) else body
        if self._vendor.is_server or not isinstance(message, str):
            return f" (HTTP {_status(error)})"
        return ": " + " ".join(message.replace(key, "[key]").split())[:300].rstrip(".")


def _status(error: "ModelAPIError") -> int:
    """The library drops a status below 400, which its clients' own errors still hold."""
    response = getattr(error.__cause__, "response", None)
    return getattr(error, "status_code", None) or getattr(response, "status_code", 200)
