"""The reply that a call asks for, and how it is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from council_daemon.language import _
from council_daemon.models.call import ANOTHER_MODEL, CallFailed, Completion
from council_daemon.models.profile import Profile
from council_daemon.protocol.records.material import Data
from council_daemon.protocol.records.replies import Prose
from council_daemon.roles.schema import shape, text


@dataclass(frozen=True)
class Form:
    """The reply that one call asks for."""

    schema: type[BaseModel] | None
    """None asks for prose."""
    read: Callable[[Completion, Profile], Data]
    variables: Mapping[str, Any] = field(default_factory=dict)
    """For the prompt's template, beside `session`, `call`, `persona`, `memory`, `profile` and `asked`."""


def form(reply: type[BaseModel], finish: Callable[[dict[str, Any]], Data], **variables: Any) -> Form:
    """A JSON reply. It is validated, and then `finish` checks what a schema cannot, by raising ValueError."""

    def read(completion: Completion, profile: Profile) -> Data:
        try:
            return finish(reply.model_validate_json(completion.text, context=profile).model_dump(warnings=False))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc'])) or 'reply'}: {each['msg']}" for each in error.errors()[:3])
            complaint = _("it was not JSON") if error.errors()[0]["type"] == "json_invalid" else "; ".join(faults)
        except ValueError as error:
            complaint = str(error)
        raise CallFailed(
            _("The reply was not valid (%(complaint)s).", complaint=complaint), ANOTHER_MODEL, paid=completion
        )

    return Form(reply, read, variables)


def prose(title: str, profile: Profile, **variables: Any) -> Form:
    """A reply in free prose. The embedded model does not know when to stop, so it writes into one bounded field."""
    if profile.tiny:
        return form(shape(title, text=text(1800, least=400)), Prose.model_validate, **variables)

    def read(completion: Completion, profile: Profile) -> Data:
        if not (written := completion.text.strip()):
            raise CallFailed(_("The reply was empty."), ANOTHER_MODEL, paid=completion)
        return Prose(text=written)

    return Form(None, read, variables)
