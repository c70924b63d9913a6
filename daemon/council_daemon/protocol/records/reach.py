"""How far a session's words may travel. It says nothing of what a model can do: that is the model's profile."""

from dataclasses import dataclass

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.language.numbers import listed


@dataclass(frozen=True)
class Reach:
    vendors: frozenset[str]
    """Who may be sent the session's words. With none, they go only to the user's own model."""
    web: bool
    """Whether the topic lines that the user ticked may go to a web search."""
    private: bool
    """A private session leaves no memory, and its question is shown in no list, log or alert."""
    confined: bool = False
    """Later sessions may read what this one wrote only if they have no other vendor."""

    @property
    def local(self) -> bool:
        return not self.vendors

    def refusal_to_read(self, author: "Reach") -> Fault | None:
        """Why a session with this reach may not read what one with the `author`'s wrote, if it may not."""
        if author.local and not self.local:
            return Fault(_("It belongs to a local session."), _("Link it from a request that has provider: local."))
        if author.confined and not self.vendors <= author.vendors:
            kept_to = sorted(author.vendors)
            cause = _("It belongs to a session that was kept to %(names)s.", names=listed(list(kept_to)))
            return Fault(cause, _("Link it from a request that has provider: %(kept_to)s.", kept_to=kept_to[0]))
        if author.private and not self.private:
            return Fault(_("It belongs to a private session."), _("Link it from a request that has private: true."))
        return None
