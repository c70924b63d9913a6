"""Running the daemon inside a program."""

from collections.abc import Callable, Mapping

from council_daemon.api.vaults import VaultPath, open_vault, read_settings
from council_daemon.engine import serving
from council_daemon.engine.stopping import Stop
from council_daemon.models.call import Provider
from council_daemon.settings import Settings
from council_daemon.settings.loading import load_settings


async def serve(
    vault: VaultPath,
    settings: Settings | None = None,
    *,
    once: bool = False,
    take_over: bool = False,
    providers: Mapping[str, Provider] | None = None,
    on_ready: Callable[[], None] = lambda: None,
    stop: Stop | None = None,
    reload: Callable[[], Settings] | None = None,
) -> None:
    """Set the vault up if needed, and serve it. With `once`, do all that can be done now and return.

    `providers` replaces the built-in providers of the same names, such as `claude`.
    `stop` ends it after the replies on their way; cancelling ends it at once, and charges those at an estimate.
    Without `settings` it follows the settings file. Given settings are kept, unless `reload` makes new ones.
    """
    if settings is None:
        settings, reload = read_settings(), reload or load_settings
    opened = open_vault(vault, settings)
    await serving.serve(
        opened,
        settings,
        once=once,
        take_over=take_over,
        providers=providers,
        on_ready=on_ready,
        stop=stop,
        reload=reload,
    )
