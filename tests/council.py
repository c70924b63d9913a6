"""A scripted council for the stand-in API. It answers from each call's schema, and tests override what they care about.

script.stances = {"holt": "Self-host"}                  # by member, or {"holt": {1: ..., 2: ...}} by round
script.on("turn", member="vale", round=2, questions_for_user=["How big is the inbox?"])
script.on("ballot", member="holt", times=1, reply=HttpError(529))
"""

import re
import threading
from dataclasses import dataclass

FASTMAIL, SELF_HOST = "Use Fastmail", "Self-host"
TEN = ["tavsan", "okafor", "holt", "vale", "prochazka", "vaasa", "lindholm", "vire", "tintori", "koskela"]
THREADS = ["Outages at paid hosts", "Deliverability of self-hosted mail"]
FIRST_OPINION = "**Use Fastmail, I think.** Running a mail server is a chore."
ADVICE = """**Move to Fastmail on your own domain.** Lost mail costs more than the fee.

1. Start a trial, and point one spare address at it.
2. Move the old folders."""
MENDED = f"{ADVICE}\n3. Only then close the old account."
EXPERTS = ["Ada Marlowe", "Bo Lindqvist", "Chidi Nwosu", "Dana Petrov", "Eli Sandoval", "Fay Oyelaran", "Gil Amari"]


def task_of(call):
    """A call for prose has no schema to name it."""
    return call.task or ("first-opinion" if "Write your first opinion" in call.own else "advice")


def member_of(call):
    found = re.search(r"^You are .* \(([\w-]+)\)\.$", call.own, re.MULTILINE)
    return found[1] if found and call.task in ("turn", "ballot", "memory", "reply") else None


def round_of(call):
    found = re.search(r"^This is round (\d+)\.|Round (\d+) has ended", call.text, re.MULTILINE)
    return int(found[1] or found[2]) if found else None


def choices(schema, field):
    return schema["properties"][field]["enum"]


def stances(call):
    """The stances that a turn may take, in words. A vendor's schema has labels for them, which the prompt explains."""
    legend = dict(re.findall(r"^(option_\d+): (.*)$", call.text, re.MULTILINE))
    return [legend.get(each, each) for each in choices(call.schema, "stance")]


@dataclass
class Rule:
    task: str
    member: str | None
    round: int | None
    times: float
    reply: object
    fields: dict


class Script:
    def __init__(self):
        self.stances = {}
        self.convictions = {}
        self.votes = {}
        self.rules = []
        self._lock = threading.Lock()

    def on(self, task, *, member=None, round=None, times=float("inf"), reply=None, **fields):
        """Override some fields, or the whole reply. `reply` may be a function of the call and the usual reply."""
        self.rules.append(Rule(task, member, round, times, reply, fields))

    def __call__(self, call):
        member, round = member_of(call), round_of(call)
        task = task_of(call)
        usual = getattr(self, task.replace("-", "_"))(call, member, round)
        if call.schema and isinstance(usual, str):  # The embedded model writes its prose into a field.
            usual = {"text": usual}
        with self._lock:
            rules = [
                rule
                for rule in self.rules
                if rule.task == task and rule.member in (None, member) and rule.round in (None, round) and rule.times
            ]
            for rule in rules:
                rule.times -= 1
        for rule in rules:
            if rule.fields and isinstance(usual, dict):
                usual = usual | rule.fields
            if rule.reply is not None:
                usual = rule.reply(call, usual) if callable(rule.reply) else rule.reply
        if isinstance(usual, dict):
            return {name: usual[name] for name in call.schema["properties"] if name in usual}
        return usual

    def ping(self, call, member, round):
        return {"ok": True}

    def interview(self, call, member, round):
        return {
            "questions": [
                {"text": "How soon must you decide?", "choices": ["This week", "No hurry"]},
                {"text": "What matters most to you?", "choices": ["Reliability", "Cost", "Control"]},
            ],
            "options": [FASTMAIL, SELF_HOST],
            "shape": "choice",
            "assumptions": ["The mailbox is for one person."],
            "depth_reason": "Mail matters every day, but you can switch back.",
            "irreversible": False,
            "depth": "standard",
            "best_fit": self._best_fit(call),
            "threads": THREADS,
            "search_words": ["mailbox", "SMTP"],
        }

    @staticmethod
    def _best_fit(call):
        offered = call.schema["properties"].get("best_fit", {}).get("items", {}).get("enum", [])
        return [slug for slug in ("holt", "vaasa", "koskela") if slug in offered]

    def brief(self, call, member, round):
        asked = call.text.partition("<question>\n")[2].partition("\n</question>")[0]
        return {
            "question": f"The user asks: {asked}",
            "limits": [],
            "options": [FASTMAIL, SELF_HOST],
            "good_answer": "A recommendation, and the conditions under which it flips.",
            "assumptions": ["The mailbox is for one person."],
        }

    def audit(self, call, member, round):
        return {"corrections": [], "numbers_matter": False}

    def worksheet(self, call, member, round):
        def given(name, value, low, high, unit):
            label = name.replace("_", " ").capitalize()
            return {
                "name": name,
                "label": label,
                "value": value,
                "low": low,
                "high": high,
                "unit": unit,
                "source": "guess",
            }

        formulas = {FASTMAIL: "12 * monthly_fee", SELF_HOST: "12 * (server + 20 * upkeep)"}
        cost = {"label": "Cost a year", "unit": "$", "higher_is_better": False}
        return {
            "inputs": [
                given("monthly_fee", 5, 5, 6, "$"),
                given("server", 4, 3, 6, "$"),
                given("upkeep", 1, 0, 3, "hours"),
            ],
            "results": [cost | {"option": option, "formula": formula} for option, formula in formulas.items()],
        }

    def check(self, call, member, round):
        limits = [name for name in call.schema["properties"] if name.startswith("limit_")]
        return {"flaws": [], **{name: {"how": "It stays inside.", "kept": True} for name in limits}}

    def first_opinion(self, call, member, round):
        return FIRST_OPINION

    def advice(self, call, member, round):
        return MENDED if "found flaws in it" in call.own else ADVICE

    def experts(self, call, member, round):
        count = int(found[1]) if (found := re.search(r"Invent (\d+)", call.text)) else 1
        names = EXPERTS[:count] if count > 1 else ["Willa Card"]
        sheet = {"lens": "Queues and bounces", "voice": "Terse.", "method": "Count the failures.", "model": "sonnet"}
        return {"experts": [{"name": name, "prior_job": "Postmaster", **sheet} for name in names]}

    def topics(self, call, member, round):
        allowed = call.text.partition("may be researched:\n")[2].partition("\n\n")[0]
        return {"topics": [line.removeprefix("- ") for line in allowed.splitlines()], "questions_for_user": []}

    def research(self, call, member, round):
        topic = call.own.splitlines()[0].removeprefix("Topic: ")
        return f"<summary>What the pages say about {topic}.</summary><uncertainty>One is by a vendor.</uncertainty>"

    def turn(self, call, member, round):
        def setting(table, default):
            value = table.get(member, default)
            return value.get(round, value[max(value)]) if isinstance(value, dict) else value

        others = [slug for slug in re.findall(r'<answer member="([\w-]+)"', call.text) if slug != member]
        cited = re.search(r'<(?:research|source) name="([^"]+)"', call.text)
        stance = setting(self.stances, stances(call)[0])
        return {
            "critiques": [{"member": other, "critique": f"{other} skips the cost of leaving."} for other in others],
            "cross_examination": f"{member} answers the user." if "is cross-examining you. Answer" in call.own else "",
            "steelman": f"{member} argues the other side." if "argue the other side" in call.own else "",
            "answer": f"Answer {round} of {member}: {stance}.\n\nIt fails less."
            + (f" [[{cited[1]}]]" if cited else ""),
            "stance": dict(zip(stances(call), choices(call.schema, "stance"), strict=True)).get(stance, stance),
            "conviction": setting(self.convictions, 70),
            "headline": f"{stance}, says {member} in round {round}",
            "concession": "It costs money.",
            "what_changed": "Holt's point about the way out.",
            "questions_for_user": [],
            "research_gaps": [],
        }

    def merge(self, call, member, round):
        def listed(title):
            lines = call.text.partition(f"{title}:\n")[2].partition("\n\n")[0].splitlines()
            return [line.removeprefix("- ") for line in lines]

        proposers = re.findall(r'<answer member="([\w-]+)"', call.text)
        return {
            "questions": [{"text": text, "choices": ["Yes", "No"]} for text in listed("Questions for the user")],
            "gaps": listed("Gaps in the research"),
            "proposals": [{"member": slug, "option": "Use a relay"} for slug in proposers],
        }

    def digest(self, call, member, round):
        return {"summary": f"Round {round} turned on upkeep."}

    def ballot(self, call, member, round):
        offered = choices(call.schema, "vote")
        vote = self.votes.get(member, "vaasa" if "vaasa" in offered else offered[0])
        return {"rationale": f"{member} finds it the simplest.", "vote": vote, "questions_for_user": []}

    def tie(self, call, member, round):
        tied = re.findall(r'<answer member="([\w-]+)"', call.text)
        return {"answers": [{"member": slug, "summary": f"In short, what {slug} advises."} for slug in tied]}

    def synthesis(self, call, member, round):
        return {
            "verdict": "Move to Fastmail on your own domain.",
            "why": "Lost mail costs more than the fee, and the domain keeps the way out open.",
            "steps": [
                {"action": "Start a trial, and point one spare address at it.", "branches": [], "by": "2026-12-28"},
                {"action": "Move the old folders.", "branches": ["If the import fails, ask their support."], "by": ""},
            ],
            "changed": ["It missed that your own domain keeps the way out open."],
            "tags": ["email", "self hosting"],
            "debated": ["Whether upkeep is an hour a month or a weekend a quarter."],
            "minority_view": "Running it yourself teaches you what a provider hides.",
            "revisit_conditions": ["The price passes $10 a month", "Two outages of over an hour in a year"],
            "open_risks": ["Nobody checked the import of old folders."],
            "because": "the news leaves the cost of lost mail where it was.",
            "review_in_days": 90,
            "forecasts": ["No mail is lost in the move", "You spend under an hour a month on mail"],
        }

    def reply(self, call, member, round):
        asked = call.own.rpartition("<message>\n")[2].partition("\n</message>")[0]
        return {
            "answer": f"{member or 'Moderator'} on {len(asked.split())} words.",
            "what_if": [],
            "full_answer_of": [],
        }

    def memory(self, call, member, round):
        return {
            "gist": f"The gist of {member}.",
            "lesson": f"The lesson of {member}.",
            "on_the_user": [f"Has little spare time, notes {member}."],
            "revisit": [f"Did the mail move go well, wonders {member}?"],
            **{f"forecast_{number}": 80 for number in (1, 2, 3)},
        }
