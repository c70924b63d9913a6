"""The pieces that reply schemas are built from.

Each piece is cached, so the ten calls of a wave get the very same schema: it is built once, and a schema that differed
would lose the prompt cache. A text's `least` and `room` bind small models only, which otherwise stop too soon or never.
"""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, create_model

_NOTHING = {"", "none", "n/a", "null", "-"}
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


@_cached
def one_of(*values: str) -> Any:
    """The API enforces an enum, but not its capitalisation."""
    spelling = {value.casefold(): value for value in values}
    respell = BeforeValidator(lambda given: spelling.get(str(given).strip().casefold(), given))
    schema = Field(json_schema_extra=partial(_as_enum, list(values)))
    return Annotated[Literal[values], respell, schema]


@_cached
def several(item: Any, most: int, fewest: int = 0) -> Any:
    """The API cannot bound a list, and one item too many is no reason to pay for another reply."""

    def tidy(items: list[Any]) -> list[Any]:
        kept = [each for index, each in enumerate(items) if each and each not in items[:index]]
        if fewest and not kept:
            raise ValueError("must not be empty")
        return kept[:most]

    limits = Field(json_schema_extra={"minItems": fewest, "maxItems": most})
    return Annotated[list[item], AfterValidator(tidy), limits]


@_cached
def dispensable(items: Any) -> Any:
    """A list that is asked for like any other, but whose absence is not worth paying for another reply."""
    return Annotated[items, Field(default_factory=list)]


@_cached
def shape(title: str, /, **fields: Any) -> type[BaseModel]:
    """An object whose fields are all required. A model writes them in this order, so reasons go before choices."""
    closed: dict[str, Any] = {"required": list(fields), "additionalProperties": False}
    return create_model(title, __config__=ConfigDict(json_schema_extra=closed), **fields)


@_cached
def json_schema(reply: type[BaseModel], *, small: bool) -> dict[str, Any]:
    schema = reply.model_json_schema()
    return schema if small else _without_room(schema)


def _without_room(schema: dict[str, Any]) -> dict[str, Any]:
    kept = ((key, value) for key, value in schema.items() if key not in ("maxLength", "minLength"))
    return {key: _without_room(value) if isinstance(value, dict) else value for key, value in kept}


def _as_enum(values: list[Any], schema: dict[str, Any]) -> None:
    schema.pop("const", None)  # Pydantic's spelling of an enum with one value.
    schema["enum"] = values


def _marked_if_cut(room: int) -> BeforeValidator:
    """A local model that runs out of room is stopped in mid-sentence."""

    def mark(value: object) -> object:
        cut = isinstance(value, str) and len(value) == room and not value.rstrip().endswith(tuple(".!?。"))
        return f"{value}…" if cut else value

    return BeforeValidator(mark)


def _or_nothing(value: str) -> str:
    return "" if value.strip().casefold().rstrip(".") in _NOTHING else value.strip()
