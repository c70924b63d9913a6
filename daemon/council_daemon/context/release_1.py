"""Release 1's way to gather sources, in which the caller judges earlier sessions. `moves` gives it its old path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from council_daemon.context import privacy, sources
from council_daemon.protocol.material import Source
from council_daemon.protocol.reach import Reach
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault


@dataclass(frozen=True)
class Rules:
    exclude: Sequence[str] = ()
    local: bool = False
    private: bool = False
    vision: bool = False
    used: Sequence[Source] = ()
    request: str = ""
    local_by_default: bool = False
    started_by: Callable[[str], str | None] = lambda path: None


def gather(
    vault: Vault, text: str, *, origin: str, rules: Rules, session_text: Callable[[str], str]
) -> tuple[Source, ...]:
    """`session_text` gives what may be told of an earlier session, or raises Fault."""

    class CallersAccess(privacy.Access):
        def started_by(self, path: str) -> str | None:
            return rules.started_by(path)

        def _check_session(self, id: str) -> privacy.Readable:
            session_text(id)
            return privacy.Readable(session=id)

    reach = Reach(frozenset(() if rules.local else ("claude",)), web=False, private=rules.private)
    settings = Settings(exclude=list(rules.exclude), provider="local" if rules.local_by_default else "claude")
    access = CallersAccess(vault, reach, settings, request=rules.request)
    reader = sources.Reader(
        access, session_text, takes_pdfs=not rules.local, takes_images=rules.vision or not rules.local
    )
    found = reader.gather(text, origin, rules.used)
    return tuple(source for source in found if not source.name.partition("#")[0].lower().endswith(".base"))
