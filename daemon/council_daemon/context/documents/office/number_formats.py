"""Excel's number formats, rewritten so that the characters alone give a figure's sign and scale."""

import datetime as dt
import re
from dataclasses import dataclass, field, replace

from council_daemon.context.documents.looks import Look

BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??"], start=9)),
    **dict.fromkeys([*range(14, 18), *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys([*range(18, 22), *range(32, 36), 45, 47], "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    46: "[h]:mm:ss",
    48: "##0.0E+0",
}
"""Those that a file need not spell out. Their currency and order of day and month are the reader's own."""
SCALES = {"1000": " thousand", "1000000": " million", "1000000000": " billion"}
"""What is put after a figure that shows divided by this much."""
LOSS_SIGN = re.compile(r"[-−–(▲△]")

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]|General|E[-+]|.', re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class CellStyle:
    code: str = "General"
    font: Look = field(default_factory=Look)

    @property
    def look(self) -> Look:
        """Of a text in the cell. A format whose fourth section is empty, such as `;;;`, hides it."""
        return replace(self.font, hidden=_sections(self.code)[3:] == [[]])

    @property
    def explicit_code(self) -> str:
        """A loss that shows only in red gets a minus, and a figure that shows in thousands says so."""
        sections = _sections(self.code)
        # The second section is for losses, unless there are conditions. Then the converter writes the minus itself.
        losses = None if re.search(r"\[[<>=]", self.code) else 1
        return ";".join(_explicit(tokens, number == losses, self.font.struck) for number, tokens in enumerate(sections))

    def struck_date(self, days: float, *, from_1904: bool) -> str:
        """The converter writes a date in its own way, so one that is struck out has to be given as text."""
        if not (self.font.struck and _is_date(_sections(self.code)[0]) and 0 <= days < 2_900_000):
            return ""
        start = dt.datetime(1904, 1, 1) if from_1904 else dt.datetime(1899, 12, 30)
        moment = start + dt.timedelta(minutes=round(days * 24 * 60))
        return self.font.shown(f"{moment:%H:%M}" if days < 1 else f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00"))


def _sections(code: str) -> list[list[str]]:
    """The tokens for positive figures, negative ones, zero and text, as far as the format has them."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _is_date(tokens: list[str]) -> bool:
    return any(token in "yYmMdDhHsS" for token in tokens) and not {"#", "@"} & set(tokens) and tokens[0] != "0"


def _explicit(tokens: list[str], is_negative: bool, struck: bool) -> str:
    """The converter gives up on a format with anything that it does not know, so it gets nothing of the kind."""
    condition = "".join(token for token in tokens if re.match(r"\[[<>=]", token))
    tokens = [token for token in tokens if not re.match(r"\[(?!\$|[hms]+\])", token, re.IGNORECASE)]
    if _is_date(tokens):
        return condition + "".join(token for token in tokens if re.fullmatch(r"(?i)[ymdhs: /-]|\[[hms]+\]", token))
    body = "".join(token if len(token) > 1 or token in "0123456789#?.,%/@" else f"\\{token}" for token in tokens)
    bare = "".join(token for token in tokens if len(token) == 1 or token.lower() == "general")
    shown = "".join(token for token in tokens if token[0] not in "[_*")
    if "@" in bare or not body:
        return condition + body
    if is_negative and re.search(r"(?i)[0#?]|General", bare) and not LOSS_SIGN.search(shown):
        body = f"-{body}"
    commas = re.search(r"[0#?](,+)(?![,0#?])", bare)
    if commas and not re.search(r"(?i)(?<![a-z])([kmb]\b|bn|mi[lo]|mn|thous|tsd)|[千万億]", shown):
        body += f'"{SCALES.get(str(1000 ** len(commas[1])), " trillion")}"'
    return condition + (f'"~~"{body}"~~"' if struck else body)
