"""The outside judges, from Python. Run `npm install` in this folder first; pictures also need chromium.

python tests/obsidian/judges.py VAULT NOTE PICTURE.png [WIDTH] [light|dark]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PHONE, DESKTOP = 390, 900


def views(root, base, this=None):
    """Each view of a Base, by name. An expression that fails on any note fails the call."""
    return json.loads(_node("bases.mjs", root, base, this or base))["views"]


def properties(root):
    return json.loads(_node("properties.mjs", root))


def render(root, note, theme="light"):
    return _node("render.mjs", root, note, theme)


def screenshot(root, note, picture, width=PHONE, theme="light", height=1200):
    """An approximate picture of a note, as the reading view would show it."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "note.html").write_text(render(root, note, theme), encoding="utf-8")
        # Chromium lays a window out at 500 pixels or more, so a frame supplies the width.
        frame = Path(scratch, "frame.html")
        frame.write_text(f'<body style="margin:0"><iframe src=note.html width={width} height={height} frameborder=0>')
        _run(
            "chromium",
            "--headless",
            "--no-sandbox",  # Containers seldom allow its sandbox, and the page is our own.
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--hide-scrollbars",
            f"--user-data-dir={scratch}/profile",
            f"--window-size={width},{height}",
            f"--screenshot={Path(picture).resolve()}",
            frame.as_uri(),
        )


def _node(script, *arguments):
    return _run("node", Path(__file__).with_name(script), *arguments)


def _run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr or done.stdout[-2000:]
    return done.stdout


if __name__ == "__main__":
    screenshot(*sys.argv[1:])
