"""What goes to a model, what comes back, and the ways that can fail."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.language.numbers import dollars

ANOTHER_MODEL = later("If it keeps happening, choose another model in the settings.")
"""The usual remedy for a failed call. It does not say "retry", because the outcome prints it too."""

_PICTURE_TOKENS = 1600


@dataclass(frozen=True)
class Attachment:
    """A linked PDF or image that the model is sent as a file."""

    name: str
    media_type: str
    data: bytes = field(repr=False)
    pages: int = 0

    @property
    def tokens(self) -> int:
        """About how many tokens it takes, erring high. A PDF's page is read both as text and as a picture."""
        return self.pages * (3000 + _PICTURE_TOKENS) or _PICTURE_TOKENS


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
    """True if other calls have the same text before `own`, which makes that text worth caching."""
    task: str = ""
    """What the call is for, such as `first-opinion`, `turn` or `ballot`."""


@dataclass(frozen=True)
class Page:
    """A page that a web tool really returned."""

    url: str
    title: str
    cited: bool


@dataclass(frozen=True)
class Usage:
    """What one or more requests were billed for."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0
    cost_usd: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: mine + getattr(other, name) for name, mine in vars(self).items()})


@dataclass(frozen=True)
class Completion:
    """A model's reply, with what it cost."""

    text: str
    usage: Usage
    pages: tuple[Page, ...] = ()
    notices: tuple[str, ...] = ()
    """Trouble that did not prevent the reply but that the user should hear of, such as a search that failed."""


class Unanswered(Fault):
    """A call ended without an answer."""

    def __init__(self, cause: str, remedy: str, *, paid: Completion | None = None) -> None:
        super().__init__(cause, remedy)
        self.paid = paid
        """What the failed call was billed for, and any text that arrived. None if it was free."""

    def add_cost(self, earlier: Usage) -> None:
        if earlier != Usage():
            paid = self.paid or Completion("", Usage())
            self.paid = replace(paid, usage=paid.usage + earlier)


class CallFailed(Unanswered):
    """This call gave nothing usable, though the provider is well: a refusal, a cut-off reply, a bad request."""

    def __init__(self, cause: str, remedy: str, *, paid: Completion | None = None, final: bool = False) -> None:
        super().__init__(cause, remedy, paid=paid)
        self.final = final
        """True if asking again would fail in the same way, so that no second attempt is made."""


class TooLong(CallFailed):
    """The prompt is more than the model, or the account, takes at once. Waiting cannot help; linking less can."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy, final=True)


class ProviderDown(Unanswered):
    """No call can succeed just now: no key, no credit, offline, an outage."""


class Transient(Unanswered):
    """This attempt failed, and the next one may not: a rate limit, a server error, a broken stream."""

    def __init__(
        self,
        cause: str,
        remedy: str,
        *,
        paid: Completion | None = None,
        retry_after: float | None = None,
        outage: bool = False,
        overloaded: bool = False,
    ) -> None:
        super().__init__(cause, remedy, paid=paid)
        self.retry_after = retry_after
        """Seconds for which the provider asked to be left alone."""
        self.outage = outage
        """True if any prompt would have failed, as under a rate limit. Then the call waits instead of giving up."""
        self.overloaded = overloaded
        """True for an outage that may affect only this model, and not the provider's others."""


class Withdrawn(Unanswered):
    """By the time the call could go, its session no longer wanted it."""

    def __init__(self) -> None:
        super().__init__(_("The call was withdrawn before it was sent."), _("Nothing needs doing."))


class OverBudget(Unanswered):
    """The call's worst case does not fit under a limit."""

    def __init__(self, limit: Literal["session", "month"], spent: float, needed: float) -> None:
        amounts = {"spent": dollars(spent), "needed": dollars(needed)}
        if limit == "session":
            cause = _(
                "This session has cost %(spent)s, and going on could take %(needed)s more, which is past its limit.",
                **amounts,
            )
            super().__init__(cause, _("Raise the session's budget."))
        else:
            cause = _(
                "This month has cost %(spent)s, and going on could take %(needed)s more, which is past its limit.",
                **amounts,
            )
            super().__init__(cause, _("Raise `monthly_cap`, or wait for next month."))
        self.limit = limit
        self.spent = spent
        self.needed = needed
        """The most that the call could cost, plus the money set aside for later steps."""


@dataclass
class Progress:
    """What a provider tells of an attempt while it lasts. Calling it says that the reply has begun."""

    on_begin: Callable[[], None] = lambda: None
    on_text: Callable[[str], None] = lambda text: None
    """Is given all of the text so far, each time it grows."""
    is_sent: bool = True
    """A provider that can tell keeps this false until the request leaves. An attempt that ends before that is free."""
    text: str = ""

    def __call__(self) -> None:
        self.on_begin()

    def wrote(self, text: str) -> None:
        """The reply has begun, and has grown by this much."""
        self.on_begin()
        if text:
            self.text += text
            self.on_text(self.text)


class Provider(Protocol):
    """What sends prompts to models."""

    async def complete(self, prompt: Prompt, began: Progress) -> Completion:
        """Make one attempt, with no retries. Call `began` when the reply starts: its cache is readable from then."""

    def worst_case(self, prompt: Prompt) -> float:
        """The most, in dollars, that one attempt can cost."""

    async def close(self) -> None: ...
