"""A line may end in LF, CRLF or a lone CR. All three must give the same result."""

import re


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)
