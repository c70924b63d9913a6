"""Bringing a vault's copies of the template up to date, without touching any that the user has edited.

A copy is unedited if it means what some release wrote. `released_templates.yaml` has a fingerprint of each such file.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import partial
from importlib import resources
from pathlib import Path

import yaml

from council_daemon import files
from council_daemon.obsidian import notes
from council_daemon.vault import members, setup, upgrade
from council_daemon.vault.paths import Vault

_YAML_COMMENT = re.compile(r"(?<!\S)#.*")
_OPTIONAL_NAMESPACE = re.compile(r"(?<![\w.])note\.")
"""In a Base `note.date` and `date` are the same, and Obsidian saves either."""


@dataclass(frozen=True)
class Update:
    added: list[Path]
    replaced: list[Path]
    kept: list[Path]
    """They differ from this version's, and are the user's own work."""


def update(vault: Vault, *, example: bool = False) -> Update:
    """Add what is missing, and replace the unedited files of earlier releases. A dismissed member stays away."""
    added = setup.set_up(vault, example=example)
    added += upgrade.add_auditor(vault, members.AUDITOR, setup.shipped_persona(members.AUDITOR))
    done = Update(added=added, replaced=[], kept=[])
    for path, shipped in _differing(vault).items():
        renew = partial(_renewed, vault, path, shipped)  # It looks again, in case the user has saved meanwhile.
        if _is_as_released(vault, path, _text(path)) and files.edit(path, renew, within=vault.root):
            done.replaced.append(path)
        else:
            done.kept.append(path)
    return done


def replaceable(vault: Vault) -> list[Path]:
    """The files that `update` would replace."""
    return [path for path in _differing(vault) if _is_as_released(vault, path, _text(path))]


def fingerprint(vault: Vault, path: Path, text: str) -> str:
    """A hash of what a template file means: not of its line ends, its YAML's style, or the council's folder."""
    if path.suffix == ".base":
        text = f"---\n{_OPTIONAL_NAMESPACE.sub('', text)}\n---\n"
    try:
        note, comments = notes.parse(text), _YAML_COMMENT.findall(notes.split(text)[0])
    except notes.Unreadable:
        return ""
    folder = f"{vault.relative(vault.council)}/"
    spellings = (folder, json.dumps(folder, ensure_ascii=False)[1:-1], "Council/")
    in_paths = re.compile(rf"(?<=[\[\"`])(?:{'|'.join(map(re.escape, spellings))})")
    meaning = _normalised([note.properties, comments, note.body], in_paths)
    return hashlib.sha256(json.dumps(meaning, sort_keys=True).encode()).hexdigest()[:16]


def _normalised(value: object, folder: re.Pattern[str]) -> object:
    if isinstance(value, dict):
        return {name: _normalised(item, folder) for name, item in value.items() if item}
    if isinstance(value, list):
        return [_normalised(item, folder) for item in value]
    return " ".join(folder.sub("", str(value)).split())


def _differing(vault: Vault) -> dict[Path, str]:
    """This version's text for each file that is in the vault and says something else."""
    return {
        path: shipped
        for path, shipped in setup.renewable(vault).items()
        if path.is_file() and fingerprint(vault, path, _text(path)) != fingerprint(vault, path, shipped)
    }


def _is_as_released(vault: Vault, path: Path, text: str) -> bool:
    """A symbolic link is the user's own arrangement, whatever it leads to."""
    releases = yaml.safe_load((resources.files(__package__) / "released_templates.yaml").read_bytes())
    name = path.name if path.suffix == ".css" else path.relative_to(vault.council).as_posix()
    is_linked = path.resolve() != vault.root.resolve() / path.relative_to(vault.root)
    return not is_linked and fingerprint(vault, path, text) in [release.get(name) for release in releases.values()]


def _renewed(vault: Vault, path: Path, shipped: str, present: bytes) -> bytes:
    return shipped.encode() if _is_as_released(vault, path, present.decode("utf-8-sig", "replace")) else present


def _text(path: Path) -> str:
    """A file that cannot be read matches no release, and so is kept."""
    try:
        return notes.read_text(path)
    except (OSError, notes.Unreadable):
        return ""
