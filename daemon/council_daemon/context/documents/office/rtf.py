"""Rich Text Format: groups in braces, in which control words such as `\\super` hold until the group ends."""

import re
from dataclasses import dataclass, field, replace

from council_daemon.context.documents import caveats, looks
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.markdown import Seen

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)\b(?:[^;{}]|\{[^{}]*\})*?[ }](Symbol|Wingdings(?: 2)?|Webdings)(?:\{[^{}]*\})?;")
_MARGIN = re.compile(r"(header|footer)[lrf]?")
_NOT_TEXT = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "objdata",
    "fldinst",
    "listtable",
    "listtext",
    "pntext",
    "sp",
    "tc",
    "xe",
]
_BREAKS = ["par", "cell", "nestcell", "line", "sect", "page", "footnote", "shptxt"]
_CHARACTERS = ["u", "tab", "emdash", "endash", "lquote", "rquote", "ldblquote", "rdblquote", "bullet"]
_CAVEATS = {
    "pict": caveats.pictures,
    "object": caveats.pictures,
    "annotation": caveats.comments,
    "deleted": caveats.changes,
    "revised": caveats.changes,
}


@dataclass
class _Group:
    written: list[str]
    """The body or a margin, whichever this group is part of."""
    look: Look = field(default_factory=Look)
    is_text: bool = True
    is_apart: bool = False
    """It is not part of the paragraph around it."""


def mended(content: bytes, seen: Seen) -> bytes:
    """With its headers and footers moved to its end, where the converter reads them."""
    source = _with_fields_written_out(content.decode("latin-1"), seen)
    fonts = dict(_FONT.findall(source))
    body: list[str] = []
    margins, groups, legible = [], [_Group(body)], []
    for token in _TOKEN.finditer(source):
        text, word, number, group = token[0], token[1] or "", token[2], groups[-1]
        if word in _CAVEATS:
            seen.caveats.append(_CAVEATS[word]())
        if text == "{":
            groups.append(replace(group, is_apart=False))
        elif text == "}" and len(groups) <= 2:
            break
        elif text == "}":
            legible.append("\n" * groups.pop().is_apart)
        elif text == "\\*":  # It lets a reader skip a group. In the middle of one, it would take text with it.
            is_first = "".join(group.written[-2:]).rstrip().endswith("{")
            group.is_text, text = group.is_text and not is_first, text * is_first
        elif _MARGIN.fullmatch(word) and group.written[-1] == "{":
            margins.append([group.written.pop()])
            group.written, text = margins[-1], rf"\pard\plain\par {word[:6].capitalize()}: "
        elif word in _NOT_TEXT:
            group.is_text = False
        elif word in _BREAKS or text in ("\\\n", "\\\r"):
            legible.append("\n")
        elif word and word not in _CHARACTERS:
            group.look = _changed(group.look, word, number, fonts)
        elif group.is_text:
            text = _shown(text, group.look)
            legible.append(" " if word == "tab" else re.sub("[\r\n]", "", text))
        if _MARGIN.fullmatch(word) or word == "footnote":
            group.is_apart = True
            legible.append("\n")
        group.written.append(text)
    # Only the converter knows what a coded character stands for, so paragraphs that have one are not checked.
    seen.paragraphs += [line for line in "".join(legible).split("\n") if line.isascii() and "\\" not in line]
    ending = ["".join(margin) for margin in margins]
    return "".join([*body, r"\par ", *ending, "}"]).encode("latin-1")


def _changed(look: Look, word: str, number: str | None, fonts: dict[str, str]) -> Look:
    on = number != "0"
    match word:
        case "plain":
            return Look()
        case "v" | "deleted":
            return replace(look, hidden=on)
        case "super" | "up":
            return replace(look, raised=on and int(number or 6) >= 4)
        case "sub" | "dn":
            return replace(look, lowered=on and int(number or 6) >= 4)
        case "nosupersub":
            return replace(look, raised=False, lowered=False)
        case "f":
            return replace(look, font=fonts.get(number or "", ""))
    return look


def _shown(text: str, look: Look) -> str:
    if look.hidden:
        return ""
    if text.startswith("\\"):  # One character, in a code that the converter reads.
        return text
    return _coded(look.shown(re.sub("[\r\n]", "", text))) if look != Look() else text


def _coded(text: str) -> str:
    return re.sub("[^\x00-\xff]|[¹²³°±×÷®©]", lambda found: rf"{{\uc0\u{ord(found[0])} }}", text)


def _with_fields_written_out(source: str, seen: Seen) -> str:
    """A form's box or menu has no text, only a number that says how it stands."""

    def written_out(field: str) -> str:
        result, default = (re.search(rf"\\{word}(\d+)", field) for word in ("ffres", "ffdefres"))
        chosen = int(result[1]) if result and result[1] != "25" else int(default[1]) if default else 0
        if re.search(r"\\fftype1\b", field):
            return f"{{{_coded(looks.box(bool(chosen)))}}}"
        entries = re.findall(r"\\ffl ([^{}]*)", field)
        if not entries and "FORMCHECKBOX" in field:
            seen.caveats.append(caveats.formatting())
        return f"{{{''.join(entries[chosen : chosen + 1])}}}" * bool(entries)

    return "".join(written_out(piece) + piece for piece in re.split(r"(?=\{\\field\b)", source))
