"""The daemon's notes on the vault as a whole: `Daemon.md`, `Requests.md` and the track record."""

import logging
from collections.abc import Iterable, Iterator

from council_daemon.context.places import unmatched_exclusion
from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.served import Served
from council_daemon.engine.session.calls import Caller
from council_daemon.engine.session.open_sessions import OpenSessions
from council_daemon.engine.session.summaries import Summary
from council_daemon.faults import Fault, as_fault
from council_daemon.host.alerts import Alerts
from council_daemon.language import _
from council_daemon.protocol.review.scores import Contribution, track_record
from council_daemon.reports.daemon import MOST_UNPROMOTED, DaemonNote, Entry, Owner, shortlist
from council_daemon.reports.review import journal
from council_daemon.vault.daemon_note import write_daemon_note
from council_daemon.vault.members import read_members
from council_daemon.vault.session.session_folders import has_controls, has_records, original_id
from council_daemon.vault.session.status import says_nothing_is_due
from council_daemon.vault.track_record import track_record_note, write_track_record

log = logging.getLogger(__name__)


class Overview:
    def __init__(self, served: Served, caller: Caller, alerts: Alerts, intake: Intake, sessions: OpenSessions) -> None:
        self._served, self._caller, self._alerts = served, caller, alerts
        self._intake, self._sessions = intake, sessions
        self._scored: tuple[list[Contribution], list[journal.Entry]] | None = None
        self._told: set[str] = set()

    def publish(self, owner: Owner, notices: Iterable[Fault | None]) -> bool:
        """Return whether all was written. A fault that cannot reach a note still reaches the log, and an alert."""
        served = self._served
        holds = list(self._caller.dispatcher.holds.values())
        exclusion = unmatched_exclusion(served.vault, served.settings.exclude)
        faults = [*holds, *filter(None, (*notices, self._alerts.notice, exclusion))]
        try:
            with as_fault():
                self._write(owner, faults)
            unwritten = []
        except Fault as fault:
            unwritten = [fault]
        for fault_ in (*faults, *unwritten):
            if str(fault_) not in self._told:
                log.warning("%s", fault_)
        for stuck in (*holds, *unwritten):
            self._alerts.send("stuck", f"{served.today} {stuck.cause}", stuck.cause, served.vault.daemon_note)
        self._told = {str(each) for each in (*faults, *unwritten)}
        return not unwritten

    def _write(self, owner: Owner, faults: list[Fault]) -> None:
        served, vault = self._served, self._served.vault
        served.save_receipts()
        summaries = sorted(served.summaries.by_id.values(), key=lambda summary: summary.id, reverse=True)
        troubled = [entry for _, entry in sorted(self._sessions.troubles.items())]
        unpromoted = shortlist([each for each in summaries if each.promotable], MOST_UNPROMOTED)
        report = DaemonNote(
            owner=owner,
            sessions=vault.relative(vault.sessions),
            receipts=served.receipts.sessions,
            faults=[*faults, *self._score(summaries)],
            activity=self._caller.activity,
            spent=self._caller.ledger.month(),
            cap=served.settings.monthly_cap,
            refusals=shortlist(self._intake.refusals),
            troubled=shortlist([*troubled, *self._sessions.namesakes, *self._moved_out()]),
            members=shortlist(
                [Entry(vault.relative(path), fault, label=path.parent.name) for path, fault in read_members(vault)[1]]
            ),
            drafts=shortlist(sorted(self._intake.drafts)),
            unpromoted=unpromoted.shown_as(lambda each: (vault.session_path(each.id), each.problem)),
        )
        write_daemon_note(vault, report)
        served.summaries.save()
        served.history.save()

    def _moved_out(self) -> Iterator[Entry]:
        """This vault's sessions that lie outside `sessions`, and still have work or a review to come."""
        vault = self._served.vault
        for folder in sorted(self._served.scan.steered):
            name = original_id(folder)
            is_ours = self._served.receipts.of(name) and not has_records(vault.session_folders.find(name))
            if is_ours and has_controls(folder) and not says_nothing_is_due(folder):
                fault = Fault(
                    _(
                        "It was moved out of %(path)s, so nothing that is ticked in it acts.",
                        path=vault.relative(vault.sessions),
                    ),
                    _("Move it back, to a sub-folder if you like. If it is over, delete its steer.md and talk.md."),
                )
                yield Entry(vault.relative(folder / "status.md"), fault, label=folder.name)

    def _score(self, newest_first: list[Summary]) -> list[Fault]:
        """A fault here is for `Daemon.md` to tell, and must not keep that from being written."""
        vault = self._served.vault
        contributions = [summary.contribution for summary in reversed(newest_first) if summary.contribution]
        decisions = [summary.decision for summary in newest_first if summary.decision]
        if (contributions, decisions) != self._scored or not track_record_note(vault).exists():
            try:
                with as_fault():
                    write_track_record(vault, track_record(contributions), decisions)
            except Fault as fault:
                self._scored = None
                return [Fault(_("The track record is not up to date. %(cause)s", cause=fault.cause), fault.remedy)]
            self._scored = (contributions, decisions)
        return []
