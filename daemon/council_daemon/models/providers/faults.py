"""What each way of failing means at a vendor or a server: whose fault it is, and what the user can do."""

import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial

from council_daemon.language import _, later
from council_daemon.models.call import ANOTHER_MODEL, CallFailed, ProviderDown, TooLong, Transient, Unanswered
from council_daemon.models.providers import proxy
from council_daemon.settings.key import where_key_goes
from council_daemon.settings.vendors import LOCAL, Vendor

_WAIT = later("The daemon keeps trying by itself.")
_NO_CREDIT = re.compile(
    r"credit balance is too low|credits are depleted|used all available credits|insufficient balance", re.I
)
_SPEND_LIMIT = re.compile(r"spend_limit_reached|reached your specified|spending (limit|cap)", re.I)
"""Some vendors give these two the status of a rate limit, a bad key or a bad request. Only their words tell."""
_BAD_KEY = re.compile(r"incorrect api key|api key not valid", re.I)
_TOO_LONG = re.compile(r"prompt is too long|request too large|exceed_context_size|context[ _](length|size)", re.I)


class KeyRefused(ProviderDown):
    """The vendor does not know this key."""


class Faults:
    def __init__(self, vendor: Vendor) -> None:
        self._vendor = vendor

    @property
    def who(self) -> str:
        if self._vendor.name == LOCAL:
            return _("The local server")
        return _("The server %(name)s", name=self._vendor.name) if self._vendor.is_server else self._vendor.title

    @property
    def context_setting(self) -> str:
        return "`local_context`" if self._vendor.name == LOCAL else _("its `context` in `servers`")

    @property
    def _address(self) -> str:
        if self._vendor.name == LOCAL:
            return "`local_url`"
        return _("its `url` in `servers`") if self._vendor.is_server else f"`{self._vendor.url_variable}`"

    def bad_key(self, cause: str = later("%(who)s does not accept the API key.")) -> KeyRefused:
        return KeyRefused(_(cause, who=self.who), where_key_goes(self._vendor.name))

    def broke_off(self) -> Transient:
        return Transient(_("%(who)s's reply broke off before its end.", who=self.who), _WAIT)

    def stalled(self) -> Transient:
        return Transient(
            _("%(who)s's reply stalled.", who=self.who),
            _(_WAIT) + " " + _("If the model is just slow, raise `stall_seconds`."),
        )

    def unreachable(self) -> Transient:
        if proxy.proxy_for(self._vendor):
            remedy = _("Check the network, and the proxy in `HTTPS_PROXY` or `ALL_PROXY`.") + " " + _(_WAIT)
            return Transient(_("%(who)s cannot be reached through the proxy.", who=self.who), remedy, outage=True)
        check = _("Check the network.")
        if self._vendor.is_server:
            check = _("Start it, or correct %(address)s.", address=self._address)
        if sys.platform == "darwin" and self._vendor.is_server and not proxy.is_on_this_machine(self._vendor):
            allow = _("On your own network, allow Python under System Settings > Privacy & Security > Local Network.")
            check += f" {allow}"
        return Transient(_("%(who)s cannot be reached.", who=self.who), f"{check} {_(_WAIT)}", outage=True)

    def wrong_address(self, status: int) -> ProviderDown:
        return ProviderDown(
            _("%(who)s does not serve this API there (HTTP %(status)s).", who=self.who, status=status),
            _("Correct %(address)s.", address=self._address),
        )

    def unknown_model(self, model: str, offered: Iterable[str] = ()) -> Unanswered:
        near = get_close_matches(model, offered, n=1, cutoff=0)
        guess = (_("Did you mean %(near)s?", near=near[0]) + " ") if near else ""
        if self._vendor.name == LOCAL:
            return self.unusable(
                _("%(who)s has no model %(model)s.", who=self.who, model=model),
                guess + _("Add it there, or correct `local_model`."),
            )
        cause = _("%(who)s has no model %(model)s for this key: it is misspelt or retired.", who=self.who, model=model)
        return self.unusable(cause, guess + _("Name a current model in the settings or the persona."))

    def unusable(self, cause: str, remedy: str) -> Unanswered:
        """One model cannot be used. A local session has no other, so it waits."""
        return ProviderDown(cause, remedy) if self._vendor.name == LOCAL else CallFailed(cause, remedy, final=True)

    def too_long(self) -> TooLong:
        remedy = _("Link fewer or shorter notes and files, or choose a model with a larger context.")
        if self._vendor.is_server:
            remedy = _(
                "Give the server a longer context and set %(context_setting)s to it, or link fewer notes.",
                context_setting=self.context_setting,
            )
        return TooLong(_("The prompt is too long for the model's context."), remedy)

    def of_finish(self, reason: str | None, text: str, explanation: str = "") -> CallFailed | None:
        """Why a reply that ended for this reason is of no use, if it is not."""
        match reason:
            case "stop" | "end_turn" | "stop_sequence" | "pause_turn" | None:
                if text.strip():
                    return None
                cause = _("%(who)s's reply was empty.", who=self.who)
            case "length" | "max_tokens":
                cause = _("%(who)s's reply was cut off at its length limit.", who=self.who)
            case "content_filter" | "refusal":
                cause = _("%(who)s declined to answer. %(explanation)s", who=self.who, explanation=explanation).strip()
                return CallFailed(cause, _("Reword the question, or choose another model."))
            case "model_context_window_exceeded":
                return self.too_long()
            case "schema_enforcement_failed":
                cause = _("%(who)s could not keep to the form of the reply.", who=self.who)
            case _:
                cause = _("%(who)s stopped for an unexpected reason (%(reason)s).", who=self.who, reason=reason)
        return CallFailed(cause, ANOTHER_MODEL)

    def of_status(
        self, status: int, said: str, *, code: str = "", model: str = "", key: str, retry_after: float | None = None
    ) -> Unanswered:
        """The failure that an error stands for, given its HTTP status, its message and the vendor's own code."""
        title, site, words = self._vendor.title, self._vendor.site, f"{code} {said}"
        if _SPEND_LIMIT.search(words):
            return ProviderDown(
                _("The %(title)s account has reached its spend limit.", title=title),
                _("Raise it at %(site)s, or wait.", site=site),
            )
        if status == 402 or _NO_CREDIT.search(words):
            return ProviderDown(
                _("The %(title)s account is out of credit.", title=title),
                _("Add credit or raise its quota at %(site)s.", site=site),
            )
        if status == 413 or _TOO_LONG.search(words):
            return self.too_long()
        if status == 401 or (status == 403 and not key) or _BAD_KEY.search(words):
            if "expired" in said:
                return self.bad_key(later("%(who)s says that the API key has expired."))
            return self.bad_key() if key else self.bad_key(later("%(who)s wants an API key."))
        if status == 403 or code == "organization_on_hold":
            why = f" ({code})" if code and not self._vendor.is_server else ""
            cause = _("%(who)s refuses requests from this account or network%(why)s.", who=self.who, why=why)
            return ProviderDown(cause, _("Check the key's permissions at %(site)s.", site=site))
        if status < 400 or status == 405 or (status == 404 and self._vendor.is_server and "model" not in words.lower()):
            return self.wrong_address(status)
        if status == 404:
            return self.unknown_model(model)
        try_again = partial(Transient, remedy=_WAIT, retry_after=retry_after)
        if status == 429:
            return try_again(_("The %(title)s account is at its rate limit.", title=title), outage=True)
        if status in (503, 529):
            return try_again(_("%(who)s is overloaded.", who=self.who), outage=True, overloaded=True)
        if status >= 500 or status in (408, 409):
            return try_again(_("%(who)s had a server error (HTTP %(status)s).", who=self.who, status=status))
        # A server's words are never passed on, since some quote the prompt. A proxy may quote the key.
        shown = "" if self._vendor.is_server else " ".join(said.replace(key, "[key]").split())[:300].rstrip(".")
        return CallFailed(
            _("%(who)s refused the request: %(value)s.", who=self.who, value=shown or f"HTTP {status}"),
            _("Check the linked files and the models, with `council-daemon doctor`."),
            final=True,
        )
