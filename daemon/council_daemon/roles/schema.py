"""The pieces that reply schemas are built from.

Each piece is cached, so the ten calls of a wave get the very same schema: it is built once, and a schema that differed
would lose the prompt cache. A text's `least` and `room` bind small models only, which otherwise stop too soon or never.
"""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    create_model,
)

_NOTHING = {"", "none", "n/a", "null", "-"}
_LABELS = "x-labels"
_cached = lru_cache(maxsize=128)


@_cached
def text(room: int, least: int = 1) -> Any:
    limits = Field(json_schema_extra={"minLength": least, "maxLength": room})
    return Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), _marked_if_cut(room), limits]


@_cached
def optional_text(room: int) -> Any:
    limits = Field(json_schema_extra={"maxLength": room})
    return Annotated[str, AfterValidator(_or_nothing), _marked_if_cut(room), limits]


@_cached
def line(room: int) -> Any:
    return Annotated[optional_text(room), AfterValidator(lambda value: " ".join(value.split()))]


@_cached
def number(lowest: int, highest: int) -> Any:
    return Annotated[int, Field(ge=lowest, le=highest)]


def one_of(*values: str) -> Any:
    """One of our own words, or a member's slug. The API enforces an enum, but not its capitalisation."""
    return labelled("", also=values)


@_cached
def labelled(noun: str, *words: str, also: tuple[str, ...] = ()) -> Any:
    """One of the user's `words`, or of ours in `also`. In a vendor's schema the first is `noun_1`.

    Either the label or the words are accepted, and the words are what is read.
    """
    labels = {f"{noun}_{number}": each for number, each in enumerate(words, 1)}
    spelling = {each.casefold(): each for each in (*words, *also)} | labels
    respell = BeforeValidator(lambda given: spelling.get(str(given).strip().casefold(), given))
    schema = Field(json_schema_extra=partial(_as_enum, [*words, *also], labels))
    return Annotated[Literal[(*words, *also)], respell, schema]


@_cached
def several(item: Any, most: int, fewest: int = 0, *, keep_all: bool = False) -> Any:
    """The API cannot bound a list, and one item too many is no reason to pay for another reply."""

    def tidy(items: list[Any]) -> list[Any]:
        kept = [each for index, each in enumerate(items) if each and each not in items[:index]]
        if fewest and not kept:
            raise ValueError("must not be empty")
        return kept if keep_all else kept[:most]

    limits = Field(json_schema_extra={"minItems": fewest, "maxItems": most})
    return Annotated[list[item], AfterValidator(tidy), limits]


@_cached
def or_else(kind: Any, default: Any) -> Any:
    """A field that is asked for, and whose absence is no reason to pay for another reply."""
    return Annotated[kind, Field(default_factory=lambda: default)]


@_cached
def amount() -> Any:
    return Annotated[float, Field(allow_inf_nan=False)]


@_cached
def shape(title: str, /, **fields: Any) -> type[BaseModel]:
    """An object whose fields are all required. A model writes them in this order, so reasons go before choices."""
    closed: dict[str, Any] = {"required": list(fields), "additionalProperties": False}
    return create_model(title, __config__=ConfigDict(json_schema_extra=closed), **fields)


@_cached
def json_schema(reply: type[BaseModel], *, small: bool) -> dict[str, Any]:
    schema = reply.model_json_schema()
    return schema if small else _without_room(schema)


def for_sending(schema: dict[str, Any], *, local: bool) -> tuple[dict[str, Any], dict[str, str]]:
    """The schema as a provider gets it, and the words behind each label in it, for the prompt to explain.

    Vendors keep schemas apart from prompts, on terms that allow nothing personal. A local model gets the words.
    """
    legend: dict[str, str] = {}

    def rewrite(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(rewrite, part))
        if not isinstance(part, dict):
            return part
        sent = {key: rewrite(value) for key, value in part.items() if key != _LABELS}
        if not local and (labels := part.get(_LABELS)):
            legend.update(labels)
            sent["enum"] = [*labels, *part["enum"][len(labels) :]]
        return sent

    return rewrite(schema), legend


def _without_room(schema: dict[str, Any]) -> dict[str, Any]:
    kept = ((key, value) for key, value in schema.items() if key not in ("maxLength", "minLength"))
    return {key: _without_room(value) if isinstance(value, dict) else value for key, value in kept}


def _as_enum(values: list[Any], labels: dict[str, str], schema: dict[str, Any]) -> None:
    schema.pop("const", None)  # Pydantic's spelling of an enum with one value.
    schema["enum"] = values
    if labels:
        schema[_LABELS] = labels


def _marked_if_cut(room: int) -> BeforeValidator:
    """A small model that runs out of room is stopped in mid-sentence. The context is the model's profile."""

    def mark(value: object, info: ValidationInfo) -> object:
        cut = isinstance(value, str) and len(value) == room and not value.rstrip().endswith(tuple(".!?。"))
        return f"{value}…" if cut and info.context and info.context.small else value

    return BeforeValidator(mark)


def _or_nothing(value: str) -> str:
    return "" if value.strip().casefold().rstrip(".") in _NOTHING else value.strip()
