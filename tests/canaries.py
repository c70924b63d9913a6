"""Canaries are words such as CANARY_diary, planted in a vault. These helpers say which of them got somewhere."""

import json
import re

from tests.desk import QUESTION

SMALL = {"depth": "quick", "cast": ["holt", "vaasa"]}
"""A request's options for the cheapest whole session."""


def canaries(text):
    """Also in a slug, or escaped for Markdown."""
    return set(re.findall(r"canary\\?[_-]([a-z]+)", text, re.IGNORECASE))


def sent(calls):
    """The canaries anywhere in these requests, schemas and headers included."""
    return canaries(json.dumps([(call.body, dict(call.headers)) for call in calls]))


def asked_next(desk, question=QUESTION, *, name="Next", **options):
    """One more hands-off session, and the calls to Claude that it made."""
    before = len(desk.api.calls)
    session = desk.decide(question, name=name, **SMALL | options)
    return session, desk.api.calls[before:]
