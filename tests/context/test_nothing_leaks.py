"""A user lives with the council at random, and takes things back at random, while the models repeat all they hear.

A marked word stands in every place that must stay home. None of those, and none that was taken back, is in any later
request on the wire. To search further, raise SEEDS.
"""

import random
import shutil
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pytest

import council_daemon
from tests.canaries import ALONE, canaries, mark, models_repeat_everything, sent
from tests.desk import SessionFolder, save, type_under

SEEDS = range(2)
MOVES = 12


@dataclass
class Asked:
    session: SessionFolder
    request: Path
    words: set[str]
    """Of its question and the note that it links. A Reconsider has the same ones."""
    said: set[str] = field(default_factory=set)


class User:
    def __init__(self, desk, seed):
        self.desk, self.dice = desk, random.Random(seed)
        self.names = map("".join, product(ascii_lowercase, repeat=3))
        self.seen_beside_send = set()
        self.asked, self.notes, self.home, self.gone = [], {}, set(), set()
        desk.settings["exclude"] = ["Locked"]
        desk.write("Locked/Health", self.secret())
        desk.write("Never", f"---\ncouncil: never\n---\n{self.secret()}")
        desk.write("Unlinked email", f"My email host, my mailbox and SMTP: {self.secret()}")

    def word(self, *kept_in):
        name = f"x{next(self.names)}"
        for words in kept_in:
            words.add(name)
        return f"CANARY_{name}"

    def secret(self):
        return self.word(self.home)

    def question(self, words):
        name, own = f"Note {next(self.names)}", set()
        hidden = f"%% {self.secret()} %%\n<!-- {self.secret()} -->\nPassword: {self.secret()}"
        text = f"---\naccount: {self.secret()}\n---\nI pay {self.word(words, own)} for {name}.\n{hidden}"
        self.notes[self.desk.write(name, text)] = own
        links = f"[[{name}]] [[Never]] [[Health]]"
        if self.asked and self.dice.random() < 0.4:
            links += f" [[{self.dice.choice(self.asked).session.id}/outcome]]"
        return f"Which email plan suits {name}? It is {self.word(words)}. {links} %% {self.secret()} %%"

    def ask(self):
        words, name = set(), f"Request {next(self.names)}"
        question, options = self.question(words), ALONE | {"hunch": self.secret(), "mood": self.secret()}
        way = self.dice.choice(["note", "follows", "diary", "line", "instant"])
        if way == "follows" and self.asked:
            options["follows"] = f"[[{self.dice.choice(self.asked).session.id}/outcome]]"
        if way == "instant":
            options["depth"] = "instant"
        if way == "line":
            request = self.desk.write(name, f"{self.secret()}\n- [x] {question} #ask-council\n{self.secret()}\n")
        elif way == "diary":
            request = self.desk.ask(f"I saw {self.secret()}.\n\n{question}", name=f"{name}/2026-12-25", **options)
        else:
            request = self.desk.ask(question, name=name, **options)
            save(request, f"{request.read_text()}\n{self.secret()}\n")
        asked = Asked(self.desk.run(), request, words)
        if asked.session.state == "waiting":
            type_under(asked.session.gate, "How soon", f"{self.word(asked.said)} %% {self.secret()} %%")
            self.seen_beside_send |= canaries(asked.session.gate.read_text().partition("words of yours go")[2])
            asked.session.send()
            self.desk.run()
        assert asked.session.state == "done"
        self.asked.append(asked)

    def talk(self):
        asked = self.dice.choice(self.asked)
        asked.session.say(f"I live at {self.word(asked.said)}. Why? %% {self.secret()} %%")
        save(asked.session.talk, f"{asked.session.read('talk')}\n- [ ] {self.secret()}\n- [ ] \n")
        self.desk.run()

    def act(self):
        asked = self.dice.choice(self.asked)
        if (steps := asked.session / "steps.md").exists():
            own_step = f"- [x] Call {self.word(asked.said)} %% {self.secret()} %%"
            decided = f"- [x] I have decided: {self.word(asked.said)} <!-- {self.secret()} -->"
            save(steps, steps.read_text().replace("- [ ] I have decided:", f"{own_step}\n{decided}"))
            asked.session.say("What is left to do?")
            self.desk.run()

    def reconsider(self):
        asked, before = self.dice.choice(self.asked), {each.id for each in self.desk.sessions}
        asked.session.say(f"Reconsider: I now earn {self.word(asked.said)}.")
        if (later := self.desk.run()).id not in before:
            self.asked.append(Asked(later, asked.request, asked.words))

    def take_back_a_note(self):
        note = self.dice.choice(sorted(self.notes))
        self.gone |= self.notes.pop(note)
        self.dice.choice([self.hide, Path.unlink])(note)

    def take_back_a_request(self):
        request = self.dice.choice(self.asked).request
        self.hide(request)
        self.lose([each for each in self.asked if each.request == request])

    def take_back_a_session(self):
        asked = self.dice.choice(self.asked)
        ways = [
            lambda: shutil.rmtree(asked.session.path),
            lambda: council_daemon.forget(self.desk.root, asked.session.id),
            lambda: mark(asked.session.talk, self.dice.choice(["council: never", "private: true"])),
            lambda: mark(asked.session / "outcome.md"),
        ]
        self.dice.choice(ways)()
        self.lose([asked])

    def hide(self, note):
        way = self.dice.choice(["council: never", "private: true", "excluded", "renamed and marked"])
        if way == "excluded":
            note.rename(self.desk.root / "Locked" / f"{next(self.names)}.md")
        elif way == "renamed and marked":
            mark(note.rename(note.with_stem(f"Old {next(self.names)}")))
        else:
            mark(note, way)

    def lose(self, sessions):
        self.asked = [each for each in self.asked if each not in sessions]
        still_asked = set().union(*(each.words for each in self.asked))
        self.gone |= set().union(*(each.words - still_asked | each.said for each in sessions))

    def move(self):
        uses = [self.ask, self.ask, self.talk, self.act, self.reconsider]
        takes = [self.take_back_a_request, self.take_back_a_session, *[self.take_back_a_note] * bool(self.notes)]
        return self.dice.choice(uses + takes if len(self.asked) > 1 else [self.ask])


@pytest.mark.parametrize("seed", SEEDS)
def test_what_must_stay_home_or_was_taken_back_is_in_no_later_request(desk, script, seed):
    models_repeat_everything(desk, script)
    desk.run()
    user, story = User(desk, seed), []
    for number in range(MOVES + 1):
        move, before = user.move() if number < MOVES else user.ask, len(desk.calls())
        story.append(move.__name__)
        move()
        for call in desk.calls()[before:]:
            assert not sent([call]) & (user.home | user.gone), (story, call.task)
            assert not call.tools or sent([call]) <= user.seen_beside_send, story

    assert user.gone & sent(desk.calls()), "Nothing that had been sent was taken back, so this seed proves nothing."
    assert user.asked[-1].words <= sent(desk.calls()[before:])
    assert not user.home & canaries("".join(note.read_text() for note in desk.vault.members.rglob("*.md")))
