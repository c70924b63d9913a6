"""Which vendors and models the settings choose for a session. A key in the environment has no say in it."""

from collections.abc import Sequence
from typing import Literal, get_args

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.settings import Settings
from council_daemon.settings.servers import refuse_unknown, refuse_unmixed
from council_daemon.settings.vendors import CLAUDE, LOCAL, MIXED, model_name, split_model, vendor_of

Role = Literal["moderator", "researcher", "member", "debate", "scribe", "synthesizer", "auditor"]
"""Each has a setting, `<role>_model`."""
ROLES: tuple[Role, ...] = get_args(Role)
SEATED: tuple[Role, ...] = ("member", "debate")
"""The roles that a mixed council takes from its deal, and not from their settings."""


def vendors_for(provider: str, settings: Settings, *, alone: bool = False) -> tuple[str, ...]:
    """Everyone who would read a session. With `alone`, the roles' settings add nobody to the one that is named."""
    refuse_unknown(provider, settings.providers)
    if provider == LOCAL:
        return ()
    if alone:
        return (provider,)
    if provider == MIXED:
        refuse_unmixed(settings.member_models)
    models = [*settings.member_models] if provider == MIXED else []
    roles = (role for role in ROLES if not (provider == MIXED and role in SEATED))
    named = (_named(role, provider, settings) for role in roles)
    return tuple(dict.fromkeys([*map(vendor_of, models), *(vendor_of(each) if each else provider for each in named)]))


def vendors_in_use(settings: Settings) -> list[str]:
    """Those of a request that names no provider, and those that the settings hold ready for one that does."""
    ready = (*map(vendor_of, settings.member_models), *settings.servers)
    return list(dict.fromkeys((*vendors_for(settings.provider, settings), *ready)))


def models_for(provider: str, vendors: Sequence[str], settings: Settings) -> list[str]:
    """Every model that the settings give such a session."""
    roles = (role for role in ROLES if not (provider == MIXED and role in SEATED))
    dealt = deal(vendors, settings) if provider == MIXED else ()
    return list(dict.fromkeys((*(role_model(role, provider, vendors, settings) for role in roles), *dealt)))


def deal(vendors: Sequence[str], settings: Settings) -> tuple[str, ...]:
    return tuple(plain(model) for model in settings.member_models if vendor_of(model) in vendors)


def role_model(role: Role, provider: str, vendors: Sequence[str], settings: Settings) -> str:
    """The role's setting, if it is on one of these vendors. If not, the default of one of them."""
    if (named := _named(role, provider, settings)) and vendor_of(named) in vendors:
        return named
    if provider in vendors:
        return default_model(provider, role, settings)
    able = (
        name for name in vendors if role != "researcher" or (name in settings.vendors and settings.vendors[name].web)
    )
    return default_model(next(able, vendors[0]), role, settings)


def default_model(name: str, role: Role, settings: Settings) -> str:
    """A server with no `model` has the first of its models that the settings mention."""
    refuse_unknown(name, settings.vendors)
    vendor = settings.vendors[name]
    special = {"scribe": vendor.cheap_model, "researcher": vendor.able_model}
    special |= dict.fromkeys(("debate", "synthesizer", "auditor"), vendor.strong_model)
    if model := special.get(role) or vendor.usual_model:
        return model_name(name, model)
    for mentioned in (*settings.named_models, *settings.prices):
        if vendor_of(mentioned) == name:
            return mentioned
    raise Fault(
        _("The settings name no model on the server %(name)s.", name=name),
        _("Give that server a `model`, under `servers`."),
    )


def plain(model: str) -> str:
    """The one spelling of a model's name: `claude:` is left out."""
    return model_name(*split_model(model))


def _named(role: Role, provider: str, settings: Settings) -> str | None:
    """The role's setting. A bare name is Claude's, so it does not count once another vendor is the provider."""
    model: str = getattr(settings, f"{role}_model")
    is_bare = split_model(model)[1] == model
    return None if is_bare and provider not in (CLAUDE, MIXED) else plain(model)
