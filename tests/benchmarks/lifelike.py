"""The scripted council, at the lengths that real replies are assumed to have. Nobody has measured those lengths.

Research makes as many notes as the depth allows, each with every search and fetch that it may. A search's results are
fitted to the real calls in pydantic-ai's test cassettes, and each later step of the call reads them again. There is no
follow-up round, no linked note and no memory.
"""

import random
import re

from tests.council import FASTMAIL, SELF_HOST, Script, member_of, round_of
from tests.fake_api import HttpError, Reply

ANSWER_WORDS = 400
REPLY_WORDS = 650
RESEARCH_NOTES = 10
SEARCHES = 99
"""Of these and the notes, as many are made as the daemon allows."""
THINKING_TOKENS = {"low": 400, "medium": 1200, "high": 3000}
WORDS = {
    "turn": {"answer": ANSWER_WORDS, "headline": 12, "concession": 25, "what_changed": 35},
    "brief": {"question": 200, "good_answer": 50},
    "ballot": {"rationale": 45},
    "digest": {"summary": 60},
    "synthesis": {"verdict": 30, "why": 50, "minority_view": 30},
    "reply": {"answer": 150},
    "memory": {"gist": 30, "lesson": 30},
}
VOCABULARY = re.findall(
    r"\w+",
    "the a of to and in is that for it you your with not but if than when each would should because mail server "
    "domain provider month outage backup cost hours upkeep filter record sender address risk change evidence "
    "reputation migration weekend archive privacy reliable cheaper unless already nobody measure years price",
)


def prose(words, seed):
    """Sentences and paragraphs with the word length of English, and no meaning."""
    chosen = random.Random(seed).choices(VOCABULARY, k=words)
    sentences = [" ".join(chosen[start : start + 15]).capitalize() + "." for start in range(0, words, 15)]
    return "\n\n".join(" ".join(sentences[start : start + 6]) for start in range(0, len(sentences), 6))


class Lifelike(Script):
    def __init__(self, wordiness=1.0, *, agrees=False):
        super().__init__()
        self.wordiness = wordiness
        # A standing minority, so that no planned round is skipped for agreement.
        self.stances = {} if agrees else dict.fromkeys(("holt", "vale", "marlowe"), SELF_HOST)

    def __call__(self, call):
        reply, seed = super().__call__(call), f"{call.task} {member_of(call)} {round_of(call)}"
        if isinstance(reply, HttpError):
            return reply
        for field, words in WORDS.get(call.task, {}).items():
            if field in reply:
                reply[field] = prose(int(words * self.wordiness), seed + field)
        thinking = THINKING_TOKENS.get(call.body.get("output_config", {}).get("effort"), 0)
        return Reply(reply, int(thinking * self.wordiness), SEARCHES, int(Reply.web_tokens * self.wordiness), 60)

    def first_opinion(self, call, member, round):
        return prose(int(REPLY_WORDS * self.wordiness), len(call.own))

    advice = first_opinion

    def interview(self, call, member, round):
        threads = [f"{subject} of {option}" for subject in ("Cost", "Outages") for option in (FASTMAIL, SELF_HOST)]
        return super().interview(call, member, round) | {"threads": [*threads, "Moving a mailbox"]}

    def experts(self, call, member, round):
        invented = super().experts(call, member, round)["experts"]
        sheets = [
            {field: prose(60, each["name"] + field) for field in ("lens", "voice", "method")} for each in invented
        ]
        return {"experts": [each | sheet for each, sheet in zip(invented, sheets, strict=True)]}

    def topics(self, call, member, round):
        topics = [f"Mail hosting, part {number}" for number in range(RESEARCH_NOTES)]
        return {"topics": topics, "questions_for_user": []}

    def audit(self, call, member, round):
        correction = {field: prose(25, field) for field in ("problem", "correction", "how_to_check")}
        return {"corrections": [correction | {"quote": "email"}], "numbers_matter": True}

    def worksheet(self, call, member, round):
        sheet = super().worksheet(call, member, round)
        more = [each | {"name": f"{each['name']}_{n}"} for n in range(3) for each in sheet["inputs"]]
        rows = [each | {"label": f"Row {n}"} for n in range(2) for each in sheet["results"]]
        return {"inputs": sheet["inputs"] + more, "results": sheet["results"] + rows}

    def check(self, call, member, round):
        found = 0 if "has been mended once" in call.own else 2
        return {"flaws": [{"problem": prose(35, n), "fix": prose(25, n), "blocking": False} for n in range(found)]}

    def research(self, call, member, round):
        return f"<summary>{prose(250, call.own)}</summary><uncertainty>{prose(60, call.own)}</uncertainty>"

    def turn(self, call, member, round):
        turn = super().turn(call, member, round)
        critiques = [each | {"critique": prose(35, f"{member}{each}")} for each in turn["critiques"][:3]]
        findings = [prose(25, f"{member}{round}{n}") for n in range(2 if round == 1 else 1)]
        return turn | {"critiques": critiques, "findings": findings}

    def synthesis(self, call, member, round):
        lists = {field: [prose(30, f"{field}{n}") for n in range(4)] for field in ("debated", "open_risks")}
        weighed = {"summary": prose(20, 0), "fate": "in_plan", "note": prose(15, 0)}
        raised = len(re.findall(r"^\d+\. ", call.text.partition("<findings>")[2], re.MULTILINE))
        plan = {
            "steps": [{"action": prose(25, n), "branches": [prose(20, n)]} for n in range(4)],
            "drafts": [{"to": "Support", "text": prose(120, 0)}],
            "findings": [weighed | {"numbers": [n, n + 1, n + 2]} for n in range(1, raised + 1, 3)],
        }
        return super().synthesis(call, member, round) | lists | plan
