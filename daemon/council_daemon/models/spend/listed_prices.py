"""Other vendors' prices and contexts, from the list that ships inside genai-prices. Nothing is fetched."""

import datetime as dt
from functools import lru_cache
from typing import Any

_LISTED_AS = {"xai": "x-ai", "chatgpt": "openai"}
"""A plan is not billed by the token. Its calls count towards the caps at what the API would have charged."""


def listed_row(vendor: str, model: str) -> dict[str, Any]:
    """A row like those of prices.yaml, or an empty one. Some prices change with the date, or the hour of the day."""
    return _row(vendor, model, dt.datetime.now(dt.UTC).replace(minute=0, second=0, microsecond=0))


@lru_cache(maxsize=64)
def _row(vendor: str, model: str, hour: dt.datetime) -> dict[str, Any]:
    from genai_prices.data_snapshot import get_snapshot
    from genai_prices.types import TieredPrices

    providers = (each for each in get_snapshot().providers if each.id == _LISTED_AS.get(vendor, vendor))
    listed = next(filter(None, (provider.find_model(model) for provider in providers)), None)
    if listed is None:
        return {}
    prices = listed.get_prices(hour)
    if not (prices.input_mtok and prices.output_mtok) and not model.endswith(":free"):
        return {}

    def base(price: Any) -> float:
        return float(price.base if isinstance(price, TieredPrices) else price or 0)

    row: dict[str, Any] = {
        "input": base(prices.input_mtok),
        "output": base(prices.output_mtok),
        "cache_write": base(prices.cache_write_mtok or prices.input_mtok),
        "cache_read": base(prices.cache_read_mtok or prices.input_mtok),
    }
    if listed.context_window:
        row["context"] = listed.context_window
    if prices.web_searches_kcount:
        row["search"] = base(prices.web_searches_kcount) / 1000
    # One multiplier stands for all, so the largest is taken: a very long prompt is never booked too low.
    tiered = [each for each in (prices.input_mtok, prices.output_mtok) if isinstance(each, TieredPrices) and each.tiers]
    if tiered:
        row["long_prompt"] = min(each.tiers[0].start for each in tiered)
        row["long_prompt_multiplier"] = max(float(each.tiers[-1].price / each.base) for each in tiered)
    return row
