"""A reply's schema, tightened so that whatever the embedded model writes under it is a reply that can be used.

Left to the schema alone, a weak model fills a required text with a space, a required list with "None", or its whole
allowance of tokens with digits. The user's own server is not sent these rules: llama.cpp drops a length that has a
pattern beside it.
"""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]

_NOT_NOTHING = r"[^\s./\-aelnouAELNOU]"
"""A character that is in none of "none", "null", "n/a" and "-". A grammar can demand one, but cannot forbid a word."""
_SHORTEST_ROOM = 20


def closed(schema: Schema) -> Schema:
    """Forbid the keys that a schema does not name, or a small model invents them until its tokens run out."""
    return _rewritten(schema, lambda part: part | {"additionalProperties": False} if "properties" in part else part)


def without_blanks(schema: Schema) -> Schema:
    """Every text that is required, and every entry of a list that may not be empty, must say something."""

    def rule(part: Schema) -> Schema:
        if part.get("minItems") and _is_free_text(items := part.get("items", {})):
            return part | {"items": items | {"pattern": _NOT_NOTHING}}
        if part.get("minLength") and _is_free_text(part):
            # The lengths go into the pattern: the runtime gives up on combining a pattern with a long minimum.
            most = part["maxLength"] - 1 if "maxLength" in part else ""
            return {"type": "string", "pattern": rf"^\S[\s\S]{{{part['minLength'] - 1},{most}}}$"}
        return part

    return _rewritten(schema, rule)


def shortened(schema: Schema) -> Schema:
    """With a third of the room for each text. It comes back unchanged once no text can be made shorter."""

    def rule(part: Schema) -> Schema:
        if part.get("maxLength", 0) <= _SHORTEST_ROOM:
            return part
        room = max(part["maxLength"] // 3, _SHORTEST_ROOM)
        return part | {"maxLength": room, "minLength": min(part.get("minLength", 0), room // 3)}

    return _rewritten(schema, rule)


def _is_free_text(part: Schema) -> bool:
    return part.get("type") == "string" and not part.keys() & {"enum", "pattern"}


def _rewritten(schema: Schema, rule: Callable[[Schema], Schema]) -> Schema:
    result = dict(rule(schema))
    if "items" in result:
        result["items"] = _rewritten(result["items"], rule)
    for group in result.keys() & {"properties", "$defs"}:
        result[group] = {name: _rewritten(part, rule) for name, part in result[group].items()}
    return result
