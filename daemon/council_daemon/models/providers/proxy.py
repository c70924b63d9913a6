"""The way to a hosted vendor: straight, or through the proxy that the environment or the system names."""

import os
import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from council_daemon.language import _
from council_daemon.models.call import ProviderDown
from council_daemon.settings.vendors import LOCAL, Vendor

_Transport = TypeVar("_Transport", httpx2.HTTPTransport, httpx2.AsyncHTTPTransport)
_THIS_MACHINE = "localhost, 127.0.0.0/8, ::1"


def transport_for(vendor: Vendor, kind: type[_Transport]) -> _Transport:
    """Left to itself, the HTTP library fails on any proxy that it dislikes, even one that it would not use."""
    # Connections outlast the pause between two waves, which spares each call a TLS handshake.
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=100, keepalive_expiry=60)
    try:
        return kind(proxy=proxy_for(vendor), limits=limits)
    except (ValueError, httpx2.InvalidURL):  # Its message may hold the proxy's password.
        raise ProviderDown(
            _("The proxy that the environment names is not one that the daemon can use."),
            _(
                "Make `HTTPS_PROXY` or `ALL_PROXY` an address such as `http://host:3128` or "
                "`socks5://host:1080`, or unset it. Then restart the daemon."
            ),
        ) from None
    except OSError:
        raise ProviderDown(
            _("The certificates that the environment names cannot be read."),
            _("Correct `SSL_CERT_FILE` or `SSL_CERT_DIR`, or unset it. Then restart the daemon."),
        ) from None


def proxy_for(vendor: Vendor) -> str | None:
    """The local server, and any other on this machine, is never reached through one."""
    address, proxies = urlsplit(vendor.address), getproxies()
    if vendor.name == LOCAL or (vendor.is_server and is_on_this_machine(vendor)):
        return None
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc) or _is_listed(address.hostname or "", proxies.get("no", "")):
        return None
    return _as_url(proxy)


def is_on_this_machine(vendor: Vendor) -> bool:
    return _is_listed(urlsplit(vendor.address).hostname or "", _THIS_MACHINE)


def child_environment() -> dict[str, str]:
    """Our environment, with its proxies spelled so that a child process's HTTP library accepts them."""
    names = ("http_proxy", "https_proxy", "all_proxy")
    return {name: _as_url(value) if value and name.lower() in names else value for name, value in os.environ.items()}


def _as_url(proxy: str) -> str:
    """Desktops export `socks://`, and mean version 5."""
    proxy = re.sub(r"(?i)^socks://", "socks5://", proxy.strip())
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_listed(host: str, no_proxy: str) -> bool:
    """The forms of NO_PROXY that the standard library leaves out: `*` in a list, `*.example.org` and `10.0.0.0/8`."""
    for entry in map(str.strip, no_proxy.lower().split(",")):
        if entry == host or (entry.startswith("*") and host.endswith(entry[1:])):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry.strip("[]"), strict=False):
                return True
    return False
