"""Serving a vault: one loop at a time, a new one when the settings need it, and none while another machine serves."""

from collections.abc import Callable, Mapping
from contextlib import aclosing

from council_daemon.engine.loop import Loop
from council_daemon.engine.schedule import pulse_seconds
from council_daemon.engine.served import Clock, local_time
from council_daemon.engine.stopping import Stop, until
from council_daemon.host import heartbeat, ownership
from council_daemon.host.lock import serve_alone, vault_state_dir
from council_daemon.language import ENGLISH, speaking
from council_daemon.models.call import Provider
from council_daemon.settings import Settings
from council_daemon.settings.reloading import LiveSettings
from council_daemon.vault.council_folder import is_blank
from council_daemon.vault.paths import Vault


async def serve(
    vault: Vault,
    settings: Settings,
    *,
    once: bool = False,
    take_over: bool = False,
    now: Clock = local_time,
    providers: Mapping[str, Provider] | None = None,
    on_ready: Callable[[], None] = lambda: None,
    on_rest: Callable[[], object] = lambda: None,
    stop: Stop | None = None,
    reload: Callable[[], Settings] | None = None,
) -> None:
    """Serve a vault until it is stopped or cancelled. `on_rest` is called whenever nothing is under way or due.

    With `once` it returns at the first rest. It then watches nothing, and waits for no provider and no typist.
    `reload` is called for new settings whenever their file changes.
    """
    stop, live = stop or Stop(), LiveSettings(settings, reload)
    may_seed = _may_seed(vault)
    with serve_alone(vault.root):
        while not stop.asked.is_set():
            live.refresh()
            try:
                loop = Loop(
                    vault,
                    live,
                    stop,
                    once=once,
                    take_over=take_over,
                    may_seed=may_seed,
                    now=now,
                    providers=providers or {},
                )
                with speaking(live.current.language or ENGLISH):
                    async with aclosing(loop), until(loop.wound_down()):
                        await loop.run(on_ready, on_rest)
                if not loop.outdated.is_set():
                    return
                take_over, on_ready = False, lambda: None
                may_seed = may_seed and not loop.has_entered
            except ownership.ServedElsewhere as elsewhere:
                if once:
                    raise
                take_over = may_seed = False
                heartbeat.ready()
                async with until(stop.asked.wait()):
                    await ownership.stand_by(vault, elsewhere, pulse_seconds(settings))


def _may_seed(vault: Vault) -> bool:
    """Whether a daemon that starts now may make a council where there is none. Ask before taking the vault's lock.

    Nobody watches a service start, and what it finds may be a bare mount point, or another drive under the same letter.
    """
    return not heartbeat.is_service() or not (is_blank(vault.root) or vault_state_dir(vault.root).is_dir())
