"""Two ways to learn about a model without sending it any of the user's words."""

import asyncio
import time
from collections.abc import Iterable

from council_daemon.language import _
from council_daemon.models.call import CallFailed, Prompt, Provider, ProviderDown, Transient
from council_daemon.models.providers.hosted import Hosted

_TRUSTED_SECONDS = 3600
_PING_SCHEMA = {
    "title": "ping",
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


def ping(model: str) -> Prompt:
    """The cheapest call that shows whether a model answers. A few hundred tokens are billed, and only if it does."""
    return Prompt(model, "Reply in JSON.", "", "Are you there?", max_tokens=16, effort="low", schema=_PING_SCHEMA)


class FreeChecks:
    """Runs the providers' free checks, and remembers for an hour which models have passed."""

    def __init__(self) -> None:
        self._trusted_until: dict[str, float] = {}

    async def verify(self, models: Iterable[tuple[Provider, str]]) -> None:
        """Raise one CallFailed that names every model which is certain to refuse its calls."""
        results = await asyncio.gather(*(self._refusal(*each) for each in models))
        if refusals := [refusal for refusal in results if refusal]:
            causes = dict.fromkeys(refusal.cause for refusal in refusals)
            remedies = dict.fromkeys(refusal.remedy for refusal in refusals)
            cause = _(
                "The session's models were checked first, and this call was not sent. %(names)s", names=" ".join(causes)
            )
            raise CallFailed(cause, " ".join(remedies), final=True)

    async def _refusal(self, provider: Provider, model: str) -> CallFailed | None:
        if isinstance(provider, Hosted) and self._trusted_until.get(model, 0) < time.time():
            try:
                await provider.verify(model)
            except CallFailed as refusal:
                return refusal
            except (ProviderDown, Transient):  # That says nothing of the model. The call itself will wait it out.
                return None
            self._trusted_until[model] = time.time() + _TRUSTED_SECONDS
        return None
