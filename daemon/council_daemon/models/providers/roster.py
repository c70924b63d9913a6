"""Which provider serves each vendor. None connects, or imports its library, before its first call."""

import asyncio
from collections.abc import Callable
from functools import partial

from council_daemon.models.call import Provider
from council_daemon.models.providers.claude import Claude
from council_daemon.models.providers.embedded import Embedded
from council_daemon.models.providers.vendor import VendorProvider
from council_daemon.models.sign_in import chatgpt
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key
from council_daemon.settings.vendors import CHATGPT, CLAUDE, LOCAL, Vendor


class ChatGPTPlan(VendorProvider):
    """OpenAI's API, with a token that is renewed in place of a key."""

    async def _connect(self) -> None:
        await super()._connect()
        self._key = await asyncio.to_thread(chatgpt.fresh_token)


def providers_for(
    settings: Settings, load: Callable[[str], str | None], report: Callable[[str], None]
) -> dict[str, Provider]:
    """Every provider, by name. `load` gives a vendor's key, and `report` is told what the embedded model is doing."""
    hosted = {name: hosted_provider(vendor, settings, load) for name, vendor in settings.vendors.items()}
    server = settings.local_server
    return {**hosted, LOCAL: hosted_provider(server, settings, load) if server else Embedded(settings, report)}


def hosted_provider(
    vendor: Vendor, settings: Settings, load: Callable[[str], str | None] = load_key
) -> Claude | VendorProvider:
    key = partial(load, vendor.name)
    if vendor.name == CLAUDE:
        return Claude(settings, key)
    return (ChatGPTPlan if vendor.name == CHATGPT else VendorProvider)(vendor, settings, key)
