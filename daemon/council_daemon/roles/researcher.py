"""The Researcher: plans the topics, then looks each one up. The only role with web tools."""

import re

from council_daemon.language import _
from council_daemon.models.call import CallFailed, Completion
from council_daemon.models.profile import Profile
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Evidence, Research, Topics
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.roles.form import Form, form
from council_daemon.roles.schema import line, several, shape


def topics(session: Session, call: Call, profile: Profile) -> Form:
    may_ask = not session.has(step_names.RESEARCH_PLAN)
    fields = {"questions_for_user": several(line(200), 3)} if may_ask else {}
    reply = shape("topics", topics=several(line(160), session.depth.topics[1]), **fields)
    return form(reply, Topics.model_validate, may_ask=may_ask)


def research(session: Session, call: Call, profile: Profile) -> Form:
    return Form(None, _read_note)


def _read_note(completion: Completion, profile: Profile) -> Research:
    """The reply is prose, since the API cannot combine citations with a schema. Its sources come from the tools."""
    summary = _tagged("summary", completion.text) or completion.text.strip()
    if not summary:
        raise CallFailed(_("The Researcher wrote nothing."), _("Ask again later."), paid=completion)
    evidence = tuple(Evidence(url=page.url, title=page.title, cited=page.cited) for page in completion.pages)
    return Research(summary=summary, uncertainty=_tagged("uncertainty", completion.text), evidence=evidence)


def _tagged(tag: str, text: str) -> str:
    found = re.search(rf"<{tag}>(.*?)(</{tag}>|\Z)", text, re.DOTALL)
    return found[1].strip() if found else ""
