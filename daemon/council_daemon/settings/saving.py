"""Writing one setting into the user's file, and leaving the rest of it as they wrote it."""

import json
import re

import yaml

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.settings.places import read_if_there, settings_file


def save_setting(name: str, value: str) -> None:
    file = settings_file().resolve()  # It may be a link into a folder of dotfiles.
    before = read_if_there(file)
    line = f"{name}: {value if value.isalpha() else json.dumps(value, ensure_ascii=False)}"
    after, found = re.subn(rf"(?im)^{name}[ \t]*:.*?(?=[ \t]+#|$)", lambda _: line, before, count=1)
    if not found:
        after = f"{before.rstrip()}\n{line}\n".lstrip("\n")
    if _others(after, name) != _others(before, name):
        raise Fault(f"{file} is laid out in a way that only you can edit.", f"Put this in it: {line}")
    files.make_folder(file.parent, mode=0o700)
    files.replace(file, after, within=file.parent, mode=file.stat().st_mode & 0o777 if before else None)


def _others(text: str, name: str) -> object:
    try:
        return {key: value for key, value in (yaml.load(text, yaml.BaseLoader) or {}).items() if key.lower() != name}
    except yaml.YAMLError:
        return None
