"""Web addresses that the user pasted. One is fetched only if it is ticked, as a research thread of its own."""

from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.citations.web_addresses import page
from council_daemon.protocol.records.material import Request

MAX_OFFERED = 5


def is_address(line: str) -> bool:
    return addresses_in(line) == (line,)


def offered(request: Request) -> tuple[str, ...]:
    return request.addresses[:MAX_OFFERED] if request.web else ()


def leads_to_a_page(topic: str, request: Request, allowed: tuple[str, ...] = ()) -> bool:
    """Whether a topic that a model wrote holds an address that a web call could fetch, other than the `allowed`."""
    permitted = set(map(page, allowed))
    without_scheme = (each.partition("?")[0].lower() for each in set(map(page, request.addresses)) - permitted)
    return not permitted.issuperset(map(page, addresses_in(topic))) or any(
        "/" in each and each in topic.lower() for each in without_scheme
    )
