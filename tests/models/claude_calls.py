"""Prompts, scripts and a rig for the tests that call Claude through the real SDK."""

import asyncio
import os
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from datetime import date
from unittest import mock

from council_daemon.models.call import Prompt
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.providers.claude import Claude
from council_daemon.models.spend.budget import Account
from council_daemon.models.spend.ledger import Ledger
from council_daemon.settings import Settings
from tests.fake_api import FakeAPI

SCHEMA = {"title": "Turn", "type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}
TURN = Prompt("claude-sonnet-5-6", "You advise.", "The brief.", "You are Holt.", 2000, "low", SCHEMA)
WAVE = replace(TURN, shared="The brief and the research. " * 1000, wave=True)
RESEARCH = replace(TURN, shared="", own="Mail hosting prices", schema=None, web=True)
ANSWER = {"answer": "Use Fastmail."}
ACCOUNT = Account("mail", budget=10, kept_back=0)


def in_turn(*scripts):
    """A responder that plays these in order, and then repeats the last."""
    left = list(scripts)
    return lambda call: left.pop(0) if len(left) > 1 else left[0]


def pointed_at(api):
    return mock.patch.dict(os.environ, ANTHROPIC_BASE_URL=api.url)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)


class Rig:
    def __init__(self, api, ledger, settings, wait_for_provider):
        self.api, self.ledger, self.key = api, ledger, api.key
        self.notices = []
        self.claude = Claude(settings, lambda: self.key)
        self.dispatcher = Dispatcher(
            settings, {"claude": self.claude}, ledger, self._note, wait_for_provider=wait_for_provider
        )

    def _note(self):
        self.notices.append(self.dispatcher.holds.get("claude"))

    def start(self, prompt=TURN, account=ACCOUNT, wanted=lambda: True):
        return asyncio.create_task(self.dispatcher.call("claude", prompt, account, wanted))

    def start_ten(self, prompt=TURN, account=ACCOUNT):
        return asyncio.gather(*(self.start(replace(prompt, own=f"Member {n}"), account) for n in range(10)))

    @property
    def billed(self):
        return sum(call.cost for call in self.api.calls)


@asynccontextmanager
async def rigged(folder, responder=lambda call: ANSWER, *, wait_for_provider=True, at_most=60, **settings):
    ledger = Ledger(folder / "ledger.sqlite", lambda: date(2026, 12, 25))
    with FakeAPI(responder) as api, pointed_at(api), closing(ledger):
        rig = Rig(api, ledger, Settings(**{"retry_seconds": 0.001} | settings), wait_for_provider)
        async with asyncio.timeout(at_most):
            yield rig
        await rig.dispatcher.close()
