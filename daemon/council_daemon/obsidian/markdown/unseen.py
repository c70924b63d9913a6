"""What a note holds that its reader does not see as text: encoded pictures and drawings, and the results of queries."""

import re

LEFT_OUT = "(encoded data left out)"

_ENCODED = re.compile(
    r"""
      \bdata: [\w/+.;=-]{0,100}? ;base64, [A-Za-z0-9+/=%_-]*+
      (?: \n[A-Za-z0-9+/=]{16,}+ )*+ (?: \n[A-Za-z0-9+/=]*+(?=[)"']) )?
    | ^```compressed-json\n .*? (?:^```|\Z)
    | (?P<run> (?<![A-Za-z0-9+/]) (?: [A-Za-z0-9+/]{400,}+ | (?:[A-Za-z0-9+/]{60,}+\n){6,}+ [A-Za-z0-9+/]*+ ) ={0,2} )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_QUERY = re.compile(r"^[ >]*+(?:```|~~~)[`~ ]*+(?:base|query|dataview|dataviewjs|tasks)[ ]*$", re.MULTILINE)


def without_encoded_data(text: str) -> str:
    def kept(found: re.Match[str]) -> str:
        run = found["run"]
        is_plain = run and not all(re.search(letters, run) for letters in ("[a-z]", "[A-Z]", "[0-9]"))
        scheme = "data:" * found[0].startswith("data:")  # Without it, what is left would pass for a file's name.
        return found[0] if is_plain else scheme + LEFT_OUT

    return _ENCODED.sub(kept, text)


def has_query(text: str) -> bool:
    """Whether it holds a Base, a search, or a query for Dataview or Tasks. Only Obsidian can run those."""
    return bool(_QUERY.search(text))
