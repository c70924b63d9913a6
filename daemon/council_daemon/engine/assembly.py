"""Building what the sessions share from the settings, and warming it up."""

from collections.abc import Callable, Mapping
from importlib.metadata import version

from council_daemon import files
from council_daemon.engine.dependencies import Clock, Dependencies
from council_daemon.engine.session.history import History
from council_daemon.engine.session.pauses import Pauses
from council_daemon.engine.session.summaries import Summaries
from council_daemon.engine.watch.indexer import Indexer
from council_daemon.engine.watch.stillness import Stillness
from council_daemon.engine.workers import Workers
from council_daemon.host.alerts import Alerts
from council_daemon.host.git import Git
from council_daemon.host.lock import vault_state_dir
from council_daemon.models.call import Provider
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.providers.claude import Claude
from council_daemon.models.spend.ledger import Ledger
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.reports import render
from council_daemon.roles import templates
from council_daemon.settings import Settings
from council_daemon.settings.places import cache_dir, state_dir
from council_daemon.vault.paths import Vault


def assemble(
    vault: Vault,
    settings: Settings,
    providers: Mapping[str, Provider],
    git: Git,
    *,
    once: bool,
    now: Clock,
    look_at: Callable[[str], None],
    changed: Callable[[], None],
    holds_changed: Callable[[], None],
) -> Dependencies:
    """`holds_changed` is called when a provider goes down or comes back."""
    files.make_folder(state_dir(), mode=0o700)
    state = vault_state_dir(vault.root)
    ledger = Ledger(state_dir() / "ledger.sqlite", lambda: now().date())
    cache_key = f"{version('council-daemon')} {settings.auto_promote}"
    workers = Workers()
    return Dependencies(
        vault=vault,
        settings=settings,
        now=now,
        wait_for_provider=not once,
        ledger=ledger,
        dispatcher=Dispatcher(settings, providers, ledger, holds_changed, wait_for_provider=not once),
        alerts=Alerts(settings.notify, vault, state, retry_seconds=settings.retry_seconds),
        summaries=Summaries(state / "sessions.json", cache_key, trusted=not ledger.is_new),
        receipts=Receipts(),
        pauses=Pauses(state),
        workers=workers,
        indexer=Indexer(cache_dir() / "index" / state.name / "notes.sqlite", workers, changed, once=once),
        history=History(state / "history.json"),
        stillness=Stillness(git),
        look_at=look_at,
        changed=changed,
    )


def warm(usual_provider: Provider | None) -> None:
    """Do the slow first-time work now, rather than between a tick and its first call."""
    templates.warm()
    render.warm()
    if isinstance(usual_provider, Claude):
        usual_provider.warm()
