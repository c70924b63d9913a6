"""What the daemon tells whoever started it as a service (for systemd, see sd_notify(3)). Otherwise it does nothing."""

import asyncio
import logging
import os
import socket
import sys

from council_daemon.host.autostart import job

log = logging.getLogger(__name__)


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ or job.is_this_process()


def ready() -> None:
    _tell("READY=1")
    if job.is_this_process():
        job.tell("active")


def stopping() -> None:
    _tell("STOPPING=1")


def needs(seconds: float) -> None:
    """Ask for this much time to stop, whatever the unit's own `TimeoutStopSec` says."""
    _tell(f"EXTEND_TIMEOUT_USEC={round(seconds * 1e6)}")


async def beat() -> None:
    """Beat until cancelled. It runs on the event loop, so a long model call keeps it going and a hung loop stops it."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    meant_for_us = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    if not (microseconds.isdecimal() and int(microseconds) and meant_for_us and os.environ.get("NOTIFY_SOCKET")):
        return
    while True:
        _tell("WATCHDOG=1")
        await asyncio.sleep(int(microseconds) / 2e6)


def _tell(message: str) -> None:
    address = os.environ.get("NOTIFY_SOCKET", "")
    if sys.platform == "win32" or not address.startswith(("/", "@")):
        return
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
    except OSError as error:
        log.warning("Could not tell systemd %s: %s.", message, error.strerror)
