"""What a role is asked to do in one call, and how its reply is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from council_daemon.models.call import ANOTHER_MODEL, CallFailed, Completion
from council_daemon.protocol.material import Data, Persona

Role = Literal["moderator", "researcher", "member", "debate", "scribe", "synthesizer"]
"""Each has a setting, `<role>_model`."""
ROLES: tuple[Role, ...] = get_args(Role)

Reader = Callable[[Completion], Data]


@dataclass(frozen=True)
class Assignment:
    role: Role
    read: Reader
    max_tokens: int
    """Thinking included. It is what a call reserves, not what it is expected to cost."""
    effort: Literal["low", "medium", "high"]
    reply: type[BaseModel] | None = None
    """None asks for prose, from a call with web tools."""
    persona: Persona | None = None
    reads_sources: bool = False
    context: Mapping[str, Any] = field(default_factory=dict)
    """For the template, beside `session`, `call`, `persona`, `memory` and `local`."""


def reading(reply: type[BaseModel], finish: Callable[[dict[str, Any]], Data]) -> Reader:
    """Validate a reply, then let `finish` check what a schema cannot, by raising ValueError."""

    def read(completion: Completion) -> Data:
        try:
            return finish(reply.model_validate_json(completion.text).model_dump())
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc'])) or 'reply'}: {each['msg']}" for each in error.errors()[:3])
            complaint = "it was not JSON" if error.errors()[0]["type"] == "json_invalid" else "; ".join(faults)
        except ValueError as error:
            complaint = str(error)
        raise CallFailed(f"The reply was not valid ({complaint}).", ANOTHER_MODEL, paid=completion)

    return read


def staff(personas: tuple[Persona, ...], slug: str) -> Persona | None:
    return next((persona for persona in personas if persona.slug == slug), None)
