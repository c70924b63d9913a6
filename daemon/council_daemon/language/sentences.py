"""Where a sentence ends."""

import re

SENTENCE_END = re.compile(
    r"""
      (?: [!?] | (?<!\b(?:Dr|Mr|Ms|St)) (?<!\bMrs) \. (?![ ]++\d) )   # Not in "Dr. Weber" or "ca. 900".
      ["”’)*]*+ (?=\s|$)
    | [。！？]++ ["”’)*]*+
    | \n
    """,
    re.VERBOSE,
)


def sentences(text: str) -> list[str]:
    """Each with its stop, and whatever closes after that."""
    lines = SENTENCE_END.sub(r"\g<0>\n", text).split("\n")
    return [line.strip() for line in lines if line.strip()]
