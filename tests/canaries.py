"""Canaries are words such as CANARY_diary, planted in a vault. These helpers say which of them got somewhere."""

import json
import re

from tests.desk import QUESTION, save

SMALL = {"depth": "quick", "cast": ["holt", "vaasa"]}
"""A request's options for a whole session with a debate, and with the web."""
ALONE = SMALL | {"cast": ["holt"]}
"""The cheapest session that still makes every kind of call that SMALL does."""
OFFLINE = ALONE | {"web": False}
INSTANT = {"depth": "instant"}


def canaries(text):
    """Also in a slug, or escaped for Markdown."""
    return set(re.findall(r"canary\\?[_-]([a-z]+)", text, re.IGNORECASE))


def sent(calls):
    """The canaries anywhere in these requests, schemas and headers included."""
    return canaries(json.dumps([(call.body, dict(call.headers)) for call in calls]))


def models_repeat_everything(desk, script):
    """Every model repeats every canary that it is sent, in each field of its reply that holds prose."""
    prose = ("answer", "headline", "rationale", "gist", "lesson", "verdict", "why", "good_answer", "summary")
    lists = ("on_the_user", "revisit", "assumptions", "topics", "threads")

    def respond(call):
        reply, heard = script(call), " ".join(f"CANARY_{name}" for name in sorted(sent([call])))
        if not heard or not isinstance(reply, dict | str):
            return reply
        if isinstance(reply, str):
            return f"{reply}\n\nMind {heard}."
        said = {name: f"{heard} {reply[name]}" for name in prose if name in reply}
        return (
            reply | said | {name: [f"Email host outages {heard}", *reply[name][:1]] for name in lists if name in reply}
        )

    desk.api.responder = respond


def mark(path, property="council: never"):
    """Add a property to a note, in place of any of that name."""
    text = re.sub(rf"(?m)^{property.partition(':')[0]}:.*\n", "", path.read_text(encoding="utf-8"))
    save(path, f"---\n{property}\n{text[4:]}" if text.startswith("---\n") else f"---\n{property}\n---\n{text}")


def asked_next(desk, question=QUESTION, *, name="Next", **options):
    """One more hands-off session, and the calls to Claude that it made."""
    before = len(desk.api.calls)
    session = desk.decide(question, name=name, **ALONE | options)
    return session, desk.api.calls[before:]
