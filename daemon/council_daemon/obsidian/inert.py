"""Text from a model, the web or the user stays text, in Obsidian and in its plugins.

Each function is for one kind of place. Whatever could act there is escaped and the rest is left alone, so prose still
reads well in source mode. `block` works from a list of what may stay instead of parsing and printing Markdown again:
Obsidian's dialect is no parser's, and parsers drop deeply nested text and slow down on hostile input.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from urllib.parse import quote, urlsplit

_MAX_LIST_DEPTH = 6
_MAX_TAG_LENGTH = 60

_HIDDEN = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_CONTROL = re.compile(f"[{_HIDDEN}]")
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

_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*)")
_RULE = re.compile(r"[-=*_|: ]{3,}")
_TABLE_RULE = re.compile(r"\|[ :|]*+-[ :|-]*+")
_CELL = re.compile(r"\|((?:\[\[[^\[\]]{1,300}+\]\]|\\\||[^|])*+)")
_HEADING = re.compile(r"#{1,6} (.+)")
_ITEM = re.compile(r"([-+*]|[0-9]{1,9}[.)]) (.+)")
_SPAN = re.compile(
    r"""
      !?\[\[ (?P<note>[^\[\]]{1,300}+) \]\]
    | !?\[ (?P<words>[^\[\]]{0,300}+) \]\( (?P<address>(?:[^ ()\[]|\([^ ()]{0,100}+\)){1,2000}+) \)
    | (?<!`) ` (?P<code>[\w./-](?:[\w ./,'"()+@=-]|:[ ]){0,200}+) ` (?!`)
    """,
    re.VERBOSE,
)
_HOST = re.compile(r"(?<![\w-])[\w-]++(?:[.。．][\w-]++)+")
_URL_SYNTAX = re.compile(r"%(?![0-9A-Fa-f]{2})|(?<=:):|(?<=obsidian):|&(?=#|lt(?!\w*=)|\w{1,32};)", re.IGNORECASE)
_LOOKALIKES = str.maketrans("[]|`", "()¦'")
_PROPERTY_SYNTAX = re.compile(r"\[(?=\[)|\](?=[\](])|<(?=[A-Za-z/!?<])|%(?=%)|&(?=#|lt|LT)|^https?:", re.IGNORECASE)
_JSON_PART = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\[(?=\[)')
_JSON_SYNTAX = re.compile(rf"[<>`%$&#^\[\]{_HIDDEN}:=~](?:(?<![:=~])|(?<=[:=~]{{2}})|(?<=(?i:obsidian):))")


def line(text: str) -> str:
    """One line that is safe anywhere: at a line's start, in a list item, heading, table cell or bold text."""
    return _with_lone_price(_without_opener(_escaped(_flat(text))))


def label(text: str) -> str:
    """The alias of a wikilink. Backslashes do not work there, so syntax gives way to characters that look like it."""
    text = _flat(text).translate(_LOOKALIKES)
    lone_price = text.count("$") == 1 and re.search(r"\$[0-9]", text)

    def lookalike(match: re.Match[str]) -> str:
        return match[0] if match["prose"] or (match[0] == "$" and lone_price) else chr(ord(match[0]) + 0xFEE0)

    return _SYNTAX.sub(lookalike, _defused(text))


def block(text: str, links: Mapping[str, str] = MappingProxyType({})) -> str:
    """Paragraphs that keep their emphasis, lists, tables, quotations and honest web links. Headings become bold.

    `links` maps the names that may be cited as `[[name]]` to their targets. Other wikilinks become plain text.
    """
    citations = {_citation_key(name): f"[[{target}|{label(name)}]]" for name, target in links.items()}
    written = "\n".join(_block_lines(terminal(text).replace("\\$", "$"), citations))
    return _with_lone_price(re.sub(r"\n\n\n+", "\n\n", written).strip("\n"))


def value(text: str) -> str:
    """A property's value, before YAML quoting. Nothing is escaped there, but plugins render it as Markdown."""
    return _PROPERTY_SYNTAX.sub(r"\g<0> ", _defused(_flat(text).replace("`", "'"))).rstrip()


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


def tag(text: str) -> str:
    """A legal tag without its #, or nothing if the text has no letter."""
    kept = "".join(c if c == "/" or unicodedata.category(c)[0] in "LMN" else " " for c in text.lower())
    name = "/".join("-".join(part.split()) for part in kept.split("/") if part.strip())[:_MAX_TAG_LENGTH].strip("/-")
    return name if any(c.isalpha() for c in name) else ""


def terminal(text: str) -> str:
    """Text that cannot move the cursor, change colours or reverse what follows it. Newlines stay."""
    if text.replace("\n", "").isprintable():
        return text
    return _CONTROL.sub("", _NEWLINE.sub("\n", text)).expandtabs(4)


def json_block(json_text: str) -> str:
    """The same JSON, with nothing in it that could close its fence or wake a plugin."""

    def inert_part(part: re.Match[str]) -> str:
        return "[ " if part[0] == "[" else _JSON_SYNTAX.sub(lambda match: f"\\u{ord(match[0]):04x}", part[0])

    return _JSON_PART.sub(inert_part, json_text)


def _flat(text: str) -> str:
    """Single spaces. Those that French and Japanese set on purpose stay, except at the ends."""
    return _SPACES.sub(" ", terminal(text)).strip() if "  " in text or not text.isprintable() else text.strip()


def _defused(text: str) -> str:
    return _TRIGGER.sub(r"\g<0> ", text)


def _escaped(text: str, keep: str = "") -> str:
    def escape(match: re.Match[str]) -> str:
        found = match[0]
        return found if match["prose"] or found in keep else _ENTITIES.get(found, "\\" + found)

    return _SYNTAX.sub(escape, _defused(text))


def _without_opener(text: str) -> str:
    """Escape what only has a meaning at the start of a line."""
    opener = _OPENER.match(text)
    return f"{opener[0]}\\{text[opener.end() :]}" if opener else text


def _with_lone_price(text: str) -> str:
    """One price needs no escape: a dollar sign before a digit never ends a formula."""
    return _PRICE.sub("$", text) if text.count("$") == 1 else text


def _block_lines(text: str, citations: Mapping[str, str]) -> Iterator[str]:
    fence = ""
    items: list[tuple[int, str]] = []  # For each open list item: its indent as given, and the margin of its content.
    unread = deque(text.split("\n"))
    while unread:
        raw = unread.popleft()
        content, indent = _flat(raw), len(raw) - len(raw.lstrip(" "))
        marker = _FENCE.fullmatch(content)
        if marker and (not fence or marker[1].startswith(fence)):
            fence, items = "" if fence else marker[1], []
            yield from ("", _without_opener(_escaped(marker[2].strip())))
        elif fence:
            yield _without_opener(_escaped(content))
        elif not content or _RULE.fullmatch(content):
            yield ""
        elif content.startswith("|") and unread and _TABLE_RULE.fullmatch(unread[0].strip()):
            items, rows = [], [content]
            unread.popleft()
            while unread and unread[0].lstrip().startswith("|"):
                rows.append(_flat(unread.popleft()))
            yield from ("", *_table_lines(rows, citations), "")
        elif heading := _HEADING.fullmatch(content):
            items = []
            words = _inline(re.sub(r" #++$", "", heading[1]).replace("**", "").strip("*_ "), citations, keep="")
            yield from ("", f"**{words}**" if words else "", "")
        else:
            depth = len(items)
            while items and items[-1][0] >= indent:
                items.pop()
            margin = items[-1][1] if items else ""
            if (item := _ITEM.fullmatch(content)) and len(items) < _MAX_LIST_DEPTH:
                if len(items) == depth and item[1][:-1] not in ("", "1"):
                    yield ""  # Only a list that starts at 1 may interrupt a paragraph.
                prefix, content = f"{margin}{item[1]} ", item[2]
                items.append((indent, " " * len(prefix)))
            elif content.startswith("> ") or content == ">":
                prefix, content = f"{margin}> ", content[2:]
            else:
                prefix = margin
            if len(items) < depth and not item:
                yield ""  # Or it would run on in the item above.
            words = _without_opener(_inline(content, citations, keep="*_"))
            yield (prefix + words).rstrip() if words or not item else prefix + "…"


def _table_lines(rows: list[str], citations: Mapping[str, str]) -> Iterator[str]:
    """The header is made as wide as the widest row, whose last cells would otherwise not be shown."""

    def cell(text: str) -> str:
        written = _without_opener(_inline(text.strip().replace("\\|", "|"), citations, keep="*_"))
        return re.sub(r"(?<!\\)\|", r"\\|", written)  # The bar in a citation.

    header, *body = ([*map(cell, _CELL.findall(re.sub(r"(?<=[^\\])\|$", "", row)))] for row in rows)
    width = max(map(len, (header, *body)))
    for cells in (header + [""] * (width - len(header)), ["---"] * width, *body):
        yield f"| {' | '.join(cells)} |"


def _inline(text: str, citations: Mapping[str, str], keep: str) -> str:
    """Escape all but the links and code spans that may stay."""
    written, plain, position = [], [], 0
    for span in _SPAN.finditer(text) if "[" in text or "`" in text else ():
        plain.append(text[position : span.start()])
        position = span.end()
        markup, words = _span(span, citations)
        if markup:
            written += [_escaped("".join(plain), keep), markup]
            plain = []
        plain.append(words)
    written.append(_escaped("".join(plain) + text[position:], keep))
    pieces = [piece for piece in written if piece]
    # Neighbours must not fuse into an image, a footnote, another link or a longer code span.
    fuses = {"![", "^[", "[[", "][", "](", "``"}
    spaced = (p + " " * (p[-1] + after[:1] in fuses) for p, after in zip(pieces, [*pieces[1:], ""], strict=False))
    return "".join(spaced).strip()


def _span(span: re.Match[str], citations: Mapping[str, str]) -> tuple[str, str]:
    """What stays of a link or code span: markup, and plain words to follow it."""
    if span["code"]:
        return span[0], ""
    if span["note"]:
        name, _, alias = (part.strip() for part in span["note"].replace("\\|", "|").partition("|"))
        aside = f" ({alias})" if alias and alias.casefold() != name.casefold() else ""
        citation = citations.get(_citation_key(name), "")
        return citation, aside if citation else name + aside
    words, address = span["words"].strip(), url(span["address"])
    if not address or not _is_honest(words, address):
        return "", f"{words} ({span['address']})"
    if len(words) < 2 or words.startswith("!"):  # [x] would be a box, and [!x] a callout.
        words = f"{urlsplit(address).hostname} {words}".strip()
    return f"[{_escaped(words)}]({address})", ""


def _is_honest(words: str, address: str) -> bool:
    """Whether a link's words name no site but the one it leads to."""
    host = f".{urlsplit(address).hostname}"
    named = (name.removeprefix("www.") for name in _HOST.findall(words.lower()) if name[-2:].isalpha())
    return all(host.endswith(f".{name}") for name in named)


def _citation_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().removesuffix(".md")
