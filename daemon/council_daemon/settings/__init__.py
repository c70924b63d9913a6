"""Every setting, with its default. `loading` reads them.

Every command needs these, so they are a plain dataclass: importing pydantic would double the time `list` takes.
"""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, get_args

from council_daemon.settings import values
from council_daemon.settings.servers import read_servers
from council_daemon.settings.vendors import CLAUDE, LOCAL, MIXED, VENDORS, Vendor


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each setting's annotation names the function that reads it as it is typed."""

    vault: Annotated[Path | None, values.read_path] = None
    """The vault to use when a command names none."""
    folder: Annotated[str, values.read_folder] = "Council"
    """The council's folder in the vault. `.` is the vault's root."""
    exclude: Annotated[list[str], values.read_folders] = field(default_factory=list)
    """Folders of the vault whose notes are never sent to a model."""
    language: Annotated[str | None, values.read_language] = None
    """The language of every note. Without it, a session follows its question."""
    provider: Annotated[str, values.read_provider] = CLAUDE
    """A vendor, a server, `mixed` or `local`, for requests that do not say."""
    workspace_id: Annotated[str | None, values.read_workspace] = None
    """The Claude workspace to use, for a key that is not scoped to one."""
    moderator_model: Annotated[str, values.read_model] = "claude-sonnet-5-6"
    """The model that interviews you and writes the brief."""
    researcher_model: Annotated[str, values.read_model] = "claude-sonnet-5-6"
    """The model that plans the research and searches the web."""
    member_model: Annotated[str, values.read_model] = "claude-sonnet-5-6"
    """The members' model for round 1, the ballot and memory."""
    debate_model: Annotated[str, values.read_model] = "claude-opus-5-6"
    """The members' model from round 2 on."""
    scribe_model: Annotated[str, values.read_model] = "claude-haiku-5-5"
    """The model that writes the digests."""
    synthesizer_model: Annotated[str, values.read_model] = "claude-opus-5-6"
    """The model that writes the first opinion and the reply."""
    auditor_model: Annotated[str, values.read_model] = "claude-sonnet-5-6"
    """The model that checks your facts, sets up the sums and checks the reply."""
    audit: Annotated[bool, values.read_switch] = True
    """Let the Auditor sit. Without it, nobody checks your facts or the plan."""
    member_models: Annotated[list[str], values.read_models] = field(default_factory=list)
    """The models that `mixed` deals the seats across."""
    servers: Annotated[dict[str, Vendor], read_servers] = field(default_factory=dict, repr=False)
    """OpenAI-compatible servers, by the name that stands before their models' names."""
    prices: Annotated[dict[str, values.Price], values.read_prices] = field(default_factory=dict)
    """Dollars per million tokens, by model. Adds to the built-in prices, or corrects them."""
    local_url: Annotated[str | None, values.read_url] = field(default=None, repr=False)
    """Your OpenAI-compatible server. Without it, `local` means the embedded model."""
    local_model: Annotated[str | None, values.read_text] = None
    """The model for local sessions, on your server or embedded."""
    local_context: Annotated[int, values.read_count] = 8192
    """The local model's context window, in tokens."""
    local_vision: Annotated[bool, values.read_switch] = False
    """Whether the local model can read images."""
    local_seed: Annotated[int | None, values.read_count] = None
    """Seeds the sampling of your server's model."""
    budget: Annotated[float, values.read_dollars] = 10
    """Dollars for a session whose request names none. At most `session_cap`."""
    session_cap: Annotated[float, values.read_dollars] = 25
    """The most dollars one session may spend. No note can raise it."""
    monthly_cap: Annotated[float, values.read_dollars] = 50
    """The most dollars all sessions may spend in a calendar month."""
    sessions_per_hour: Annotated[int, values.read_count] = 30
    """The most sessions that may start in an hour."""
    parallel_calls: Annotated[int, values.read_count] = 20
    """The most model calls in flight at once."""
    quiet_seconds: Annotated[float, values.read_delay] = 15
    """How long a request with no Send box must stay unchanged to be picked up."""
    settle_seconds: Annotated[float, values.read_delay] = 2
    """How long files must stop arriving for a sync or a move to count as over."""
    rescan_seconds: Annotated[float, values.read_seconds] = 300
    """How often the whole vault is checked for changes that raised no event."""
    retry_seconds: Annotated[float, values.read_pause] = 1
    """The first pause after a failure. Every longer pause grows from it."""
    stall_seconds: Annotated[float, values.read_seconds] = 120
    """How long a model's reply may fall silent before it is tried again."""
    suggest: Annotated[bool, values.read_switch] = True
    """Keep a local index of the vault, to suggest notes in the interview."""
    polling: Annotated[bool, values.read_switch] = False
    """Look for changes every few seconds, instead of waiting for events."""
    auto_promote: Annotated[bool, values.read_switch] = False
    """Let the daily sweep promote outcomes to decisions, not just list them."""
    agents_read_all: Annotated[bool, values.read_switch] = False
    """Let an agent read your sessions too, except private and local ones."""
    notify: Annotated[list[str], values.read_texts] = field(default_factory=list, repr=False)
    """Apprise URLs that get alerts. Needs the `notify` extra."""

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


READERS = {setting.name: get_args(setting.type)[1] for setting in fields(Settings)}
ROLE_MODELS = tuple(name for name, read in READERS.items() if read is values.read_model)
"""The names of the settings that give a role its model."""
