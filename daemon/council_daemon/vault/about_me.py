"""`About me.md`, the user's own profile, which every request reads once they have written in it."""

import re
from contextlib import suppress
from pathlib import Path

from council_daemon import files, placeholders
from council_daemon.faults import Fault, Waiting
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.notes import Note
from council_daemon.vault.paths import Vault

FILE = "About me.md"
TYPE = "council-about-me"

_OFFERED = "council_about_me"
"""The home note and `Daemon.md` hold this since the profile came to be, so that a deleted one is not made again."""
_HOUSEKEEPING = re.compile(
    r"type|council|cssclasses|tags|aliases|title|date|u?id|linter-.*|.*(created|modified|updated).*"
)
"""The properties that formatters and plugins add by themselves."""
_TITLE = re.compile(r"\A\s*#+ +about me *$", re.IGNORECASE | re.MULTILINE)


def offer(vault: Vault, template: str) -> list[Path]:
    """Create the note, unless that was done before or the name is taken. Return it if it was created."""
    if any(map(_says_offered, (vault.daemon_note, vault.council / "Council.md"))) or _named_so(vault):
        return []
    path = vault.council / FILE
    return [path] if files.create(path, template, within=vault.council) else []


def written_in(vault: Vault, template: str) -> list[Path]:
    """The note, if it has its type and the user has added to it. Whether it may be read is not decided here."""
    placeholders.require(vault.council / FILE)
    return [path for path in _named_so(vault) if path.is_file() and _has_additions(path, template)]


def is_profile(note: Note) -> bool:
    return TYPE in map(str.lower, note.values("type"))


def own_words(note: Note) -> Note:
    """The note without its comments, which hold our prompts, and without what a formatter adds."""
    shown = _TITLE.sub("", "\n".join(line.rstrip() for line in markdown.outline(note.body).shown))
    facts = {
        name: value
        for name, value in note.properties.items()
        if value not in (None, "", []) and not _HOUSEKEEPING.fullmatch(name)
    }
    return Note(facts, re.sub(r"\n\n\n+", "\n\n", shown).strip())


def _has_additions(path: Path, template: str) -> bool:
    """Words typed inside a comment count, and so does a note that cannot be parsed: the user must hear of both."""
    with suppress(OSError):
        try:
            note = notes.read(path)
        except Fault:
            with path.open("rb") as file:
                return TYPE.encode() in file.read(notes.MAX_PROPERTY_BYTES)
        own = own_words(note)
        return is_profile(note) and bool(own.properties or own.body or _words(note.body) - _words(template))
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _named_so(vault: Vault) -> list[Path]:
    """In any letter case, since a phone that syncs the vault cannot tell two such names apart."""
    return [path for path in sorted(vault.council.glob("[Aa]*")) if path.name.lower() == FILE.lower()]


def _says_offered(path: Path) -> bool:
    try:
        return _OFFERED in notes.read_text(path)
    except (OSError, Fault, Waiting):
        return False
