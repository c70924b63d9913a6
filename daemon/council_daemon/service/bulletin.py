"""The daemon's notes on the vault as a whole: `Daemon.md`, `Requests.md` and the track record."""

import logging
from collections.abc import Iterable

from council_daemon.faults import Fault
from council_daemon.protocol.scores import Contribution, track_record
from council_daemon.service.archive import Summary
from council_daemon.service.chamber import Chamber
from council_daemon.service.docket import Docket
from council_daemon.service.intake import Intake
from council_daemon.service.surprises import explained
from council_daemon.vault.daemon_note import Entry, Owner, write_daemon_note
from council_daemon.vault.members import read_members
from council_daemon.vault.privacy import unmatched_exclusion
from council_daemon.vault.receipts import write_receipts
from council_daemon.vault.track_record import track_record_note, write_track_record

log = logging.getLogger(__name__)


class Bulletin:
    def __init__(self, chamber: Chamber, intake: Intake, docket: Docket) -> None:
        self._chamber, self._intake, self._docket = chamber, intake, docket
        self._receipts_written = -1
        self._scored: list[Contribution] | None = None
        self._told: set[str] = set()

    def publish(self, owner: Owner, notices: Iterable[Fault | None]) -> bool:
        """Return whether all was written. A fault that cannot reach a note still reaches the log, and an alert."""
        chamber = self._chamber
        holds = list(chamber.dispatcher.holds.values())
        exclusion = unmatched_exclusion(chamber.vault, chamber.settings.exclude)
        faults = [*holds, *filter(None, (*notices, chamber.alerts.notice, exclusion))]
        try:
            with explained():
                self._write(owner, faults)
            unwritten = []
        except Fault as fault:
            unwritten = [fault]
        for fault_ in (*faults, *unwritten):
            if str(fault_) not in self._told:
                log.warning("%s", fault_)
        for stuck in (*holds, *unwritten):
            chamber.alerts.send("stuck", f"{chamber.today} {stuck.cause}", stuck.cause, chamber.vault.daemon_note)
        self._told = {str(each) for each in (*faults, *unwritten)}
        return not unwritten

    def _write(self, owner: Owner, faults: list[Fault]) -> None:
        chamber, vault = self._chamber, self._chamber.vault
        if chamber.receipts.revision != self._receipts_written or not vault.receipts_note.exists():
            write_receipts(vault, chamber.receipts)
            self._receipts_written = chamber.receipts.revision
        summaries = sorted(chamber.archive.summaries.values(), key=lambda summary: summary.id, reverse=True)
        write_daemon_note(
            vault,
            owner,
            faults=[*faults, *self._score(summaries)],
            activity=chamber.activity,
            spent=chamber.ledger.month(),
            cap=chamber.settings.monthly_cap,
            refusals=[entry for _, entry in sorted(self._intake.refusals.items())],
            troubled=[entry for _, entry in sorted(self._docket.troubles.items())],
            members=[
                Entry(vault.relative(path), fault, label=path.parent.name) for path, fault in read_members(vault)[1]
            ],
            drafts=sorted(self._intake.drafts),
            unpromoted=[summary for summary in summaries if summary.promotable],
        )
        chamber.archive.save()

    def _score(self, newest_first: list[Summary]) -> list[Fault]:
        """A fault here is for `Daemon.md` to tell, and must not keep that from being written."""
        vault = self._chamber.vault
        contributions = [summary.contribution for summary in reversed(newest_first) if summary.contribution]
        if contributions != self._scored or not track_record_note(vault).exists():
            try:
                with explained():
                    write_track_record(vault, track_record(contributions))
            except Fault as fault:
                self._scored = None
                return [Fault(f"The track record is not up to date. {fault.cause}", fault.remedy)]
            self._scored = contributions
        return []
