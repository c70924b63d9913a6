"""Putting the shipped template and snippets into a vault. Once there, they are the user's."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from council_daemon import files, placeholders
from council_daemon.faults import Fault, Waiting
from council_daemon.obsidian import inert, notes
from council_daemon.vault import about_me, upgrade
from council_daemon.vault.council_folder import absence
from council_daemon.vault.paths import Vault
from council_daemon.vault.reserved_names import refuse_users_own

EXAMPLE_QUESTION = "Should I self-host my email or use Fastmail?"

_PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]  # A wheel, or a checkout.
_TEMPLATE = _SHIPPED / "vault-template"
_SNIPPETS = _SHIPPED / "obsidian-snippets"

_UNFINISHED = ".council-seeding"
"""A marker file that exists while members are seeded, so that a crash is not taken for the user's deletions."""
_BREAKS_LINKS = re.compile(r"[#^\[\]|`]|%%")
_VERSION = re.compile(r"council_template\W+(\d{1,9})")
"""Finds a file's template version. It is a comment, except in Bases, where Obsidian drops comments."""


def set_up(vault: Vault, *, example: bool = False) -> list[Path]:
    """Add whatever is missing, overwrite nothing, and return the files that were created."""
    _refuse_unusable_folders(vault)
    files.make_folder(vault.council)
    files.make_folder(_snippets(vault))
    unfinished = vault.council / _UNFINISHED
    if not placeholders.exists(vault.members):
        files.create(unfinished, "", within=vault.council)
        files.make_folder(vault.sessions)  # If it appeared later, the daemon would look through the whole vault again.

    wanted = _members(vault) if unfinished.exists() else {}
    if example:
        wanted[vault.council / "Example request.md"] = _example(vault)
    wanted |= _furniture(vault)
    created = about_me.offer(vault, blank_about_me())  # Before the home note, which says that this was done.
    created += [
        path
        for path, text in wanted.items()
        if files.create(path, text, within=_snippets(vault) if path.suffix == ".css" else vault.council)
    ]
    if unfinished.exists():
        files.remove(unfinished)
    return created


def prepare(vault: Vault, *, may_seed: bool = True) -> None:
    """Set the vault up if it never was, and clear away what a crash left outside the sessions."""
    refuse_users_own(vault.daemon_note, "council-daemon")
    refuse_users_own(vault.receipts_note, "council-receipts")
    if not is_set_up(vault):
        if not may_seed and (fault := absence(vault)):
            raise Fault(fault.cause, "Mount it or put it back. To start afresh there, run `council-daemon init`.")
        set_up(vault)
    if fault := absence(vault):
        raise fault
    upgrade.add_what_is_missing(vault, blank_about_me())
    files.sweep(vault.council, deep=False)  # It may be the whole vault.
    for folder in (vault.members, vault.decisions, vault.council / "templates"):
        if not folder.is_symlink():
            files.sweep(folder)


def is_set_up(vault: Vault) -> bool:
    """Whether `set_up` once finished here, whatever the user has deleted since.

    The signs are ordinary files, because sync carries no hidden ones to a second machine.
    """
    if (vault.council / _UNFINISHED).exists():
        return False
    bases = placeholders.glob(vault.council, "council-*.base")
    return any(bases) or any(placeholders.glob(vault.members, "*/journal.md"))


def outdated(vault: Vault) -> list[Path]:
    """Shipped files that came from an older template. One without a version is the user's own work."""
    stale = []
    for path, shipped in _furniture(vault).items():
        with suppress(OSError, Fault, Waiting):
            theirs, ours = _VERSION.search(notes.read_text(path)), _VERSION.search(shipped)
            if theirs and ours and int(theirs[1]) < int(ours[1]):
                stale.append(path)
    return stale


def renewable(vault: Vault) -> dict[Path, str]:
    """This version's text for each file that a later one may replace. Memory and `About me.md` never are."""
    return _furniture(vault) | {path: text for path, text in _members(vault).items() if path.name == "persona.md"}


def shipped_members() -> Path:
    """The folder of the installed package from which a persona can be copied."""
    return _TEMPLATE / "members"


def blank_memory(slug: str, name: str, filename: str) -> str:
    """An empty journal.md, on-the-user.md or revisit.md for a member that the user added: a shipped one, renamed."""
    model = _read(_TEMPLATE / "members" / "holt" / filename)
    return model.replace("slug: holt", f"slug: {_quoted(slug)}").replace("Magnus Holt", inert.line(name))


def blank_about_me() -> str:
    return _read(_TEMPLATE / about_me.FILE)


def shipped_persona(slug: str) -> str:
    """The text of a shipped member's persona.md."""
    return _read(_TEMPLATE / "members" / slug / "persona.md")


def _refuse_unusable_folders(vault: Vault) -> None:
    if _BREAKS_LINKS.search(vault.folder) or not vault.folder.isprintable():
        raise Fault(
            f"Obsidian cannot link to a folder named {vault.folder!r}.",
            "Set `folder` to a name without # ^ [ ] | %% or backticks.",
        )
    for folder in (vault.council, _snippets(vault).parent, _snippets(vault)):
        if not Path(os.path.realpath(folder)).is_relative_to(vault.root):
            raise Fault(
                f"{folder} leads out of the vault, through a symbolic link or '..', so nothing was written.",
                "Put a real folder inside the vault in its place.",
            )


def _members(vault: Vault) -> dict[Path, str]:
    return {
        vault.council / path.relative_to(_TEMPLATE): _read(path) for path in sorted(_TEMPLATE.glob("members/*/*.md"))
    }


def _furniture(vault: Vault) -> dict[Path, str]:
    """Everything shipped but the members and `About me.md`. The Bases come last, since `is_set_up` goes by them."""
    snippets = {_snippets(vault) / path.name: _read(path) for path in sorted(_SNIPPETS.glob("*.css"))}
    return snippets | {
        vault.council / path.relative_to(_TEMPLATE): _relinked(path, vault)
        for pattern in ("*.md", "templates/*.md", "*.base")
        for path in sorted(_TEMPLATE.glob(pattern))
        if path.name != about_me.FILE
    }


def _example(vault: Vault) -> str:
    request = _relinked(_TEMPLATE / "templates" / "Council request.md", vault)
    return request.replace("\n\n- [ ] ", f"{EXAMPLE_QUESTION}\n\n- [ ] ", 1)


def _relinked(shipped: Path, vault: Vault) -> str:
    """A shipped file's text, with its paths moved from the default folder to this vault's."""
    folder = vault.relative(vault.council)
    prefix = "" if folder == "." else f"{folder}/"
    if shipped.suffix == ".base":
        # A path there is a string in an expression, and always in a YAML block scalar, which needs no more escaping.
        prefix = _quoted(prefix)[1:-1]
    return _read(shipped).replace("Council/", prefix)


def _snippets(vault: Vault) -> Path:
    return vault.root / ".obsidian" / "snippets"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _read(shipped: Path) -> str:
    return shipped.read_text(encoding="utf-8")
