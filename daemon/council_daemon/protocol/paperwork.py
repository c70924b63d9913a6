"""What happens beside the debate and never delays it: the Scribe's digests, and filing notes once they are final."""

from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Call, Step
from council_daemon.protocol.stages import attempts
from council_daemon.protocol.sums import sums


def paperwork(session: Session) -> list[Step]:
    ended = session.complete_rounds if session.close else len(session.rounds) - 1
    summaries = (
        Call(step_names.numbered("digest", n), "digest", round=n, dispensable=True) for n in range(2, ended + 1)
    )
    digests = attempts(session, summaries)

    filings = {step_names.expert(slug): Action.FILE_RECORD for slug, each in session.members.items() if each.expert}
    for run in (1, 2) if session.has("plan") else ():
        calls = research.calls(session, run)
        if any(session.has(c.name) or session.has(c.failure_name) for c in calls) and not attempts(session, calls):
            filings[step_names.numbered("research", run)] = Action.FILE_RECORD
    if session.verdict and sums.sheet(session):  # The check of the reply may still have it mended.
        filings["worksheet"] = Action.FILE_WORKSHEET
    if ended >= 1:
        filings["initial-answers"] = Action.FILE_TRANSCRIPT
    if session.close and ended > 1 and not digests:
        filings["revised-answers"] = Action.FILE_TRANSCRIPT
    if session.close and all(session.has(step_names.ballot(member)) for member in session.present):
        filings["votes"] = Action.FILE_TRANSCRIPT
    acts = (Act(step_names.filed(name), action, about=name) for name, action in filings.items())
    return [*digests, *source_filings(session), *(act for act in acts if not session.has(act.name))]


def source_filings(session: Session) -> list[Step]:
    """A copy of each source is filed as soon as it has been read."""
    filed = (step_names.filed(step_names.sources_of(step)) for step in session.sources_by_step)
    return [Act(name, Action.FILE_RECORD) for name in filed if not session.has(name)]
