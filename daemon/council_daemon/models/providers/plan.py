"""A ChatGPT plan as a provider: OpenAI's API, with a token that is renewed in place of a key."""

import asyncio

from council_daemon.models.providers.vendor import VendorProvider
from council_daemon.models.sign_in import chatgpt


class ChatGPTPlan(VendorProvider):
    async def _connect(self) -> None:
        await super()._connect()
        self._key = await asyncio.to_thread(chatgpt.fresh_token)
