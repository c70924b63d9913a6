"""The models that the stand-in serves."""

import re
from typing import NamedTuple

ALL = ("low", "medium", "high", "xhigh", "max")


class Model(NamedTuple):
    prices: tuple
    """Dollars per million tokens: in, out, five-minute write, one-hour write, read."""
    cache_minimum: int
    thinking: tuple
    efforts: tuple = ALL
    context: int = 1_000_000
    max_tokens: int = 128_000
    bytes_per_token: float = 3.1
    long_prompt_multiplier: int = 1


MODELS = {
    "claude-opus-5-6": Model((4, 20, 5, 8, 0.2), 512, ("adaptive",)),
    "claude-opus-5-5": Model((4, 20, 5, 8, 0.2), 512, ("adaptive",)),
    "claude-sonnet-5-6": Model((2, 10, 2.5, 4, 0.1), 512, ("adaptive",)),
    "claude-sonnet-5-5": Model((2, 10, 2.5, 4, 0.1), 512, ("adaptive", "between_tools")),
    "claude-haiku-5-5": Model((0.1, 0.5, 0.125, 0.2, 0.01), 512, ("adaptive", "disabled"), long_prompt_multiplier=5),
    "claude-opus-4-7": Model((5, 25, 6.25, 10, 0.5), 2048, ("adaptive", "disabled")),
    "claude-sonnet-4-6": Model(
        (3, 15, 3.75, 6, 0.3), 1024, ("adaptive", "enabled", "disabled"), (*ALL[:3], "max"), bytes_per_token=4
    ),
    "claude-haiku-4-5": Model((1, 5, 1.25, 2, 0.1), 4096, ("enabled", "disabled"), (), 200_000, 64_000, 4),
}


def find_model(name):
    return MODELS.get(re.sub(r"-\d{8}$", "", str(name)))
