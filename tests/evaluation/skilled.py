"""Scripted models of known skill, for the stand-in APIs. They look up each note's solution."""

import re
from random import Random

from tests.council import Script, choices, member_of, stances
from tests.fake_api import Reply


class Skilled(Script):
    """A model is misled by a slip unless it spots it, or reads the Auditor's correction of it.

    `spots` gives the chance of spotting one, by task. `doubts` names the tasks that also correct a clean note.
    """

    def __init__(self, questions, *, spots=(), doubts=()):
        super().__init__()
        self.spots, self.doubts = dict(spots), doubts
        self.keys = {_sums_in(case.note): case.key for question in questions for case in question}

    def plain(self, call, member, round):
        corrections = self._corrections(call)
        offered = choices(call.schema, "choice")
        legend = dict(re.findall(r"^(option_\d+): (.*)$", call.text, re.MULTILINE))
        sent_as = {legend.get(each, each): each for each in offered}
        choice = sent_as[self._choice(call, is_warned=bool(corrections))]
        return {"working": "I redo the sums. " * 400, "corrections": corrections, "choice": choice}

    def audit(self, call, member, round):
        correction = {"quote": "By my sums", "problem": "The sum is off.", "how_to_check": "Redo it."}
        found = [correction | {"correction": text} for text in self._corrections(call)]
        return {"corrections": found, "numbers_matter": False}

    def turn(self, call, member, round):
        choice = self._choice(call, is_warned="It comes to" in call.text or bool(self._corrections(call)))
        stance = choices(call.schema, "stance")[stances(call).index(choice)]
        return super().turn(call, member, round) | {"stance": stance}

    def _key(self, call):
        return self.keys[_sums_in(call.text)]

    def _corrections(self, call):
        key = self._key(call)
        lot = Random(f"{call.task} {member_of(call)} {_sums_in(call.text)}")  # Calls come in any order.
        is_spotted = key.stated != key.figure and lot.random() < self.spots.get(call.task, 0)
        return [f"It comes to {key.figure:,}."] if is_spotted or call.task in self.doubts else []

    def _choice(self, call, *, is_warned):
        key = self._key(call)
        return (max if is_warned or key.stated == key.figure else min)(key.worth, key=key.worth.get)


def after_long_thought(call, usual):
    """A plain reply from Claude that takes many tokens, so that a majority needs few calls to match the council's."""
    return Reply(usual | {"working": "I redo the sums."}, thinking_tokens=7000)


def _sums_in(text):
    return re.search(r"By my sums, \D*[\d,]+", text)[0]
