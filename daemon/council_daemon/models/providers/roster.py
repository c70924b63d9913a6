"""Which provider serves each vendor. None connects, or imports its library, before its first call."""

from collections.abc import Callable
from functools import partial

from council_daemon.models.providers.claude import Claude
from council_daemon.models.providers.vendor import VendorProvider
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key
from council_daemon.settings.vendors import CLAUDE, Vendor


def hosted_provider(
    vendor: Vendor, settings: Settings, load: Callable[[str], str | None] = load_key
) -> Claude | VendorProvider:
    key = partial(load, vendor.name)
    return Claude(settings, key) if vendor.name == CLAUDE else VendorProvider(vendor, settings, key)
