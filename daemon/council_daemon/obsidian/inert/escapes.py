"""Escaping plain words, character by character, for Obsidian and its plugins. `inert` says which to use where."""

import re
from urllib.parse import quote, urlsplit

HIDDEN = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_CONTROL = re.compile(f"[{HIDDEN}]")
_SPACES = re.compile(r"[^\S\xa0\u202f\u3000]+")
_NEWLINE = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")

# Templater and Dataview search the rendered page, where escapes and entities are gone. Only a real space stops them.
_TRIGGER = re.compile(
    r"""
    [<:]   # First, so that the search can skip to one.
    (?: (?<=<)(?=[*_`\[]*+%) | (?<=:)(?=[*_`]*+:) | (?<=:)(?<!(?i:http):)(?<!(?i:https):)(?=//)
      | (?<=(?i:obsidian):)(?=[^\s*]) )
    """,
    re.VERBOSE,
)
_SYNTAX = re.compile(
    r"""
    (?= [`*_\[\]<|$\#^~\\%=&] )   # Only for speed: every branch below starts with one of these.
    (?: (?P<prose>
        (?<=[ ])\[ (?![ xX]\]) (?!!) [\w ,.'’"%?!/…–-]{1,80} \] (?![(\[:])   # [sic]
      | (?<=[^\W_]) _++ (?=[^\W_])                                          # snake_case
      | (?<=[ ]) [*<#] (?=[ ])                                              # 2 * 3
      | (?<=[ (]) \# (?=[0-9]++[.,:;)]?(?:[ ]|$))                           # issue #1
      | (?<=[^\W_]) (?: \# | \^(?=[^\W_]) )                                 # C#, x^2
      | (?<=[^\W_]/) (?: \# | ~(?=\w) )                                     # in a web address
      | (?<![^ (]) ~ (?=[\w$€£])                                            # ~5
      | < (?=[0-9=][^ @<>]{0,20}(?:[ ]|$))                                  # <5%
    )
    | [`*_\[\]<|$\#^~] | \\(?![^\W_]) | (?<=%)% | (?<==)= | &(?=\#|lt|LT|\w{1,32};) )
    """,
    re.VERBOSE,
)
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_OPENER = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=[>=]|[-+*](?: |$)|--|:-|\[.\]|[*_][*_ ]*$)")
_PRICE = re.compile(r"\\\$(?=[0-9])")

_URL_SYNTAX = re.compile(r"%(?![0-9A-Fa-f]{2})|(?<=:):|(?<=obsidian):|&(?=#|lt(?!\w*=)|\w{1,32};)", re.IGNORECASE)
_LOOKALIKES = str.maketrans("[]|`", "()¦'")


def terminal(text: str) -> str:
    """Text that cannot move the cursor, change colours or reverse what follows it. Newlines stay."""
    if text.replace("\n", "").isprintable():
        return text
    return visible(text).expandtabs(4)


def visible(text: str) -> str:
    """Without control characters, but for newlines and tabs."""
    return _CONTROL.sub("", _NEWLINE.sub("\n", text))


def label(text: str) -> str:
    """The alias of a wikilink. Backslashes do not work there, so syntax gives way to characters that look like it."""
    text = flat(text).translate(_LOOKALIKES)
    lone_price = text.count("$") == 1 and re.search(r"\$[0-9]", text)

    def lookalike(match: re.Match[str]) -> str:
        return match[0] if match["prose"] or (match[0] == "$" and lone_price) else chr(ord(match[0]) + 0xFEE0)

    return _SYNTAX.sub(lookalike, defused(text))


def url(text: str) -> str | None:
    """A web address that can stand in `[words](address)`. None for any other scheme, or a disguised host."""
    text = text.strip()
    if _CONTROL.search(text):
        return None
    try:
        parts = urlsplit(text)
        host = parts.netloc[:300].encode("idna").decode()
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.-]{1,253}(:[0-9]{1,5})?", host):
        return None
    rest = quote(parts._replace(scheme="", netloc="x").geturl().removeprefix("//x"), safe="/:?#@&=+,;%!")
    return f"{parts.scheme}://{host}" + _URL_SYNTAX.sub(lambda match: f"%{ord(match[0]):02X}", rest)


def flat(text: str) -> str:
    """Single spaces. Those that French and Japanese set on purpose stay, except at the ends."""
    return _SPACES.sub(" ", terminal(text)).strip() if "  " in text or not text.isprintable() else text.strip()


def defused(text: str) -> str:
    """With a space in each pair of characters that a plugin looks for."""
    return _TRIGGER.sub(r"\g<0> ", text)


def escaped(text: str, keep: str = "") -> str:
    """With all of Markdown's inline syntax escaped, except the characters in `keep`."""

    def escape(match: re.Match[str]) -> str:
        found = match[0]
        return found if match["prose"] or found in keep else _ENTITIES.get(found, "\\" + found)

    return _SYNTAX.sub(escape, defused(text))


def without_opener(text: str) -> str:
    """Escape what only has a meaning at the start of a line."""
    opener = _OPENER.match(text)
    return f"{opener[0]}\\{text[opener.end() :]}" if opener else text


def with_lone_price(text: str) -> str:
    """One price needs no escape: a dollar sign before a digit never ends a formula. In code, `\\$` is no escape."""
    return _PRICE.sub("$", text) if text.count("$") == 1 and "`" not in text else text
