"""Settling, as a session opens, who will read it: its vendors, and the deal of a mixed council."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from council_daemon.engine.served import Served
from council_daemon.faults import Fault, install_extra
from council_daemon.language import _
from council_daemon.models.profile import hosted_profile
from council_daemon.models.spend.prices import newest
from council_daemon.protocol.records.material import Lack, Request
from council_daemon.roles import lineup
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key, no_key, where_key_goes
from council_daemon.settings.vendors import LOCAL, MIXED, title_of, vendor_of


def with_vendors(request: Request, earlier: Request | None, settings: Settings, *, named: bool) -> Request:
    """The request with its reach. `named` says that its provider is its own choice, and not the settings'.

    A follow-up is at least as guarded as the `earlier` session. Raises Fault if the session could not run.
    """
    provider, confined = request.provider, named and request.provider != MIXED
    vendors = lineup.vendors_for(provider, settings, alone=confined)
    confined = confined or provider in settings.servers
    if earlier and (earlier.reach.local or provider == LOCAL):
        provider, vendors = LOCAL, ()
    elif earlier and earlier.confined:
        if named and not earlier.reach.vendors.issuperset(vendors):
            raise Fault(
                _(
                    "It follows a session that was kept to %(provider)s, and names another provider.",
                    provider=earlier.provider,
                ),
                _("Remove its provider property, or its follows property."),
            )
        confined = True
        if not named:
            provider, vendors = earlier.provider, earlier.vendors

    private = request.private or bool(earlier and earlier.private)
    web = request.web and not private and bool(vendors) and (not earlier or earlier.web)
    settled: dict[str, Any] = {"provider": provider, "vendors": vendors, "private": private, "web": web}
    if provider == LOCAL:
        if settings.local_url and not settings.local_model:
            raise Fault(_("The settings give local_url, but no model."), _("Set local_model."))
        return request.model_copy(update=settled | {"embedded": not settings.local_url})

    _refuse_unready(provider, vendors, settings)
    lacks = tuple(_lacks(provider, vendors, settings, web=web))
    settled |= {
        "confined": confined,
        "lacks": lacks,
        "deal": lineup.deal(vendors, settings) if provider == MIXED else (),
    }
    return request.model_copy(update=settled | {"web": web and not any(lack.of == "web" for lack in lacks)})


def dealt_anew(served: Served, request: Request) -> Request:
    """Turn the deal by one place for each mixed session before this, so that no persona is tied to a vendor."""
    if not request.deal or request.reconsiders:
        return request
    known = served.summaries.by_id  # A session that was opened a moment ago is not in it yet.
    places = sum(row.session not in known or known[row.session].mixed for row in served.receipts.rows) % len(
        request.deal
    )
    return request.model_copy(update={"deal": request.deal[places:] + request.deal[:places]})


def unheeded_wishes(request: Request) -> Iterator[str]:
    """Say of each persona that names a model in full, and will not get it, why not."""
    for persona in () if request.reach.local else request.personas:
        for wish in dict.fromkeys(filter(None, (persona.model, persona.debate_model))):
            if newest(wish):
                continue
            if request.deal and persona.voting:
                yield _(
                    "%(name)s's persona asks for %(wish)s, but a mixed council's seats are dealt.",
                    name=persona.name,
                    wish=wish,
                )
            elif vendor_of(wish) not in request.reach.vendors:
                yield _(
                    "%(name)s's persona asks for %(wish)s, but a persona cannot add a vendor to a session.",
                    name=persona.name,
                    wish=wish,
                )


def _refuse_unready(provider: str, vendors: tuple[str, ...], settings: Settings) -> None:
    """A persona's own model may be unpriced too; that fails that member alone."""
    for name in vendors:
        if name == "google" and not (find_spec("google") and find_spec("google.genai")):
            raise Fault(
                _("%(name)s needs a library that is not installed.", name=title_of(name)), install_extra("vendors")
            )
        # A lone vendor's session waits for its key. Here the others would be paid in the meantime.
        if len(vendors) > 1 and name not in settings.servers and not load_key(name):
            raise Fault(
                _("It would use %(name)s. %(cause)s", name=title_of(name), cause=no_key(name)), where_key_goes(name)
            )
    for model in lineup.models_for(provider, vendors, settings):
        hosted_profile(model, settings)


def _lacks(provider: str, vendors: tuple[str, ...], settings: Settings, *, web: bool) -> Iterator[Lack]:
    researcher = hosted_profile(lineup.role_model("researcher", provider, vendors, settings), settings)
    if web and not researcher.web:
        yield Lack(vendor=researcher.provider, of="web")
    profiles = [hosted_profile(model, settings) for model in lineup.models_for(provider, vendors, settings)]
    for name in vendors:
        if not settings.vendors[name].pdfs:
            yield Lack(vendor=name, of="pdfs")
        if not settings.vendors[name].images or not all(each.images for each in profiles if each.provider == name):
            yield Lack(vendor=name, of="images")
