"""The settings: one optional YAML file, each overridden by COUNCIL_<NAME> in the environment."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from pydantic_settings import BaseSettings, SettingsConfigDict


class Price(BaseModel):
    """Dollars per million tokens."""

    input: float
    output: float
    cache_write: float | None = None
    cache_read: float | None = None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COUNCIL_")

    vault: Path | None = None
    folder: str = "Council"
    exclude: list[str] = []
    provider: Literal["claude", "local"] = "claude"
    moderator_model: str = "claude-sonnet-5-6"
    researcher_model: str = "claude-sonnet-5-6"
    member_model: str = "claude-sonnet-5-6"
    debate_model: str = "claude-opus-5-6"
    scribe_model: str = "claude-haiku-5-5"
    synthesizer_model: str = "claude-opus-5-6"
    prices: dict[str, Price] = {}
    local_url: str | None = None
    local_model: str | None = None
    local_context: int = 8192
    local_vision: bool = False
    budget: float = 10
    session_cap: float = 25
    monthly_cap: float = 50
    sessions_per_hour: int = 30
    parallel_calls: int = 20
    quiet_seconds: float = 15
    rescan_seconds: float = 300
    retry_seconds: float = 1
    stall_seconds: float = 120
    polling: bool = False
    auto_promote: bool = False
    notify: list[str] = []
