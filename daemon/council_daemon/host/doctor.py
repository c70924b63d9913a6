"""Checks all that a session depends on, and gives a remedy for each fault. It changes no file."""

import os
import shlex
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from council_daemon.context.places import unmatched_exclusion
from council_daemon.faults import Fault
from council_daemon.host import alerts, autostart, watcher
from council_daemon.models.call import CallFailed, Transient
from council_daemon.models.providers.claude import Claude
from council_daemon.models.providers.embedded import Embedded
from council_daemon.models.providers.roster import hosted_provider
from council_daemon.models.providers.vendor import VendorProvider
from council_daemon.models.spend.prices import Catalogue, newest
from council_daemon.roles import lineup
from council_daemon.settings import Settings
from council_daemon.settings.key import is_stored, load_key, variable_with_key
from council_daemon.settings.places import key_file, settings_file, state_dir
from council_daemon.settings.values import read_model
from council_daemon.settings.vendors import CHATGPT, LOCAL, VENDORS, Vendor, split_model, title_of, vendor_of
from council_daemon.vault import members, setup, template_updates
from council_daemon.vault.paths import Vault

_RETIREMENT_WARNING = timedelta(days=90)
_MAKE_WRITABLE = "Make it a folder that you may write in."


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "fault"]
    subject: str
    text: str
    remedy: str = ""

    @classmethod
    def of(cls, subject: str, fault: Fault, level: Literal["warning", "fault"] = "fault") -> "Finding":
        return cls(level, subject, fault.cause, fault.remedy)


async def examine(settings: Settings, vault: Vault | None) -> AsyncIterator[Finding]:
    """Findings come as they are made, since the last ones wait for the network."""
    checks = [_settings(settings), _state_folder(), _alerts(settings), _service(settings)]
    if vault:
        checks += [_vault(vault), _folder(vault, settings), _exclusions(vault, settings), _watches(vault, settings)]
    for check in checks:
        for finding in check:
            yield finding
    stored = (name for name in VENDORS if is_stored(name))
    for name in dict.fromkeys((*lineup.vendors_in_use(settings), *stored)):
        async for finding in _vendor(settings.vendors[name], settings, vault):
            yield finding
    if settings.provider == LOCAL or settings.local_url or settings.local_model:
        yield await _local(settings)


def _settings(settings: Settings) -> Iterator[Finding]:
    file = settings_file()
    source = f"Read {file}." if file.exists() else f"There is no {file}, and none is needed."
    caps = f"The caps are ${settings.session_cap:.2f} a session and ${settings.monthly_cap:.2f} a month."
    yield Finding("ok", "settings", f"{source} {caps}")


def _state_folder() -> Iterator[Finding]:
    if not _is_writable(state_dir()):
        yield Finding("fault", "state", f"{state_dir()} cannot be written.", _MAKE_WRITABLE)


def _vault(vault: Vault) -> Iterator[Finding]:
    if not vault.council.resolve().is_relative_to(vault.root):
        yield Finding("fault", "vault", f"{vault.council} leads out of the vault.", "Put a real folder in its place.")
    elif not _is_writable(vault.council):
        yield Finding("fault", "vault", f"{vault.council} cannot be written.", _MAKE_WRITABLE)
    elif not setup.is_set_up(vault):
        yield Finding("warning", "vault", f"{vault.root} has no council yet.", "`council-daemon run` sets it up.")
    else:
        yield Finding("ok", "vault", f"{vault.root} is set up, and can be written.")
        for path, fault in members.read_members(vault)[1]:
            yield Finding("warning", "members", f"{vault.relative(path)}: {fault.cause}", fault.remedy)
        yield from _template(vault)


def _template(vault: Vault) -> Iterator[Finding]:
    command = f"`council-daemon init {shlex.quote(str(vault.root))} --update`"
    if unedited := template_updates.replaceable(vault):
        cause = f"This version has newer views, styles or personas for {len(unedited)} of the vault's files."
        yield Finding("warning", "template", cause, f"Run {command}. It keeps any file that you have edited.")
    for path in setup.outdated(vault):
        if path not in unedited:
            cause = f"{vault.relative(path)} comes from an older version, and you have edited it."
            yield Finding("warning", "template", cause, f"To get the new one, move yours away and run {command}.")


def _folder(vault: Vault, settings: Settings) -> Iterator[Finding]:
    if vault.folder.casefold() != Path(settings.folder).as_posix().casefold():
        cause = f"The council is not in {settings.folder}. It was found in {vault.folder}, and is served there."
        remedy = "Set `folder` to that, and correct the folder in the filter of council-members.base."
        yield Finding("warning", "folder", cause, remedy)


def _exclusions(vault: Vault, settings: Settings) -> Iterator[Finding]:
    if fault := unmatched_exclusion(vault, settings.exclude):
        yield Finding.of("settings", fault)


def _watches(vault: Vault, settings: Settings) -> Iterator[Finding]:
    limit_file = Path("/proc/sys/fs/inotify/max_user_watches")
    if settings.polling or watcher.is_remote(vault.root):
        yield Finding("ok", "watching", "Changes are found by polling.")
    elif limit_file.exists():
        needed, limit = sum(1 for _ in os.walk(vault.root)), int(limit_file.read_text())
        text = f"The vault takes {needed:,} of your {limit:,} inotify watches."
        if needed > limit / 2:  # Obsidian and a sync tool may each want as many.
            yield Finding("warning", "watching", f"{text} Other programs share them.", watcher.MORE_WATCHES)
        else:
            yield Finding("ok", "watching", text)


def _alerts(settings: Settings) -> Iterator[Finding]:
    if settings.notify:
        fault = alerts.open_channels(settings.notify)[1]
        yield Finding.of("alerts", fault) if fault else Finding("ok", "alerts", "Every URL is valid. None was tried.")


def _service(settings: Settings) -> Iterator[Finding]:
    service = autostart.for_system()
    try:
        status = service.status()
    except Fault as fault:
        yield Finding.of("service", fault)
        return
    if status is None:
        yield Finding("ok", "service", "Not installed.")
        return
    if status.running:
        yield Finding("ok", "service", f"Running (pid {status.pid}).")
    else:
        remedy = f"Start it again with `council-daemon service install VAULT`. Its log says why: {service.log()}"
        yield Finding("fault", "service", f"Installed, but not running ({status.state}).", remedy)
    for name in lineup.vendors_in_use(settings):
        if name not in (*settings.servers, CHATGPT) and not is_stored(name):
            text = f"No key is stored for {title_of(name)}, and the service cannot see your shell's."
            remedy = "Run `council-daemon service install` on a terminal, which offers to store it."
            yield Finding("warning", "service", text, remedy)
    if advice := service.lingering_advice():
        yield Finding.of("service", advice, "warning")


async def _vendor(vendor: Vendor, settings: Settings, vault: Vault | None) -> AsyncIterator[Finding]:
    provider, file = hosted_provider(vendor, settings), key_file(vendor.name)
    if os.name == "posix" and file.exists() and file.stat().st_mode & 0o077:
        yield Finding("warning", "key", f"Other users may read {file}.", "Run chmod 600 on it.")
    try:
        priced, usable = [], []
        for model in _models(vendor, settings, vault):
            try:
                Catalogue(settings.prices).model(model)
                priced.append(model)
            except Fault as fault:
                yield Finding.of("model", fault)
        for model in priced:
            yield (finding := await _model(provider, model))
            if finding.level != "fault":
                usable.append(model)
        if usable and load_key(vendor.name):
            source = variable_with_key(vendor.name) or file
            kind = "sign-in" if vendor.name == CHATGPT else "key"
            yield Finding("ok", "key", f"{vendor.title} accepts the {kind} in {source}.")
        researcher = lineup.plain(settings.researcher_model)
        may_pay = settings.monthly_cap > 0 and vendor.name in lineup.vendors_in_use(settings)
        if isinstance(provider, Claude) and researcher in usable and may_pay:
            yield await _web(provider, researcher)
    except Fault as fault:  # No key, no credit, no network: every further check would say the same.
        yield Finding.of(vendor.title, fault)
    finally:
        await provider.close()


def _models(vendor: Vendor, settings: Settings, vault: Vault | None) -> list[str]:
    """The vendor's models in the settings, and any that a persona names in full and not just by its line."""
    vendors = lineup.vendors_for(settings.provider, settings)
    usual = lineup.models_for(settings.provider, vendors, settings) if vendors else []
    personas = members.read_members(vault)[0] if vault else ()
    wishes = (
        name
        for persona in personas
        for name in (persona.model, persona.debate_model)
        if split_model(name)[1] and not newest(name)
    )
    models = {
        lineup.plain(read_model(name))
        for name in (*usual, *settings.member_models, *wishes)
        if vendor_of(name) == vendor.name
    }
    return sorted(models or lineup.models_for(vendor.name, (vendor.name,), settings))


async def _model(provider: Claude | VendorProvider, model: str) -> Finding:
    try:
        if isinstance(provider, Claude):
            if ending := await _ending(provider, model):
                return Finding("warning", "model", ending, "Name a newer model in the settings or the persona.")
        elif not await provider.lists(model):
            text = f"{model} could not be looked up: its address gave no list of models."
            return Finding("warning", "model", text, "Check the address.")
    except CallFailed as fault:
        return Finding.of("model", fault)
    return Finding("ok", "model", f"{model} is available, and has a price.")


async def _ending(claude: Claude, model: str) -> str:
    """A sentence, if the model is on its way out. Raises CallFailed if it cannot be used at all."""
    status = await claude.check_model(model)
    with suppress(Transient):
        await claude.verify(model)
    retires, is_deprecated = status.retires_at and status.retires_at.date(), status.lifecycle == "deprecated"
    if retires and (is_deprecated or retires < date.today() + _RETIREMENT_WARNING):
        return f"{model} retires on {retires}."
    return f"{model} is deprecated." if is_deprecated else ""


async def _web(claude: Claude, model: str) -> Finding:
    try:
        reply = await claude.check_web(model)
    except CallFailed as fault:
        return Finding.of("web", fault)
    text = f"Search is allowed. Asking cost ${reply.usage.cost_usd:.3f}."
    if reply.notices:
        remedy = "An administrator can change that in the Claude Console."
        return Finding("warning", "web", " ".join([text, *reply.notices]), remedy)
    return Finding("ok", "web", text)


async def _local(settings: Settings) -> Finding:
    server, model = settings.local_server, settings.local_model or ""
    provider = VendorProvider(server, settings, lambda: load_key(LOCAL)) if server else Embedded(settings, print)
    try:
        if isinstance(provider, Embedded):
            return Finding("ok", "local", await provider.check())
        if not model:
            return Finding("fault", "local", "The settings give `local_url`, but no model.", "Set `local_model`.")
        if not await provider.lists(model):
            return Finding("fault", "local", "The server lists no models.", "Add one there, or correct `local_url`.")
        return Finding("ok", "local", f"The server at {settings.local_url} offers {model}.")
    except Fault as fault:
        return Finding.of("local", fault)
    finally:
        await provider.close()


def _is_writable(folder: Path) -> bool:
    """Whether files could be made there, making the folder first if need be."""
    nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    return nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)
