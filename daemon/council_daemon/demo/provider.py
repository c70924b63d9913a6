"""A provider that reads its replies from replies.yaml."""

import asyncio
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from importlib.resources import files

import yaml

from council_daemon.models.call import CallFailed, Completion, Prompt, Usage

NOTICE = "This is a demo: the asker is fictional and every reply is scripted. No model is called or paid for."

_SPEAKER = re.compile(r"^You are .* \(([\w-]+)\)\.$", re.MULTILINE)


class Scripted:
    def __init__(self, seconds: float) -> None:
        """A reply takes up to `seconds`, so that the members are seen to answer one by one."""
        self._replies = yaml.safe_load(files(__package__).joinpath("replies.yaml").read_bytes())
        self._given: Counter[str] = Counter()
        self._seconds = seconds
        self._chance = random.Random(0)

    async def complete(self, prompt: Prompt, began: Callable[[], None]) -> Completion:
        task, speaker = prompt.task, _SPEAKER.search(prompt.own)
        cue = f"{task}/{speaker[1]}" if speaker else task
        left = self._replies.get(cue, [])[self._given[cue] :]
        if not left:
            raise CallFailed(f"The demo's script has no reply for {cue}.", "Run the demo again.", final=True)
        self._given[cue] += 1
        began()
        await asyncio.sleep(self._seconds * self._chance.uniform(0.1, 1))
        return Completion(json.dumps(left[0]) if prompt.schema else left[0], Usage(), notices=(NOTICE,))

    def worst_case(self, prompt: Prompt) -> float:
        return 0

    async def close(self) -> None:
        """It holds nothing open."""
