"""What the providers that call a server have in common."""

import json
from collections.abc import Callable

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Prompt, ProviderDown
from council_daemon.models.spend.prices import Catalogue, Model

CHECK_SECONDS = 10
"""How long a free check of a model may take."""
LONGEST_REPLY = 15
"""In units of `stall_seconds`. Pings can keep a stream that says nothing from ever timing out."""
LESS_TO_READ = "Link fewer or shorter notes and files, or choose a model with a larger context."


def priced(catalogue: Catalogue, model: str) -> Model:
    """A model with no known price fails its call for good, since its spend could not be capped."""
    try:
        return catalogue.model(model)
    except Fault as fault:
        raise CallFailed(fault.cause, fault.remedy, final=True) from None


def current_key(read: Callable[[], str | None]) -> str:
    """The key, or nothing. A key file that cannot be read holds every call, as a missing key does."""
    try:
        return (read() or "").strip()
    except Fault as fault:
        raise ProviderDown(fault.cause, fault.remedy) from None


def billed_text(prompt: Prompt) -> str:
    """All of a prompt's text that counts towards its tokens, the schema included."""
    return prompt.system + prompt.shared + prompt.own + json.dumps(prompt.schema)
