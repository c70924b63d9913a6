"""Reading the setting `servers`, and checking that the other settings name only vendors and servers that exist."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlsplit

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.settings import values
from council_daemon.settings.vendors import NAME, RESERVED, Vendor

_DEFAULT_CONTEXT = 32_768
_READERS: dict[str, tuple[str, Any]] = {
    "url": ("url", values.read_url),
    "context": ("context", values.read_count),
    "model": ("usual_model", values.read_text),
    "vision": ("images", values.read_switch),
    "parallel_calls": ("parallel_calls", values.read_count),
}
_EXAMPLE = 'a name and a url for each server, such as {work: {url: "https://llm.example.org/v1", context: 128000}}'
_MIXED_EXAMPLE = "member_models: [claude-sonnet-5-6, openai:gpt-6.2-sol]"
_SYNONYMS = {"anthropic": "claude", "gemini": "google", "grok": "xai", "gpt": "openai"}


def read_servers(typed: object) -> dict[str, Vendor]:
    if not isinstance(typed, dict):
        raise ValueError(_EXAMPLE)
    servers = (_server(name.strip().lower(), given) for name, given in typed.items())
    return {server.name: server for server in servers}


def _server(name: str, typed: object) -> Vendor:
    if not NAME.fullmatch(name) or name in RESERVED or name.startswith(("claude-", "council-", "council_")):
        raise ValueError(f"a list of servers, each named with a short word that is none of {', '.join(RESERVED)}")
    if not isinstance(typed, dict):
        raise ValueError(_EXAMPLE)
    given = {values.plain_name(part): value for part, value in typed.items() if not values.is_empty(value)}
    if any("key" in part or "token" in part for part in given.keys() - _READERS):
        raise ValueError(f"hold no key: that goes in {name.upper().replace('-', '_')}_API_KEY, or in a key file")
    if given.keys() - _READERS:
        raise ValueError(f"hold only {', '.join(_READERS)} for each server")
    if "url" not in given:
        raise ValueError(_EXAMPLE)
    parts = {field: read(given[part]) for part, (field, read) in _READERS.items() if part in given}
    parts["url"] = parts["url"].rstrip("/") + ("" if urlsplit(parts["url"]).path.strip("/") else "/v1")
    parts.setdefault("context", _DEFAULT_CONTEXT)
    return Vendor(name=name, title=name, **parts)


def refuse_unknown(name: str, known: Iterable[str], *, setting: str = "") -> None:
    """`setting` is the one that holds the name, if any does. What is not like a name may be a key, and is not shown."""
    choices = list(known)
    if name in choices:
        return
    shown = name if NAME.fullmatch(name) else "…"
    if setting:
        cause = _(
            'The setting %(setting)s names "%(name)s", which is neither a vendor nor one of your servers.',
            setting=setting,
            name=shown,
        )
    else:
        cause = _('The provider "%(name)s" is neither a vendor nor one of your servers.', name=shown)
    near = [_SYNONYMS[name]] if name in _SYNONYMS else get_close_matches(name, choices, 1)
    remedy = _("Make it one of: %(choices)s. Or add it to the setting servers.", choices=", ".join(choices))
    guesses = [_("Did you mean %(near)s?", near=each) for each in near]
    raise Fault(cause, " ".join((*guesses, remedy)))


def refuse_unmixed(models: Iterable[str]) -> None:
    if len({model.removeprefix("claude:") for model in models}) < 2:
        raise Fault(
            _("The provider mixed needs two different models or more in the setting member_models."),
            _("List them, as in %(example)s. Or name one vendor as provider.", example=_MIXED_EXAMPLE),
        )
