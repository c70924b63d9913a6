"""A prompt and a reply schema for the tests of both local providers."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from council_daemon.models.call import Progress, Prompt


class Risk(BaseModel):
    name: str = Field(max_length=20)


class Advice(BaseModel):
    answer: str = Field(max_length=40)
    stance: Literal["Self-host", "Fastmail"]
    conviction: int = Field(ge=0, le=100)
    risks: list[Risk] = Field(max_length=1)


def prompt(model, **changes):
    usual = Prompt(model, "Reply in JSON.", "Self-host or Fastmail?", "You are Holt.", 200, "low")
    return replace(usual, **{"schema": Advice.model_json_schema()} | changes)


@asynccontextmanager
async def closing(provider):
    try:
        yield provider
    finally:
        await provider.close()


def once(provider, prompt=None):
    """Make one call, or with no prompt one check, and close the provider."""

    async def run():
        async with closing(provider):
            return await (provider.complete(prompt, Progress()) if prompt else provider.check())

    return asyncio.run(run())
