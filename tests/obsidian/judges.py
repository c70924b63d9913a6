"""The outside judges, from Python. Run `npm install` in this folder first; pictures also need chromium.

python tests/obsidian/judges.py VAULT PICTURE.png WIDTH light|dark NOTE...
"""

import html
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PHONE, DESKTOP = 390, 900
SCREEN = 844
"""The height of that phone."""
GUTTER = 16


def views(root, base, this=None):
    """Each view of a Base, by name. An expression that fails on any note fails the call."""
    return json.loads(_node("bases.mjs", root, base, this or base))["views"]


def properties(root):
    return json.loads(_node("properties.mjs", root))


def render(root, note, theme="light"):
    return _pages(root, [note], theme)[0]


def prettier(root, wrap):
    """Format every note in place."""
    _node("node_modules/prettier/bin/prettier.cjs", "--write", "--prose-wrap", wrap, f"{root}/**/*.md")


def screenshot(root, notes, picture, width=PHONE, theme="light", height=1200, scale=1):
    """An approximate picture of some notes side by side, as the reading view would show them."""
    screenshot_pages(_pages(root, notes, theme), picture, width, height, scale)


def screenshot_pages(pages, picture, width=PHONE, height=1200, scale=1):
    window = f"--window-size={len(pages) * (width + GUTTER) + GUTTER},{height + 2 * GUTTER}"
    zoom = f"--force-device-scale-factor={scale}"
    _browse(pages, width, height, window, zoom, f"--screenshot={Path(picture).resolve()}")


def overflows(root, notes):
    """By how many pixels each note is wider than a phone."""
    return {note: found["overflow"] for note, found in measure(root, notes).items()}


def measure(root, notes):
    """What measure.js finds in each note, on a phone."""
    return dict(zip(notes, measure_pages(_pages(root, notes, "light")), strict=True))


def measure_pages(pages):
    script = f"<script>{(Path(__file__).parent / 'measure.js').read_text(encoding='utf-8')}</script>"
    page = _browse([each + script for each in pages], PHONE, SCREEN, "--dump-dom")
    found = dict(re.findall(r'data-(\d+)="([^"]+)"', page))
    return [json.loads(html.unescape(found[str(index)])) for index in range(len(pages))]


def _pages(root, notes, theme):
    return json.loads(_node("render.mjs", root, theme, *notes))


def _browse(pages, width, height, *options):
    """Chromium lays a window out at 500 pixels or more, so frames supply the width."""
    with tempfile.TemporaryDirectory() as scratch:
        frames = f"""<body style="display:flex; gap:{GUTTER}px; margin:{GUTTER}px; background:#d8d8de">
            <style>iframe {{ flex:none; border:0; border-radius:12px }}</style>
            <script>onmessage = (event) => document.body.dataset[event.data[0]] = event.data[1]</script>"""
        for index, page in enumerate(pages):
            Path(scratch, f"{index}.html").write_text(page, encoding="utf-8")
            frames += f"<iframe name={index} src={index}.html width={width} height={height}></iframe>"
        Path(scratch, "frames.html").write_text(frames)
        return _run(
            "chromium",
            "--headless",
            "--no-sandbox",  # Containers seldom allow its sandbox, and the page is our own.
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--hide-scrollbars",
            "--virtual-time-budget=2000",
            f"--user-data-dir={scratch}/profile",
            *options,
            Path(scratch, "frames.html").as_uri(),
        )


def _node(script, *arguments):
    return _run("node", Path(__file__).parent / script, *arguments)


def _run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr or done.stdout[-2000:]
    return done.stdout


if __name__ == "__main__":
    vault, picture, width, theme, *names = sys.argv[1:]
    screenshot(vault, names, picture, int(width), theme)
