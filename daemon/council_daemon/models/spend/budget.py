"""No attempt is sent until its worst case fits under the session's budget and the monthly cap.

The worst case is the whole prompt with no cache hit, and a reply that runs to its limit. It is written to the ledger
before the attempt, and the real cost then replaces it. So fewer calls run at once near a limit. After a crash the worst
case stands until the session is next opened. A call counts in the month in which it began.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from council_daemon.files import WriteFailed
from council_daemon.models.call import OverBudget
from council_daemon.models.spend.ledger import Ledger
from council_daemon.models.wakeup import Wakeup

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Account:
    """The session that pays for a call, and its limit in dollars."""

    session: str
    budget: float
    kept_back: float = 0.0
    """Money that this call must leave for later steps."""


@dataclass
class Charge:
    """What an attempt will be charged when it ends, however it ends."""

    usd: float = 0.0


class SpendLimits:
    def __init__(self, ledger: Ledger, monthly_cap: float) -> None:
        self._ledger = ledger
        self.monthly_cap = monthly_cap
        self._settled = Wakeup()

    def fits(self, account: Account, worst_case: float) -> bool:
        """Whether there is room now. Raise OverBudget if waiting will not make any."""
        if not worst_case:
            return True
        needed = worst_case + account.kept_back
        spent, month = self._ledger.spent(account.session), self._ledger.month()
        in_flight = self._ledger.reserved(account.session)
        if not in_flight:  # Otherwise `spent` is not the final figure yet.
            if spent + needed > account.budget:
                raise OverBudget("session", spent, needed)
            if month + needed > self.monthly_cap:
                raise OverBudget("month", month, needed)
        return (
            spent + in_flight + needed <= account.budget
            and month + self._ledger.reserved() + needed <= self.monthly_cap
        )

    async def wait_for_room(self, account: Account, worst_case: float) -> None:
        while not self.fits(account, worst_case):
            await self._settled.wait()

    @asynccontextmanager
    async def reserve(self, account: Account, worst_case: float, if_cut_off: float) -> AsyncIterator[Charge]:
        """Set money aside for one attempt. Enter it straight after `fits`, before another call can take the room."""
        charge = Charge()
        if not worst_case:
            yield charge
            return
        reservation = self._ledger.reserve(account.session, worst_case, if_cut_off=if_cut_off)
        try:
            await self._ledger.sync()
            yield charge
        finally:
            try:
                self._ledger.settle(reservation, charge.usd)
            except WriteFailed as fault:  # The reply is paid for: keep it. The next reservation reports the fault.
                log.warning("%s", fault)
            self._settled.wake_all()
