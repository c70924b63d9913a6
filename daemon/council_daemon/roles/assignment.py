"""What a role is asked to do in one call, and how its reply is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from council_daemon.models.call import ANOTHER_MODEL, CallFailed, Completion
from council_daemon.protocol.records.material import Data, Persona

Role = Literal["moderator", "researcher", "member", "debate", "scribe", "synthesizer", "auditor"]
"""Each has a setting, `<role>_model`."""
ROLES: tuple[Role, ...] = get_args(Role)

Effort = Literal["low", "medium", "high"]
Reader = Callable[[Completion], Data]


@dataclass(frozen=True)
class Form:
    """The reply that one call asks for."""

    schema: type[BaseModel] | None
    """None asks for prose, from a call with web tools."""
    read: Reader
    variables: Mapping[str, Any] = field(default_factory=dict)
    """For the prompt's template, beside `session`, `call`, `persona`, `memory`, `profile` and `asked`."""


@dataclass(frozen=True)
class Assignment:
    """A task's row and its form, put together for one call."""

    role: Role
    read: Reader
    max_tokens: int
    effort: Effort
    reply: type[BaseModel] | None = None
    persona: Persona | None = None
    reads_sources: bool = False
    context: Mapping[str, Any] = field(default_factory=dict)


def form(reply: type[BaseModel], finish: Callable[[dict[str, Any]], Data], **variables: Any) -> Form:
    """A JSON reply. It is validated, and then `finish` checks what a schema cannot, by raising ValueError."""

    def read(completion: Completion) -> Data:
        try:
            return finish(reply.model_validate_json(completion.text).model_dump(warnings=False))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc'])) or 'reply'}: {each['msg']}" for each in error.errors()[:3])
            complaint = "it was not JSON" if error.errors()[0]["type"] == "json_invalid" else "; ".join(faults)
        except ValueError as error:
            complaint = str(error)
        raise CallFailed(f"The reply was not valid ({complaint}).", ANOTHER_MODEL, paid=completion)

    return Form(reply, read, variables)
