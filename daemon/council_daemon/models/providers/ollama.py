"""What Ollama's own API tells about a model, and its OpenAI-compatible one does not. Other servers tell nothing."""

import re
from typing import TYPE_CHECKING, Any

from council_daemon.models.providers.local_chat import QUICK_SECONDS, REPLY_SECONDS

if TYPE_CHECKING:
    import openai


def has_cloud_name(model: str) -> bool:
    """Whether the name is like `gpt-oss:120b-cloud`, which Ollama passes on to its own servers."""
    return bool(re.search(r"[:-]cloud$", plain_name(model)))


def plain_name(model: str) -> str:
    """Ollama lists `Smol` as `smol:latest`."""
    return model.lower().removesuffix(":latest")


class Ollama:
    def __init__(self, client: "openai.AsyncOpenAI", root: str) -> None:
        self._client, self._root = client, root

    async def is_hosted(self, model: str) -> bool:
        """Whether the server says that it passes this model's prompts on. A copy of a cloud model can have any name."""
        listed = _entry(await self._ask("tags"), model) or await self._ask("show", {"model": model})
        return bool(listed.get("remote_host") or listed.get("remote_model"))

    async def context(self, model: str, *, load: bool) -> int | None:
        """The context that the model runs with, in tokens. Ollama tells it only while the model is loaded."""
        running = await self._ask("ps")
        if load and "models" in running and not _entry(running, model):
            await self._ask("generate", {"model": model, "stream": False}, REPLY_SECONDS)  # No prompt: it only loads.
            running = await self._ask("ps")
        return int(_entry(running, model).get("context_length") or 0) or None

    async def _ask(self, path: str, body: object = None, seconds: float = QUICK_SECONDS) -> dict[str, Any]:
        """The answer, or nothing from a server that has no such address. A server that is failing raises."""
        import openai

        url, reply = f"{self._root}/api/{path}", None
        try:
            if body is None:
                reply = await self._client.get(url, cast_to=object, options={"timeout": seconds})
            else:
                reply = await self._client.post(url, cast_to=object, body=body, options={"timeout": seconds})
        except openai.APIStatusError as error:
            if error.status_code in (408, 429, 500, 502, 503, 504):
                raise
        return reply if isinstance(reply, dict) else {}


def _entry(listing: dict[str, Any], model: str) -> dict[str, Any]:
    name = plain_name(model)
    return next((each for each in listing.get("models") or () if plain_name(each.get("name", "")) == name), {})
