"""Redraw docs/images/outcome.png from the demo. Needs Node and chromium.

python -m tests.obsidian.readme_picture
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.obsidian import judges

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "outcome.png"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        subprocess.run([sys.executable, "-m", "council_daemon", "demo", "--fast", "--folder", root], check=True)
        session = next(Path(root).glob("Council/sessions/*")).relative_to(root)
        PICTURE.parent.mkdir(exist_ok=True)
        notes = [f"{session}/{note}" for note in ("questions-1", "status", "outcome")]
        judges.screenshot(root, notes, PICTURE, height=844, scale=0.8)
