"""Code from a model stays code, to be read and copied, without waking the plugins that look inside it.

Templater runs `<%` wherever it stands. Dataview runs code that starts with `=` or `$=`, and renders the value of
a `(field:: value)` as Markdown. Other plugins claim a fence by its language.
"""

import re
from collections.abc import Sequence
from textwrap import dedent

_LANGUAGES = re.compile(
    r"""
      bash|sh|shell|zsh|fish|console|powershell|ps1|bat|cmd|awk|makefile|make|cmake|dockerfile|docker|nginx|hcl|terraform
    | c|cpp|c\+\+|csharp|cs|c\#|go|rust|zig|java|kotlin|scala|swift|dart|objectivec|groovy|solidity
    | python|py|ruby|rb|perl|php|lua|r|julia|matlab|haskell|ocaml|elixir|erlang|clojure|lisp|scheme|nix|vba|excel
    | javascript|js|typescript|ts|jsx|tsx|html|css|scss|xml|graphql|protobuf|http|regex|diff
    | sql|postgresql|mysql|sqlite|plsql|json|jsonc|json5|yaml|yml|toml|ini|conf|env|csv
    | markdown|md|tex|text|txt|plaintext
    """,
    re.VERBOSE,
)
_TRIGGER = re.compile(r"<(?=[*_`\[$]*+%)|(?<=(?i:obsidian)):(?=[^\s*])|(?<=[^\W\d]):(?=:(?:\s|$))")
_QUERY = re.compile(r"(?:\s*+\$?=)++\s*+")
_QUERY_IN_A_FIELD = re.compile(r"`[\s\[\]!$*_]*+=")
_CONFLICT_MARKER = re.compile(r"^(?=<{7}|={7}|>{7})", re.MULTILINE)


def defused(text: str) -> str:
    """A whole text, with a space in each trigger that works even in code.

    A field can open in code and close outside it. So `a::b` stays only if nothing in the text could load or run as
    the value of one.
    """
    has_image = "![" in text and any(ending in text for ending in ("](", "]:", "![["))
    if has_image or _QUERY_IN_A_FIELD.search(text):
        text = re.sub(r":(?=:)", ": ", text)
    return _TRIGGER.sub(r"\g<0> ", text)


def is_language(word: str) -> bool:
    """Whether a fence with this word is only highlighted."""
    return bool(_LANGUAGES.fullmatch(word.lower()))


def fenced(lines: Sequence[str], language: str = "") -> list[str]:
    """A closed block, whose fence is longer than any that its lines could make."""
    code = dedent("\n".join(line.rstrip() for line in lines)).strip("\n")
    if not code:
        return []
    if _QUERY.match(code):
        code = f"(code)\n{code}"
    code = re.sub(r"(?<=\n\n)\n", " \n", _CONFLICT_MARKER.sub(" ", code))  # Or two empty lines would be tidied to one.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", code))])
    return [fence + language.lower(), *code.split("\n"), fence]


def span(code: str) -> tuple[str, str]:
    """Plain words, and inline code to follow them. A leading = goes outside, where it still reads and copies."""
    code = code.strip()
    words = query[0] if (query := _QUERY.match(code)) else ""
    rest = code.removeprefix(words)
    if not rest or "``" in rest or "\\|" in rest:  # In a table, parsers disagree on where that cell ends.
        return code, ""
    return words, f"`` {rest} ``" if "`" in rest else f"`{rest}`"
