"""The file that a link leads to, found as Obsidian finds it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.obsidian.line_ends import with_plain_line_ends
from council_daemon.obsidian.markdown.links import Link, folded


class Files:
    """The files of a vault by name and by alias. Each list is made when it is first needed, and not refreshed."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def path_of(self, link: Link, origin: str) -> str | None:
        """The vault path that a link leads to. `origin` is the note that holds it."""
        if link.foreign or self.is_in_another_vault(link):
            return None
        return _best(link.target, origin, self._by_name) if link.target else origin

    def moved(self, path: str) -> str | None:
        """Where a file of this name is now, if anywhere."""
        return _best(posixpath.basename(path), path, self._by_name)

    def is_in_another_vault(self, link: Link) -> bool:
        return folded(link.vault) not in ("", folded(self._root.name))

    def with_alias(self, alias: str) -> list[str]:
        return self._by_alias.get(folded(alias), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths_by_name = defaultdict(list)
        folders = [""]
        while folders:
            folder = folders.pop()
            for entry in _visible(f"{self._root}/{folder}"):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                else:
                    name = placeholders.real_name(entry.name)
                    paths_by_name[folded(name)].append(folder + name)
        return paths_by_name

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        paths_by_alias = defaultdict(list)
        for path in (path for name, paths in self._by_name.items() if name.endswith(".md") for path in paths):
            for alias in _aliases(self._root / path):
                paths_by_alias[alias].append(path)
        return paths_by_alias


def resolve(root: Path, links: Sequence[Link], origin: str) -> dict[Link, str]:
    """The vault path of each link that leads to a file by its name, from one walk."""
    files = Files(root)
    return {link: path for link in links if (path := files.path_of(link, origin))}


def _aliases(file: Path) -> set[str]:
    try:
        if not file.is_file():
            return set()
        with file.open("rb") as opened:
            head = opened.read(notes.MAX_PROPERTY_BYTES)
        if b"alias" not in head.lower():
            return set()
        note = notes.parse(with_plain_line_ends(head.decode("utf-8-sig", errors="replace")))
    except (OSError, Fault):
        return set()
    aliases = note.values("aliases") + note.values("alias")
    return {folded(alias.strip()) for value in aliases for alias in (value, *value.split(","))}


def _visible(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from (entry for entry in entries if not placeholders.real_name(entry.name).startswith("."))
    except OSError:  # A link into a folder that cannot be listed is reported as leading nowhere.
        return


def _best(target: str, origin: str, paths_by_name: dict[str, list[str]]) -> str | None:
    """The exact path first; then the shortest that ends that way, below the linking note's folder before elsewhere."""
    if "." not in posixpath.basename(target) or folded(posixpath.basename(target)) not in paths_by_name:
        target += ".md"
    here = posixpath.dirname(origin)
    anchored = target.startswith(("/", "./", "../"))
    if target.startswith(("./", "../")):
        target = posixpath.normpath(posixpath.join(here, target))
    target = target.lstrip("/")
    key = folded(target)

    def distance(path: str) -> tuple[bool, bool, int, bool, str]:
        return folded(path) != key, not path.startswith(f"{here}/"), len(path), not path.endswith(target), path

    candidates = paths_by_name.get(posixpath.basename(key), [])
    fitting = (
        path for path in candidates if folded(path) == key or (not anchored and folded(path).endswith(f"/{key}"))
    )
    return min(fitting, key=distance, default=None)
