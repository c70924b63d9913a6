"""The two parts of a note in which Markdown means nothing: comments, which are not shown, and code."""

import re

from council_daemon.faults import Fault
from council_daemon.language import _

_CODE_OR_COMMENT = re.compile(
    r"""
      ^[ ]{0,3} (?P<fence>`{3,}+(?![^`\n]*+`)|~{3,}+) .{1,20000}? ^[ ]{0,3} (?P=fence)
    # A fence in a callout or a list:
    | ^(?P<margin>[ >]++) (?P<inner>`{3,}+) [^`\n]*+ (?:\n(?>(?P=margin)[^\n]*+|[ >]*+)){0,2000}?
      \n(?P=margin)(?P=inner)
    | \\` | (?P<ticks>`++) (?: [^\n]{1,1000}? (?<!`)(?P=ticks)(?!`) )?
    | (?P<comment> %%.*?%% | <!--.*?-->
        | ^\[[^\[\]\n]{1,40}+\]:[ ]++(?:\#|<>)[ ]++[("'] [^\n]*+   # [//]: # (A definition that nothing uses.)
        | (?i: <(?P<tag>script|style|template|\w++(?=[^<>]{0,300}?(?:\shidden[\s=>]|display:[ ]*none))) \b
          (?: [^<]{1,2000}+ | <(?P=tag)\b (?:(?!</?(?P=tag)\b).){0,2000}+ </(?P=tag)> | <(?!/(?P=tag)>) ){0,1000}+
          </(?P=tag)> ) )
    | (?P<unclosed> (?P<endless> (?: ^ | (?<=^[ ]) | (?<=^[ ]{2}) | (?<=^[ ]{3}) ) (?:%%|<!--) .*
        | (?<=\s) (?:%%|<!--) (?=\s|[^\W\d]) [^\n]*+ ) | %% | <!-- )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CODE = re.compile(
    r"""
      ^[ \t>]*+(?:(?:[-+*]|\d{1,9}[.)])[ ]++)? (?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+) .*+
      (?s:.*?) (?:^[ \t>]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)
    | (?<![`\\])(?P<ticks>`{1,3}+)(?!`) .{1,500}? (?<!`)(?P=ticks)(?!`)
    """,
    re.VERBOSE | re.MULTILINE,
)
_LIST_ITEM = re.compile(r" *+(?:[-+*]|\d{1,9}[.)]) ")


def without_comments(text: str) -> str:
    """Code holds no comment."""

    def kept(found: re.Match[str]) -> str:
        if found["unclosed"]:
            raise Fault(
                _("A comment in it (%% or <!--) is never closed, and would hide the rest."),
                _("Close it, or remove it."),
            )
        return "" if found["comment"] else found[0]

    return _CODE_OR_COMMENT.sub(kept, text)


def as_shown(text: str) -> str:
    """Text without all that reading view hides, which is the whole rest after a comment that is never closed."""
    if not any(sign in text for sign in ("%%", "<", "]:")):  # A member's memory can be megabytes, with none of these.
        return text
    return _CODE_OR_COMMENT.sub(lambda found: "" if found["comment"] or found["endless"] else found[0], text)


def has_endless_comment(text: str) -> bool:
    return any(found["endless"] for found in _CODE_OR_COMMENT.finditer(text))


def comments_blanked(text: str) -> str:
    """Text in which only the line ends remain of each comment, so that every line keeps its number."""

    def shown(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n") if found["comment"] or found["endless"] else found[0]

    return _CODE_OR_COMMENT.sub(shown, text)


def blank(found: re.Match[str]) -> str:
    """As many null characters as the match is long."""
    return "\0" * len(found[0])


def code_blanked(text: str) -> str:
    """The text with its code blanked out, so that all else keeps its place."""
    lines = _CODE.sub(blank, text).split("\n")
    in_list, may_be_code = False, True
    for number, line in enumerate(lines):
        if not line.strip():
            may_be_code = True
        elif line.startswith(("    ", "\t")) and may_be_code and not in_list and not _LIST_ITEM.match(line):
            lines[number] = "\0" * len(line)
        else:
            in_list, may_be_code = bool(_LIST_ITEM.match(line)) or (in_list and line[0] in " \t"), False
    return "\n".join(lines)
