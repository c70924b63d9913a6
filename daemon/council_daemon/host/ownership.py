"""One daemon serves a vault. A lock settles that on one machine; between machines, `Daemon.md` names the owner."""

import asyncio
import logging
import socket

from council_daemon.faults import Fault
from council_daemon.host.lock import is_served
from council_daemon.obsidian import inert
from council_daemon.reports.daemon import Owner
from council_daemon.vault.council_folder import find_council
from council_daemon.vault.daemon_note import read_owner
from council_daemon.vault.paths import Vault

log = logging.getLogger(__name__)


class ServedElsewhere(Fault):
    def __init__(self, host: str) -> None:
        remedy = "Stop it there and let the vault sync. If that machine is gone, run with --take-over."
        super().__init__(f"This vault is served by {host}.", remedy)


def claim(vault: Vault, *, take_over: bool) -> Owner:
    host, owner = _this_host(), read_owner(vault)
    if owner is None:
        return Owner(host, since=1, serving=True)
    if owner.host != host and owner.serving and not take_over:
        raise ServedElsewhere(owner.host)
    return Owner(host, since=owner.since + (owner.host != host), serving=True)


async def stand_by(vault: Vault, told: ServedElsewhere, pause: float) -> None:
    """Return once the other machine has stopped cleanly."""
    log.warning("Standing by. %s", told)
    while True:
        await asyncio.sleep(pause)
        owner = read_owner(await asyncio.to_thread(find_council, vault))
        if owner and not owner.serving:
            await asyncio.sleep(pause)  # Sync may still be bringing its last records, or it may only be restarting.
            return


def serving_host(vault: Vault) -> str | None:
    """`Daemon.md` still says "serving" after a crash, so a daemon on this machine is also checked for."""
    owner = read_owner(vault)
    if not owner or not owner.serving:
        return None
    return None if owner.host == _this_host() and not is_served(vault.root) else owner.host


def _this_host() -> str:
    return inert.value(socket.gethostname())
