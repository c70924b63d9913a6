"""Reading the council from `members/`: one folder, with a persona.md in it, for each member."""

import os
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from council_daemon import placeholders
from council_daemon.faults import Fault, Postponed, Waiting, cannot_open
from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown.comments import as_shown
from council_daemon.obsidian.markdown.links import folded
from council_daemon.protocol.records.material import EXPERTS, RESIDENTS, Persona
from council_daemon.settings.values import YES_NO
from council_daemon.vault.paths import Vault
from council_daemon.vault.setup import shipped_persona

AUDITOR = "auditor"
STAFF = ("researcher", "scribe", AUDITOR)
MAX_SHEET_CHARACTERS = 8000
MAX_LABEL_CHARACTERS = 300

_SLUG = re.compile(r"[^\W_][\w-]{0,39}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_UNSEATED = float("inf")


def read_members(vault: Vault) -> tuple[tuple[Persona, ...], list[tuple[Path, Fault]]]:
    """Everyone who can take part, by `seat` and then by slug, and each persona that cannot, with the reason.

    A council with no Auditor of its own gets the shipped one, which is not written to the vault.
    """
    try:
        names = sorted(name for name in os.listdir(vault.members) if not name.startswith("."))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return (), []
    except OSError as error:
        return (), [(vault.members, cannot_open(error))]

    seated: list[tuple[float, Persona]] = []
    faults: list[tuple[Path, Fault]] = []
    taken: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name != name.lower()):  # Of two twins, the lower-case one stays.
        path = vault.members / name / "persona.md"
        try:
            if (found := _persona_note(path.parent)) is None:
                continue
            path = found
            note = _read(path, vault)
            if note.text("council").lower() == "never":
                continue
            slug = _slug(name)
            if (twin := taken.setdefault(folded(slug), name)) != name:
                raise Fault(
                    _("Its folder and %(twin)s have the same name on some devices.", twin=twin),
                    _("Rename one of the folders."),
                )
            seated.append((_seat(note), _persona(slug, note)))
        except Fault as fault:
            faults.append((path, fault))
        except Waiting as waiting:
            faults.append((path, waiting.fault))
        except OSError as error:
            faults.append((path, cannot_open(error)))
    if seated and not any(persona.slug == AUDITOR and not persona.voting for _, persona in seated):
        seated.append((_UNSEATED, _shipped_auditor()))
    seated.sort(key=lambda entry: (entry[0], entry[1].slug.casefold()))
    return tuple(persona for _, persona in seated), faults


def downloaded_members(vault: Vault) -> tuple[tuple[Persona, ...], list[tuple[Path, Fault]]]:
    """As `read_members`, but raises Waiting rather than leave out a member who is still in the cloud."""
    personas, faults = read_members(vault)
    for path, fault in faults:
        if isinstance(fault, Postponed):
            raise placeholders.not_downloaded(vault.relative(path))
    return personas, faults


@cache
def _shipped_auditor() -> Persona:
    return _persona(AUDITOR, notes.parse(shipped_persona(AUDITOR)))


def folder_of(vault: Vault, persona: Persona) -> Path:
    """A seated member's folder, which may have been renamed since the session began. Raises Fault if it is gone."""
    folder = vault.members / persona.slug
    if placeholders.exists(folder / "persona.md"):
        return folder
    namesakes = [each.slug for each in read_members(vault)[0] if each.name == persona.name]
    if len(namesakes) == 1:
        return vault.members / namesakes[0]
    if not os.path.lexists(folder):
        raise Fault(
            _("The folder members/%(slug)s is gone.", slug=persona.slug),
            _("If you renamed it, give it its old name again."),
        )
    return folder


def _persona_note(folder: Path) -> Path | None:
    """A folder's persona.md, or None. Deleting that note is how a member retires and keeps its journal."""
    if (folder / "persona.md").is_file() or placeholders.has_stub(folder / "persona.md"):
        return folder / "persona.md"
    if not folder.is_dir():
        return None
    return next(
        (path for path in sorted(folder.iterdir()) if path.name.lower() == "persona.md" and path.is_file()), None
    )


def _read(path: Path, vault: Vault) -> notes.Note:
    # Resolving a path is slow, and a persona is seldom a link.
    is_linked = path.is_symlink() or path.parent.is_symlink() or vault.members.is_symlink()
    if is_linked and not path.resolve().is_relative_to(vault.root):
        raise Fault(
            _("It is a symbolic link that leads out of the vault."), _("Put a copy of the persona in its place.")
        )
    return _parsed(notes.read_text(path))


@lru_cache(maxsize=64)
def _parsed(text: str) -> notes.Note:
    """Parse a persona, with a cache: all are checked whenever `Daemon.md` is written, and they seldom change."""
    notes.refuse_conflict_markers(text)
    return notes.parse(text)


@lru_cache(maxsize=64)
def _sheet(body: str) -> str:
    return as_shown(body).strip()


def _slug(folder_name: str) -> str:
    if not _SLUG.fullmatch(folder_name) or not unicodedata.is_normalized("NFC", folder_name):
        raise Fault(
            _("Its folder's name cannot be used in links and file names."),
            _("Rename the folder with up to 40 letters, digits and hyphens, such as aunt-vera."),
        )
    if folder_name.lower() in (EXPERTS, RESIDENTS) or _WINDOWS_DEVICE.fullmatch(folder_name.lower()):
        raise Fault(_("The name %(folder_name)s is reserved.", folder_name=folder_name), _("Rename its folder."))
    return folder_name


def _persona(slug: str, note: notes.Note) -> Persona:
    sheet = _sheet(note.body)
    if all(line.startswith("# ") or not line.strip() for line in sheet.splitlines()):
        raise Fault(_("It describes nobody."), _("Below its properties, write who this member is and how they reason."))
    if len(sheet) > MAX_SHEET_CHARACTERS:
        raise Fault(
            _(
                "It has %(count)s characters, and the limit is %(sheet_characters)s.",
                count=number(len(sheet)),
                sheet_characters=number(MAX_SHEET_CHARACTERS),
            ),
            _("Shorten it: all of it is sent, and paid for, in each of this member's calls."),
        )
    # Users could name a voter `auditor` before there was an Auditor. Such a member keeps its vote and its memory.
    is_staff = slug.lower() in STAFF and not (slug.lower() == AUDITOR and _votes(note))
    slug = slug.lower() if is_staff else slug
    return Persona(
        slug=slug,
        name=_label(note, "name") or slug,
        prior_job=_label(note, "prior_job"),
        lens=_label(note, "lens"),
        voting=not is_staff and _votes(note),
        model=_label(note, "model"),
        debate_model=_label(note, "debate_model"),
        sheet=sheet,
    )


def _label(note: notes.Note, name: str) -> str:
    label = " ".join(note.text(name).split())
    if len(label) > MAX_LABEL_CHARACTERS:
        raise Fault(
            _(
                "Its %(name)s is over %(label_characters)s characters.",
                name=name,
                label_characters=MAX_LABEL_CHARACTERS,
            ),
            _("Move the long text into the note's body."),
        )
    return label


def _votes(note: notes.Note) -> bool:
    typed = note.text("voting").lower() or "true"
    if typed not in YES_NO:
        raise Fault(_("Its voting property is neither true nor false."), _("Write voting: true or voting: false."))
    return YES_NO[typed]


def _seat(note: notes.Note) -> float:
    if not (typed := note.text("seat")):
        return _UNSEATED
    if not re.fullmatch(r"-?\d+(\.\d+)?", typed):
        raise Fault(
            _("Its seat property is not a number."), _("Write a number such as seat: 11, or remove the property.")
        )
    return float(typed)
