"""What goes to a model, what comes back, and the ways that can fail."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from council_daemon.faults import Fault


@dataclass(frozen=True)
class Attachment:
    name: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Prompt:
    """One single-turn call. Calls in a wave differ only in `own`, so all that comes before it can be cached."""

    model: str
    system: str
    shared: str
    own: str
    max_tokens: int
    effort: Literal["low", "medium", "high"]
    schema: dict[str, Any] | None = None
    """A JSON schema with a `title` that names the task. None asks for prose."""
    attachments: tuple[Attachment, ...] = ()
    web: bool = False
    wave: bool = False
    """Other calls share this prefix, so caching it pays."""


@dataclass(frozen=True)
class Page:
    """A page that a web tool really returned."""

    url: str
    title: str
    cited: bool


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0
    cost_usd: float = 0.0


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage
    pages: tuple[Page, ...] = ()
    notices: tuple[str, ...] = ()
    """What the reader should know about an answer that came all the same, such as a search that failed."""


class CallFailed(Fault):
    """This call gave nothing usable, though the provider is well: a refusal, a cut-off reply, a bad request."""

    def __init__(self, cause: str, remedy: str, *, paid: Completion | None = None, final: bool = False) -> None:
        super().__init__(cause, remedy)
        self.paid = paid
        self.final = final
        """Asking once more would end the same way."""


class ProviderDown(Fault):
    """No call can succeed just now: no key, no credit, offline, an outage."""


class Transient(Fault):
    """This attempt failed, and the next one may not: a rate limit, a server error, a broken stream."""

    def __init__(
        self,
        cause: str,
        remedy: str,
        *,
        paid: Completion | None = None,
        retry_after: float | None = None,
        outage: bool = False,
    ) -> None:
        super().__init__(cause, remedy)
        self.paid = paid
        self.retry_after = retry_after
        """Seconds for which the provider asked to be left alone."""
        self.outage = outage
        """The failure has nothing to do with this prompt, so the call is never blamed for it."""


class Provider(Protocol):
    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        """Make one attempt, with no retries. Call `began` when the reply starts: its cache is readable from then."""

    def worst_case(self, prompt: Prompt) -> float:
        """The most, in dollars, that one attempt can cost."""

    async def close(self) -> None: ...
