"""What a model can do, and which provider serves it. It says nothing of privacy: that is a session's reach."""

from dataclasses import dataclass
from typing import Literal

from council_daemon.models.providers.embedded import DEFAULT_MODEL
from council_daemon.models.spend.prices import Catalogue, Model
from council_daemon.settings import Settings
from council_daemon.settings.servers import refuse_unknown
from council_daemon.settings.vendors import LOCAL, model_name, split_model, vendor_of

LOCAL_REPLY_TOKENS = 2000
SMALL_CONTEXT = 32_000
"""With fewer tokens of context than this, a server's model gets the short prompts of a local one."""


@dataclass(frozen=True)
class Profile:
    provider: str
    """The name under which the dispatcher knows the provider that takes its calls."""
    model: str
    context: int
    """The most tokens of prompt and reply together."""
    reply_tokens: int
    web: bool
    pdfs: bool
    """Whether it takes a PDF as a file. If not, it is given the PDF's text."""
    images: bool
    calls_at_once: int
    price: Model | None
    """Its prices and its cache's terms. None for a model that costs nothing."""
    strength: Literal["tiny", "small", "full"] = "full"
    read_per_second: float = 10_000
    """This and `written_per_second` are assumed speeds in tokens, from which the interview estimates the wait."""
    written_per_second: float = 60

    @property
    def small(self) -> bool:
        """It needs short prompts and bounded replies, and is not given the tasks that it would get wrong."""
        return self.strength != "full"

    @property
    def tiny(self) -> bool:
        """It is as weak as the embedded model, and is asked for even less."""
        return self.strength == "tiny"

    @property
    def memory_tokens(self) -> int:
        """How much of a member's memory goes into a prompt."""
        return 400 if self.small else 4000


def hosted_profile(model: str, settings: Settings) -> Profile:
    """Raises Fault for a model with no known vendor or price."""
    refuse_unknown(vendor_of(model), settings.vendors)
    vendor, price = settings.vendors[vendor_of(model)], Catalogue(settings.prices).model(model)
    context = vendor.context or price.context
    small = vendor.is_server and context < SMALL_CONTEXT
    return Profile(
        provider=vendor.name,
        model=model,
        context=context,
        reply_tokens=min(LOCAL_REPLY_TOKENS if small else price.max_output, context // 3),
        web=vendor.web and vendor.is_able(model),
        pdfs=vendor.pdfs,
        images=vendor.images and vendor.is_able(model),
        calls_at_once=calls_at_once(vendor.name, settings),
        price=price,
        strength="small" if small else "full",
    )


def local_profile(settings: Settings, *, embedded: bool) -> Profile:
    """The user's own model. Its speeds are those of the embedded one on two processor cores."""
    return Profile(
        provider=LOCAL,
        model=settings.local_model or DEFAULT_MODEL,
        context=settings.local_context,
        reply_tokens=min(LOCAL_REPLY_TOKENS, settings.local_context // 3),
        web=False,
        pdfs=False,
        images=settings.local_vision and not embedded,
        calls_at_once=calls_at_once(LOCAL, settings),
        price=None,
        strength="tiny" if embedded else "small",
        read_per_second=26,
        written_per_second=5.5,
    )


def calls_at_once(provider: str, settings: Settings) -> int:
    """A local model answers one call at a time. The rest wait in the daemon, where they can still be withdrawn."""
    if provider in settings.servers and (own := settings.servers[provider].parallel_calls):
        return own
    return 1 if provider == LOCAL else settings.parallel_calls


def models_to_ping(provider: str, settings: Settings) -> list[str]:
    """The models whose answer would show that a provider is up, the cheapest role's first."""
    if provider == LOCAL:
        return [settings.local_model or DEFAULT_MODEL]
    vendor = settings.vendors.get(provider)
    defaults = (
        [model_name(provider, name) for name in (vendor.cheap_model, vendor.usual_model) if name] if vendor else []
    )
    models = map(split_model, (settings.scribe_model, *settings.named_models, *defaults))
    return list(dict.fromkeys(model_name(owner, model) for owner, model in models if owner == provider))
