"""A formula from a model stays a formula, if all that it does is typeset.

MathJax can also link, style, load extensions and define macros, so only known commands pass. What passes is harmless
as Markdown too, in case a renderer does not take it for a formula.
"""

import re
from collections.abc import Sequence

_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_TYPESETS = re.compile(
    r"""
      [^A-Za-z]
    | (?i:(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon))
    | (?i:(?:var)?(?:phi|chi|psi|omega)) | ell|hbar|infty|partial|nabla|prime|emptyset|varnothing|Re|Im
    | [dtc]?frac|[dt]?binom|choose|over|sqrt|sum|prod|i{1,3}nt|oint|lim(?:its|sup|inf)?|substack
    | (?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|lg|exp|min|max|arg|sup|inf|det|dim|gcd|deg|Pr|[bp]?mod
    | times|div|cdot|pm|mp|ast|star|circ|bullet|oplus|otimes|(?:big)?(?:cup|cap|vee|wedge)|setminus|land|lor|neg|not
    | [lg]eq?(?:slant)?|[lg]t|ll|gg|neq?|approx|sim(?:eq)?|cong|equiv|propto|(?:less|gtr)sim|prec|succ|perp|parallel|mid
    | in|notin|su[bp]set(?:eq)?|forall|exists|therefore|because|top|bot|angle|triangle|square|checkmark
    | to|gets|mapsto|implies|iff|(?i:(?:long|x)?(?:left|right|leftright|up|down)arrow)
    | left|right|middle|[Bb]igg?[lr]?|[lr](?:floor|ceil|angle|brace|brack)|[lr]?[Vv]ert|backslash
    | [lcvd]?dots|q?quad|colon|(?:display|text|script)style|begin|end|hline|tag|boxed|cancel
    | (?:wide)?(?:hat|tilde)|bar|vec|d?dot|(?:over|under)(?:line|brace|set)|stackrel
    | text(?:bf|it|rm|sf|tt)?|math(?:bb|bf|cal|frak|it|rm|sf|tt|scr)|boldsymbol|operatorname|mbox|rm|bf
    """,
    re.VERBOSE,
)
_NOT_MATHS = re.compile(r"[`#]|(?<!\\)\$|\\\\\$|\\$|&\w{1,32};")
# TeX ignores spaces, so one can part any two characters that mean something else in Markdown.
_MARKDOWN = re.compile(r"<(?=\S)|[!^\[](?=\[)|\[(?=[\^!])|\](?=[(\[:])|:(?=[:/])|=(?==)|~(?=~)")


def inline(tex: str) -> str:
    """`$tex$`, or nothing if it is not safe."""
    safe = _safe(tex.strip())
    return f"${safe}$" if safe else ""


def display(lines: Sequence[str]) -> list[str]:
    """A `$$` block, or nothing if it is not safe. An empty group keeps a line from opening a list or a quotation."""
    safe = [_safe(line.strip()) for line in lines if line.strip()]
    if not safe or not all(safe):
        return []
    return [
        "$$",
        *(line if re.match(r"(?!\d+[.)](?: |$))[^\W_]|[\\({&]", line) else "{}" + line for line in safe),
        "$$",
    ]


def _safe(tex: str) -> str:
    if _NOT_MATHS.search(tex.removesuffix("\\\\")) or not all(map(_TYPESETS.fullmatch, _COMMAND.findall(tex))):
        return ""
    tex = re.sub(r"(?<!\\)%", r"\\%", tex.replace(" ^", "^"))  # A bare % would hide the rest, and " ^2" is a block id.
    return _MARKDOWN.sub(r"\g<0> ", tex)
