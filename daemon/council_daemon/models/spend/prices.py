"""What each model costs and accepts: by the user's own prices, then prices.yaml, then the public list."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.models.spend.listed_prices import listed_row
from council_daemon.settings.values import Price
from council_daemon.settings.vendors import CLAUDE, VENDORS, split_model

SEARCH_USD = 0.01
_HOW_TO_NAME = later("Another vendor's model is written with that vendor's name, as in openai:gpt-6.2-sol.")


@dataclass(frozen=True)
class Model:
    """Prices are dollars per million tokens. The defaults suit a model of which only the price is known."""

    id: str
    input: float
    output: float
    cache_write: float
    cache_read: float
    line: str | None = None
    cache_minimum: int = 1024
    context: int = 200_000
    max_output: int = 64_000
    thinks: bool = False
    long_prompt: int = 0
    long_prompt_multiplier: float = 1
    search: float = SEARCH_USD
    """Dollars for one web search."""

    def cost(
        self,
        *,
        input_tokens: float = 0,
        output_tokens: float = 0,
        cache_write_tokens: float = 0,
        cache_read_tokens: float = 0,
        searches: float = 0,
    ) -> float:
        """Dollars for one request."""
        dollars = (
            input_tokens * self.input
            + output_tokens * self.output
            + cache_write_tokens * self.cache_write
            + cache_read_tokens * self.cache_read
        ) / 1_000_000
        if input_tokens + cache_write_tokens + cache_read_tokens > self.long_prompt:
            dollars *= self.long_prompt_multiplier
        return dollars + searches * self.search


class Catalogue:
    """The public list, under the shipped table, under the user's own prices."""

    def __init__(self, prices: Mapping[str, Price]) -> None:
        self._prices = {id.lower().removeprefix("claude:"): price for id, price in prices.items()}

    def model(self, id: str) -> Model:
        (vendor, name), undated = split_model(id), re.sub(r"-\d{8}$", "", id.lower())
        listed = listed_row(vendor, name) if vendor in VENDORS and vendor != CLAUDE else {}
        row = listed | _table().get(undated, {})
        if price := self._prices.get(id.lower()) or self._prices.get(undated):
            discount = 0.1 if vendor == CLAUDE else 1  # Unless the user says so, another's cache saves nothing.
            row = row | {
                "input": price.input,
                "output": price.output,
                "cache_write": price.input * 1.25 if price.cache_write is None else price.cache_write,
                "cache_read": price.input * discount if price.cache_read is None else price.cache_read,
            }
        if "input" not in row:
            raise Fault(
                _("The model %(id)s has no known price, so its spend could not be capped.", id=id),
                _(
                    "Check the name, or give its `input` and `output` dollars per million tokens in the `prices` "
                    "setting."
                )
                + (f" {_(_HOW_TO_NAME)}" if vendor == CLAUDE and not id.startswith(CLAUDE) else ""),
            )
        return Model(id, **row)


def newest(line: str) -> str | None:
    """The id of the newest model in a line such as "opus"."""
    return next((id for id, row in _table().items() if row.get("line") == line.strip().lower()), None)


def estimate_tokens(text: str) -> int:
    """A typical count. Scripts that take more bytes to a letter take more tokens too, so this counts bytes."""
    return math.ceil(len(text.encode(errors="replace")) / 3)


def most_tokens(text: str) -> int:
    """A count to reserve money by: a token for every byte, but for lower-case words, which take at most half that."""
    data = text.encode(errors="replace")
    return math.ceil((len(data) + len(data.translate(None, b"abcdefghijklmnopqrstuvwxyz "))) / 2)


@cache
def _table() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(files(__package__).joinpath("prices.yaml").read_bytes()))
