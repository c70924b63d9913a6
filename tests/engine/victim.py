"""A daemon that is killed at a chosen moment. A fork server imports this once, so each life starts warm."""

import asyncio
import gc
import itertools
import os
import signal
import sys
import threading

import anthropic.resources.messages  # noqa: F401
import anyio._backends._asyncio  # noqa: F401
import httpcore2  # noqa: F401

from council_daemon.engine.serving import serve
from council_daemon.reports import render
from council_daemon.roles import templates
from council_daemon.settings.loading import load_settings

templates.warm()
render.warm()
gc.freeze()


def live(vault, settings, now, environment, moment, delay):
    """Die `delay` seconds after the `moment`th of the system calls that make up the writes."""
    os.environ.clear()
    os.environ.update(environment)
    moments = itertools.count(1)

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    def watch(event, arguments):
        writes = event in ("os.link", "os.rename", "os.remove") or (event == "open" and ".tmp" in str(arguments[0]))
        if writes and str(arguments[0]).startswith(str(vault.root)) and next(moments) == moment:
            threading.Timer(delay, die).start() if delay else die()

    sys.addaudithook(watch)
    asyncio.run(serve(vault, load_settings(**settings), once=True, now=lambda: now))
