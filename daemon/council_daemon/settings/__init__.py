"""Every setting, with its default. `loading` reads them.

Every command needs these, so they are a plain dataclass: importing pydantic would double the time `list` takes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from council_daemon.settings import values
from council_daemon.settings.servers import read_servers
from council_daemon.settings.vendors import CLAUDE, LOCAL, MIXED, VENDORS, Vendor


def _about(read: Callable[[Any], object], description: str) -> dict[str, Any]:
    return {"read": read, "description": description}


@dataclass(frozen=True, kw_only=True)
class Settings:
    vault: Path | None = field(
        default=None, metadata=_about(values.read_path, "The vault to use when a command names none.")
    )
    folder: str = field(
        default="Council",
        metadata=_about(values.read_folder, "The council's folder in the vault. `.` is the vault's root."),
    )
    exclude: list[str] = field(
        default_factory=list,
        metadata=_about(values.read_folders, "Folders of the vault whose notes are never sent to a model."),
    )
    language: str | None = field(
        default=None,
        metadata=_about(
            values.read_language, "The language of every note. Without it, a session follows its question."
        ),
    )
    provider: str = field(
        default=CLAUDE,
        metadata=_about(values.read_provider, "A vendor, a server, `mixed` or `local`, for requests that do not say."),
    )
    workspace_id: str | None = field(
        default=None,
        metadata=_about(values.read_workspace, "The Claude workspace to use, for a key that is not scoped to one."),
    )
    moderator_model: str = field(
        default="claude-sonnet-5-6",
        metadata=_about(values.read_model, "The model that interviews you and writes the brief."),
    )
    researcher_model: str = field(
        default="claude-sonnet-5-6",
        metadata=_about(values.read_model, "The model that plans the research and searches the web."),
    )
    member_model: str = field(
        default="claude-sonnet-5-6",
        metadata=_about(values.read_model, "The members' model for round 1, the ballot and memory."),
    )
    debate_model: str = field(
        default="claude-opus-5-6", metadata=_about(values.read_model, "The members' model from round 2 on.")
    )
    scribe_model: str = field(
        default="claude-haiku-5-5", metadata=_about(values.read_model, "The model that writes the digests.")
    )
    synthesizer_model: str = field(
        default="claude-opus-5-6",
        metadata=_about(values.read_model, "The model that writes the first opinion and the reply."),
    )
    auditor_model: str = field(
        default="claude-sonnet-5-6",
        metadata=_about(values.read_model, "The model that checks your facts, sets up the sums and checks the reply."),
    )
    audit: bool = field(
        default=True,
        metadata=_about(values.read_switch, "Let the Auditor sit. Without it, nobody checks your facts or the plan."),
    )
    member_models: list[str] = field(
        default_factory=list, metadata=_about(values.read_models, "The models that `mixed` deals the seats across.")
    )
    servers: dict[str, Vendor] = field(
        default_factory=dict,
        repr=False,
        metadata=_about(read_servers, "OpenAI-compatible servers, by the name that stands before their models' names."),
    )
    prices: dict[str, values.Price] = field(
        default_factory=dict,
        metadata=_about(
            values.read_prices, "Dollars per million tokens, by model. Adds to the built-in prices, or corrects them."
        ),
    )
    local_url: str | None = field(
        default=None,
        repr=False,
        metadata=_about(
            values.read_url, "Your OpenAI-compatible server. Without it, `local` means the embedded model."
        ),
    )
    local_model: str | None = field(
        default=None, metadata=_about(values.read_text, "The model for local sessions, on your server or embedded.")
    )
    local_context: int = field(
        default=8192, metadata=_about(values.read_count, "The local model's context window, in tokens.")
    )
    local_vision: bool = field(
        default=False, metadata=_about(values.read_switch, "Whether the local model can read images.")
    )
    local_seed: int | None = field(
        default=None,
        metadata=_about(values.read_count, "Seeds the sampling of your server's model."),
    )
    budget: float = field(
        default=10,
        metadata=_about(values.read_dollars, "Dollars for a session whose request names none. At most `session_cap`."),
    )
    session_cap: float = field(
        default=25,
        metadata=_about(values.read_dollars, "The most dollars one session may spend. No note can raise it."),
    )
    monthly_cap: float = field(
        default=50, metadata=_about(values.read_dollars, "The most dollars all sessions may spend in a calendar month.")
    )
    sessions_per_hour: int = field(
        default=30, metadata=_about(values.read_count, "The most sessions that may start in an hour.")
    )
    parallel_calls: int = field(
        default=20, metadata=_about(values.read_count, "The most model calls in flight at once.")
    )
    quiet_seconds: float = field(
        default=15,
        metadata=_about(values.read_delay, "How long a request with no Send box must stay unchanged to be picked up."),
    )
    settle_seconds: float = field(
        default=2,
        metadata=_about(values.read_delay, "How long files must stop arriving for a sync or a move to count as over."),
    )
    rescan_seconds: float = field(
        default=300,
        metadata=_about(values.read_seconds, "How often the whole vault is checked for changes that raised no event."),
    )
    retry_seconds: float = field(
        default=1,
        metadata=_about(values.read_pause, "The first pause after a failure. Every longer pause grows from it."),
    )
    stall_seconds: float = field(
        default=120,
        metadata=_about(values.read_seconds, "How long a model's reply may fall silent before it is tried again."),
    )
    suggest: bool = field(
        default=True,
        metadata=_about(values.read_switch, "Keep a local index of the vault, to suggest notes in the interview."),
    )
    polling: bool = field(
        default=False,
        metadata=_about(values.read_switch, "Look for changes every few seconds, instead of waiting for events."),
    )
    auto_promote: bool = field(
        default=False,
        metadata=_about(values.read_switch, "Let the daily sweep promote outcomes to decisions, not just list them."),
    )
    agents_read_all: bool = field(
        default=False,
        metadata=_about(values.read_switch, "Let an agent read your sessions too, except private and local ones."),
    )
    notify: list[str] = field(
        default_factory=list,
        repr=False,
        metadata=_about(values.read_texts, "Apprise URLs that get alerts. Needs the `notify` extra."),
    )

    @property
    def vendors(self) -> dict[str, Vendor]:
        """Everyone who could be named before a model's name."""
        return VENDORS | self.servers

    @property
    def local_server(self) -> Vendor | None:
        """The server at `local_url`, as one like those in `servers`."""
        if not self.local_url:
            return None
        url = self.local_url.rstrip("/").removesuffix("/v1") + "/v1"
        return Vendor(name=LOCAL, title="the local server", url=url, context=self.local_context)

    @property
    def providers(self) -> list[str]:
        """What `provider` can be, here or in a request."""
        return [*self.vendors, MIXED, LOCAL]

    @property
    def named_models(self) -> list[str]:
        """The models in `member_models` and in the roles' settings."""
        return [*self.member_models, *(getattr(self, name) for name in ROLE_MODELS)]


ROLE_MODELS = tuple(each.name for each in fields(Settings) if each.metadata["read"] is values.read_model)
"""The names of the settings that give a role its model."""
