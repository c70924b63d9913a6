"""What happens beside the debate and never delays it: the Scribe's digests, and filing notes once they are final."""

from council_daemon.protocol.gates.gate import Answered
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Request
from council_daemon.protocol.records.rulings import Facts
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Call, Step
from council_daemon.protocol.stages import attempts
from council_daemon.protocol.sums import sums
from council_daemon.protocol.talk.messages import Heard


def paperwork(session: Session) -> list[Step]:
    ended = session.complete_rounds if session.close else len(session.rounds) - 1
    summaries = (
        Call(step_names.numbered("digest", n), "digest", round=n, dispensable=True) for n in range(1, ended + 1)
    )
    digests = attempts(session, summaries)

    filings: list[tuple[str, Action, str]] = [
        (step_names.expert(slug), "experts", slug) for slug, persona in session.members.items() if persona.expert
    ]
    for run in (1, 2) if session.has("plan") else ():
        calls = research.calls(session, run)
        if any(session.has(c.name) or session.has(c.failure_name) for c in calls) and not attempts(session, calls):
            filings.append((step_names.numbered("research", run), "research", str(run)))
    if session.rounds and sums.sheet(session):
        filings.append(("worksheet", "worksheet", ""))
    if ended >= 1:
        filings.append(("initial-answers", "transcript", "initial-answers"))
    if session.close and ended > 1 and not digests:
        filings.append(("revised-answers", "transcript", "revised-answers"))
    acts = (Act(step_names.filed(name), action, (subject,)) for name, action, subject in filings)
    return [*digests, *source_filings(session), *(act for act in acts if not session.has(act.name))]


def source_filings(session: Session) -> list[Step]:
    """A copy of each source is filed as soon as it has been read."""
    acts = (
        Act(step_names.filed(step_names.sources_of(step)), "sources", (step,))
        for step, record in session.records.items()
        if isinstance(record.data, Request | Answered | Facts | Heard) and record.data.sources
    )
    return [act for act in acts if not session.has(act.name)]
