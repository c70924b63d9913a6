"""A program as release 1's manual had people write it. It must run as it stands, so never edit it."""

import asyncio
import datetime as dt
import json
import sys
from pathlib import Path

from council_daemon.models.call import Completion, Usage
from council_daemon.service.loop import serve
from council_daemon.settings import Settings
from council_daemon.vault import sessions
from council_daemon.vault.layout import Vault


class Plain:
    """Answers any schema with the first thing that fits it."""

    async def complete(self, prompt, began):
        began()
        return Completion(json.dumps(fitting(prompt.schema, prompt.schema)), Usage(10, 10, cost_usd=0.001))

    def worst_case(self, prompt):
        return 0.001

    async def close(self):
        pass


def fitting(part, whole, number=1):
    if "$ref" in part:
        return fitting(whole["$defs"][part["$ref"].rpartition("/")[2]], whole, number)
    if "enum" in part:
        return part["enum"][0]
    if part["type"] == "object":
        return {name: fitting(field, whole, number) for name, field in part["properties"].items()}
    if part["type"] == "array":
        return [fitting(part["items"], whole, each) for each in range(part.get("minItems", 0))]
    return {"string": f"Words {number}.", "integer": 50, "number": 50, "boolean": False}[part["type"]]


vault = Vault(Path(sys.argv[1]).resolve())
asyncio.run(serve(vault, Settings(), once=True, providers={"claude": Plain()}))
print(sessions.load(vault, vault.session_ids()[0], dt.date.today()).session.winner, "won")
