"""Writes a vault with a session waiting at each kind of gate. Run it once for each new format, and commit the vault.

python -m tests.vaults.write tests/vaults/format-2
"""

import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

from tests.council import FASTMAIL, SELF_HOST, Script
from tests.desk import Desk, save, tick
from tests.fake_api import FakeAPI, Reply

MEMBERS = ("holt", "vaasa", "vale")


def fill(desk, script):
    """Each session is named for its gate."""

    def ask(gate, **options):
        desk.ask(f"{gate}? [[Mail setup]]", name=gate, **{"depth": "quick", "web": False} | options)
        script.rules.clear()
        script.stances, script.votes = {}, {}

    def past_the_interview():
        desk.run().send()
        desk.run()

    for folder in (desk.council / "members").iterdir():
        if folder.name not in MEMBERS:
            shutil.rmtree(folder)
    desk.write("Mail setup", "One mailbox, on my own domain.\n")

    ask("review", interrupt="never", hunch=SELF_HOST)
    tick(desk.run() / "outcome.md", "price")
    ask("interview")
    desk.run()
    ask("clarify", depth="standard", web=True)
    script.on("turn", member="holt", questions_for_user=["How big is the inbox?"])
    past_the_interview()
    ask("interlude", depth="standard", interrupt="always", cast=["holt", "experts"])
    past_the_interview()
    ask("deadlock", depth="standard", cast=["holt", "vale"])
    script.stances = {"holt": SELF_HOST, "vale": FASTMAIL}
    past_the_interview()
    ask("tie", interrupt="never", cast=["holt", "vaasa"])
    script.votes = {"holt": "holt"}
    desk.run()
    ask("failure", interrupt="never")
    script.on("turn", member="vale", reply=Reply("{"))
    desk.run()
    ask("budget", interrupt="never", budget=0.15)
    desk.run()


def main(root):
    with tempfile.TemporaryDirectory() as home, FakeAPI(script := Script()) as api:
        os.environ.clear()
        os.environ.update(HOME=home, ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY=api.key)
        fill(desk := Desk(root, api), script)
    save(desk.council / "Daemon.md", desk.daemon_note.replace(socket.gethostname(), "laptop"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
