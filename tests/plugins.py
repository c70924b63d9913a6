"""How plugins rewrite notes, imitated from their documentation. The real Prettier is in `tests/obsidian`."""

import re

STAMPS = [
    "✅ 2026-12-25",
    "✅ [[2026-12-25]]",
    "[✅:: 2026-12-25]",
    "➕ 2026-12-20 🆔 dcf64c ✅ 2026-12-25",
    "[created:: 2026-12-20]  [completion:: [[2026-12-25]]] ^a1",
    "(completion:: 2026-12-25T10:30)",
    "#todoist %%[todoist_id:: 1]%%",
    "#tdsync [link](https://app.todoist.com/app/task/6X7rM8) %%[tid:: [6X7rM8](https://app.todoist.com/x)]%%",
]
"""What nobody types."""
FIELDS = ["📅 2027-01-04", "⏫ 🔁 every week 🛫 2027-01-01", "[due:: 2027-01-04] [priority:: high]", "#home/flat !!2"]
"""What the user may have typed, or a plugin may have added."""


def beside_every_box(addition):
    return lambda text: re.sub(r"^(- \[.\] .+)$", rf"\1 {addition}", text, flags=re.MULTILINE)


def with_a_global_filter(text):
    return re.sub(r"^(- \[.\] )(?=.)", r"\1#todo ", text, flags=re.MULTILINE)


def linted(text):
    """Linter, with its rules for headings, lists, quotation marks and ellipses switched on."""
    _, header, body = text.split("---\n", 2)
    body = re.sub(r"^#+ .*$", lambda found: f"\n{found[0].title().rstrip('.:!?')}\n", body, flags=re.MULTILINE)
    body = re.sub(r"^(> )?- ", r"\1* ", re.sub(r"^- \[ \] *\n", "", body, flags=re.MULTILINE), flags=re.MULTILINE)
    body = re.sub(r'"([^"\n]*)"', r"“\1”", body).replace("'", "’").replace("...", "…").replace("**", "__")
    return f"---\n{header}date modified: Friday, December 25th 2026\n---\n\n{body}"


PLUGINS = {addition: beside_every_box(addition) for addition in (*STAMPS, *FIELDS)}
PLUGINS |= {"global filter": with_a_global_filter, "linter": linted}
