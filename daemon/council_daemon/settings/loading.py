"""Loading the settings: one optional YAML file, each overridden by COUNCIL_<NAME> in the environment.

No message here repeats a value, because people paste keys and tokens into the wrong place.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import yaml

from council_daemon.faults import Fault
from council_daemon.settings import READERS, ROLE_MODELS, Settings
from council_daemon.settings.places import key_file, read_if_there, settings_file
from council_daemon.settings.servers import refuse_unknown, refuse_unmixed
from council_daemon.settings.values import is_empty, plain_name
from council_daemon.settings.vendors import MIXED, vendor_of

_PREFIX = "COUNCIL_"
_COLLECTIONS = ("exclude", "notify", "prices", "servers", "member_models")
_KEY_REMEDY = "Remove it. The key goes in ANTHROPIC_API_KEY, or alone in the file {}."

_Entry = tuple[str, Any, str]
"""A name as typed, its value as typed, and where they were found."""


def load_settings(**overrides: Any) -> Settings:
    """The file, then the environment, then `overrides`. An override of None is left out; one of text is checked."""
    values = dict(_checked(_file_entries()))
    if "vault" in values and not values["vault"].is_absolute():
        raise Fault(f"The setting vault in {settings_file()} is a relative path.", "Write it in full, or from ~.")
    values.update(_checked(_environment_entries()))
    for name, value in overrides.items():
        if isinstance(value, str):
            values.update(_checked([(name, value, "on the command line")]))
        elif value is not None:
            values[name] = value
    settings = Settings(**values)
    _refuse_unknown_vendors(settings)
    return replace(settings, budget=min(settings.budget, settings.session_cap))


def _refuse_unknown_vendors(settings: Settings) -> None:
    refuse_unknown(settings.provider, settings.providers, setting="provider")
    for name in ROLE_MODELS:
        refuse_unknown(vendor_of(getattr(settings, name)), settings.vendors, setting=name)
    for model in settings.member_models:
        refuse_unknown(vendor_of(model), settings.vendors, setting="member_models")
    if settings.provider == MIXED:
        refuse_unmixed(settings.member_models)


def _file_entries() -> Iterator[_Entry]:
    path = settings_file()
    if not path.exists() and path.with_suffix(".yml").exists():
        raise Fault(f"{path.with_suffix('.yml')} is not read.", f"Rename it to {path.name}.")
    for name, typed in _yaml(read_if_there(path), str(path), dict).items():
        yield name, typed, f"in {path}"


def _environment_entries() -> Iterator[_Entry]:
    for variable, text in os.environ.items():
        if variable.upper().startswith(_PREFIX):
            name, typed = variable[len(_PREFIX) :], text.strip()
            is_yaml = plain_name(name) in _COLLECTIONS and typed.startswith(("[", "{"))
            yield name, _yaml(typed, variable, object) if is_yaml else typed, "in the environment"


def _checked(entries: Iterable[_Entry]) -> Iterator[tuple[str, Any]]:
    for typed_name, typed, where in entries:
        name = plain_name(typed_name)
        if "sk-ant-" in f"{typed_name} {typed}" or (name.endswith("key") and not is_empty(typed)):
            raise Fault(f"There is a key among the settings {where}.", _KEY_REMEDY.format(key_file()))
        if name not in READERS:
            raise _unknown(name, where)
        if not is_empty(typed):
            try:
                yield name, READERS[name](typed.strip() if isinstance(typed, str) else typed)
            except ValueError as error:
                raise Fault(
                    f"The setting {_spelled(name, where)} {where} cannot be read.", f"Make it {error}."
                ) from None


def _unknown(name: str, where: str) -> Fault:
    nearest = _spelled(get_close_matches(name[:40], READERS, n=1, cutoff=0)[0], where)
    shown = _spelled(name, where) if re.fullmatch(r"[a-z_]{1,30}\d?", name) else "A name"
    return Fault(f"{shown} {where} is not a setting.", f"Remove it, or correct it: the nearest is {nearest}.")


def _spelled(name: str, where: str) -> str:
    return _PREFIX + name.upper() if where == "in the environment" else name


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, and refuses a repeated name: YAML would let a second cap replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := plain_name(str(key.value))) in seen:
                raise yaml.MarkedYAMLError(problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def _yaml(text: str, where: str, shape: type) -> Any:
    remedy = "Write each setting once, as name: value. Indent with spaces, and put single quotes around odd values."
    try:
        document = yaml.load(text, _Loader) or {}
    except (yaml.YAMLError, RecursionError) as error:  # Its own message would quote the line.
        mark = getattr(error, "problem_mark", None)
        raise Fault(f"{where} cannot be read{f', near line {mark.line + 1}' if mark else ''}.", remedy) from None
    if not isinstance(document, shape):
        raise Fault(f"{where} is not a list of names and values.", remedy)
    return document
