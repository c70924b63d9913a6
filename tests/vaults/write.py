"""Writes a vault with a session waiting at each kind of gate, and one in mid-talk. Run it once for each new format.

python -m tests.vaults.write tests/vaults/format-3
"""

import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from tests.council import FASTMAIL, SELF_HOST, Script
from tests.desk import Desk, save
from tests.fake_api import FakeAPI, HttpError, Reply
from tests.fake_vendors import serving

MEMBERS = ("holt", "vaasa", "vale")
NO_CREDIT = HttpError(402, "billing_error")


def fill(desk, script):
    """Each session is named for its gate."""

    def ask(gate, **options):
        desk.ask(f"{gate}? [[Mail setup]]", name=gate, **{"depth": "quick", "web": False} | options)
        script.rules.clear()
        script.stances, script.votes = {}, {}
        script.on("audit", numbers_matter=True)
        script.on("turn", member="vaasa", findings=["The domain must stay in your own name."])

    def past_the_interview():
        desk.run().send()
        desk.run()

    for folder in (desk.council / "members").iterdir():
        if folder.name not in MEMBERS:
            shutil.rmtree(folder)
    desk.write("Mail setup", "One mailbox, on my own domain.\n")

    ask("review", interrupt="never", hunch=SELF_HOST)
    desk.run().say("Happened: price")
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
    script.stances, script.votes = {"holt": SELF_HOST}, {"holt": "holt"}
    desk.run()
    ask("failure", interrupt="never")
    script.on("turn", member="vale", reply=Reply("{"))
    desk.run()
    ask("budget", interrupt="never", budget=0.15)
    desk.run()
    ask("talk", interrupt="never")
    talking = desk.run()
    talking.say("@holt why not do it myself?")
    desk.run()
    with pytest.MonkeyPatch.context() as patch, serving(patch, script, "openai") as apis:
        apis["openai"].outage = NO_CREDIT
        desk.settings["member_models"] = "claude-sonnet-5-6, openai:gpt-6.2-sol"
        ask("outage", interrupt="never", provider="mixed")
        desk.run()
        # Last, so that the message has been heard and no later run answers it.
        script.on("reply", reply=NO_CREDIT)
        talking.say("And if the fee doubles?")
        desk.run()


def main(root):
    with tempfile.TemporaryDirectory() as home, FakeAPI(script := Script()) as api:
        os.environ.clear()
        os.environ.update(HOME=home, ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY=api.key)
        fill(desk := Desk(root, api), script)
    save(desk.council / "Daemon.md", desk.daemon_note.replace(socket.gethostname(), "laptop"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
