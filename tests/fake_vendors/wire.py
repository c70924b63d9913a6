"""What the three APIs have in common: a request as a test sees it, a reply before it is framed, and refusing."""

from dataclasses import dataclass, field


@dataclass
class Refusal(Exception):
    """An error in one vendor's own words."""

    status: int
    body: dict
    headers: dict = field(default_factory=dict)


@dataclass
class Events:
    """A stream of exactly these, which is not billed."""

    events: list


class Invalid(Exception):
    """The request breaks a rule of the API."""


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def only(given, allowed):
    require(not (extra := set(given) - set(allowed.split())), f"Unknown parameter: {sorted(extra)}")


@dataclass(eq=False)
class Call:
    model: str
    texts: list = field(repr=False)
    limit: int
    schema: dict | None = field(repr=False)
    task: str
    tools: list
    files: list
    """The media type of each."""
    cached_texts: int
    """How many of the texts the cache may keep."""
    body: dict = field(default=None, repr=False)
    headers: dict = field(default=None, repr=False)
    received: float = 0
    began: float | None = None
    cost: float = 0.0
    cache_read: int = 0
    input_cost: float = 0.0
    uncached_input_cost: float = 0.0

    @property
    def text(self):
        return "\n\n".join(self.texts)

    @property
    def shared(self):
        return "\n\n".join(self.texts[:-1])

    @property
    def own(self):
        return self.texts[-1]


@dataclass
class Answer:
    text: str
    stop: str
    """One of end_turn, max_tokens and refusal, as the Claude stand-in's scripts say it."""
    pages: list
    """One for each search. The first is cited."""
    read: int
    """All the input tokens, those from the cache included."""
    cache_read: int
    cache_write: int
    written: int
    thought: int
    cost: float

    @property
    def halves(self):
        return self.text[: len(self.text) // 2], self.text[len(self.text) // 2 :]


def objects_in(schema):
    if isinstance(schema, dict):
        yield schema
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from objects_in(part)


def check_strict(format):
    """OpenAI's rules for a schema that it is to enforce."""
    require(format.get("strict") is True, "The stand-in wants a strict schema.")
    for part in objects_in(format["schema"]):
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false.")
            require(set(part.get("required", ())) == set(part["properties"]), "Every property must be required.")


def media_type(data_url):
    require(";base64," in data_url, "A file must be a data address.")
    return data_url.removeprefix("data:").partition(";")[0]


def openai_error(message, code=None, kind="invalid_request_error"):
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}
