"""What a responder may return, besides a plain dict (a JSON reply) or str (prose)."""

from dataclasses import dataclass, field

HALF_A_REPLY = '{"answer": "On balance, I would'


@dataclass
class Reply:
    content: dict | str = ""
    thinking_tokens: int = 0
    searches: int = 1
    """This, `web_tokens`, `pauses` and the two errors count only on a call with web tools."""
    web_tokens: int = 6900
    """The tokens in one search's results, as in recordings of real calls. A fetched page has as many, up to its cap."""
    thinking_per_tool: int = 0
    """Output tokens before each use of a tool. `max_tokens` holds for each of these apart."""
    pauses: int = 0
    """How many requests end in `pause_turn` first. The responder is asked again for each."""
    stop_reason: str = "end_turn"
    search_error: str | None = None
    fetch_error: str | None = None


@dataclass
class HttpError(Exception):
    status: int
    type: str = "api_error"
    message: str = "Something went wrong."
    headers: dict = field(default_factory=dict)
    error_code: str | None = None

    @property
    def body(self):
        details = {"details": {"error_code": self.error_code}} if self.error_code else {}
        return {"type": "error", "error": {"type": self.type, "message": self.message, **details}}


@dataclass
class StreamError:
    """Half a reply, then an error event. Billed."""

    type: str = "api_error"
    message: str = "Internal server error"


@dataclass
class EarlyClose:
    """Half a reply, then a tidy end of the response. Billed."""


@dataclass
class Stall:
    """Half a reply (billed), or with `midway=False` nothing at all, then silence until the client hangs up."""

    midway: bool = True


@dataclass
class Drop:
    """The connection is cut with no response, or with `midway=True` after half a reply (billed)."""

    midway: bool = False
