"""Telling whether two web addresses lead to the same page."""

import re

from pydantic import AnyHttpUrl, ValidationError


def page(address: str) -> str:
    """What is left without the scheme, www, a last slash, the place on the page and tracking."""
    try:
        url = AnyHttpUrl(address if re.match(r"(?i)\s*https?://", address) else f"https://{address}")
    except (ValidationError, UnicodeError):
        return address
    host = (url.host or "").removeprefix("www.")
    port = "" if url.port in (80, 443) else f":{url.port}"
    query = "&".join(sorted(part for part in (url.query or "").split("&") if not part.startswith("utm_")))
    return re.sub(r"%[0-9A-Fa-f]{2}", _plain_escape, f"{host}{port}{(url.path or '').rstrip('/')}?{query}")


def _plain_escape(escape: re.Match[str]) -> str:
    """Byte for byte, so that %28 is ( and %c3 is %C3."""
    return chr(int(escape[0][1:], 16))
