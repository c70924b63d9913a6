"""Redraw the manual's pictures, in docs/images, from the demo. Needs Node and chromium.

python -m tests.obsidian.readme_picture
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.obsidian import judges

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PICTURES = {
    "board": (600, ["status#The board", "status#Stay on five days"]),
    "verdict": (judges.SCREEN, ["outcome#Should I", "outcome#Hi Marta"]),
    "talk": (720, ["talk#Talk", "worksheet#Inputs"]),
}
"""Each picture's height and its screens: a note, scrolled to the first heading or paragraph that holds these words."""


def screen(root, session, place):
    note, _, words = place.partition("#")
    script = f"""<script>document.fonts.ready.then(() => {{
        document.body.style.paddingBottom = "100vh";
        document.querySelector(".inline-title").remove();
        const headings = [...document.querySelectorAll("h1, h2, h3, p")];
        const heading = headings.find((each) => each.innerText.includes({json.dumps(words)}));
        scrollTo(0, heading.getBoundingClientRect().top - 12);
    }})</script>"""
    return judges.render(root, f"{session}/{note}") + script


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        subprocess.run([sys.executable, "-m", "council_daemon", "demo", "--fast", "--folder", root], check=True)
        session = next(Path(root).glob("Council/sessions/*")).relative_to(root)
        for name, (height, places) in PICTURES.items():
            picture = IMAGES / f"{name}.png"
            judges.screenshot_pages([screen(root, session, place) for place in places], picture, height=height)
            Image.open(picture).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(picture, optimize=True)
