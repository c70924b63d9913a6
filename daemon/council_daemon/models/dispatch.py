"""Every call to a model goes through here.

A call waits while its provider is down (`hold`), lets the first call with its prefix fill the cache (`waves`), reserves
its cost (`spend`), waits for its turn (`slots`), and is tried again if it fails for a passing reason.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, replace

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential, wait_random

from council_daemon.faults import Fault, unexpected
from council_daemon.language import _
from council_daemon.models.call import (
    ANOTHER_MODEL,
    CallFailed,
    Completion,
    Progress,
    Prompt,
    Provider,
    ProviderDown,
    Transient,
    Unanswered,
    Usage,
    Withdrawn,
)
from council_daemon.models.checks import FreeChecks, ping
from council_daemon.models.hold import Hold
from council_daemon.models.profile import calls_at_once, models_to_ping
from council_daemon.models.providers.hosted import Hosted
from council_daemon.models.slots import Slots
from council_daemon.models.spend.budget import Account, Charge, SpendLimits
from council_daemon.models.spend.ledger import Ledger
from council_daemon.models.wakeup import Wakeup
from council_daemon.models.waves import Waves
from council_daemon.settings import Settings

ATTEMPTS = 5
PAID_PROBES = 2
PATIENCE = 120
"""In units of `retry_seconds`: how long a call fails before we ask whether the provider's other models do too."""
LONGEST_RETRY_AFTER = 120  # In units of `retry_seconds`.


@dataclass
class _Lane:
    """What all calls to one provider share."""

    provider: Provider
    hold: Hold
    slots: Slots
    models_to_ping: list[str]
    waves: Waves = field(default_factory=Waves)
    answered_at: float = -math.inf
    ping_answered_at: float = -math.inf


@dataclass
class _Call:
    """One call, with what its attempts so far have shown."""

    lane: _Lane
    prompt: Prompt
    account: Account
    wanted: Callable[[], bool]
    worst_case: float
    on_text: Callable[[str], None] = lambda text: None
    if_cut_off: float = 0
    """What the present attempt is charged if we never learn its real cost."""
    probing: bool = False
    wasted: Usage = field(default_factory=Usage)
    paid_failures: int = 0
    failing_since: float = math.inf


class _Held(Exception):
    """The provider went down while this call was waiting to be sent."""


class Dispatcher:
    def __init__(
        self,
        settings: Settings,
        providers: Mapping[str, Provider],
        ledger: Ledger,
        on_change: Callable[[], None],
        *,
        wait_for_provider: bool = True,
    ) -> None:
        """`on_change` is called when `holds` changes. Unless `wait_for_provider`, a held call raises ProviderDown."""
        self._retry_seconds = settings.retry_seconds
        self._wait_for_provider = wait_for_provider
        self._checks = FreeChecks()
        self.is_sending = True
        self._on_their_way: set[asyncio.Task[object]] = set()
        """The tasks whose calls are with a model. One that has its reply stays here until it has recorded it."""
        self._one_less = Wakeup()
        self._most_paid_failures = ATTEMPTS + (PAID_PROBES if wait_for_provider else 0)
        self._limits = SpendLimits(ledger, settings.monthly_cap)
        self._lanes = {
            name: _Lane(
                provider,
                Hold(settings.retry_seconds, on_change, wait_for_provider=wait_for_provider),
                Slots(calls_at_once(name, settings)),
                models_to_ping(name, settings),
            )
            for name, provider in providers.items()
        }

    @property
    def holds(self) -> Mapping[str, Fault]:
        """The providers that are down, and why."""
        return {name: lane.hold.fault for name, lane in self._lanes.items() if lane.hold.fault}

    async def call(
        self,
        provider: str,
        prompt: Prompt,
        account: Account,
        wanted: Callable[[], bool],
        on_text: Callable[[str], None] = lambda text: None,
    ) -> Completion:
        """Get an answer, or raise CallFailed, OverBudget or Withdrawn. Usage includes the attempts that failed.

        `on_text` is given all of the reply so far as it grows, and last the final text. A retry starts it afresh.
        """
        lane = self._lanes[provider]
        worst_case = lane.provider.worst_case(prompt)
        call = _Call(lane, prompt, account, lambda: self.is_sending and wanted(), worst_case, on_text)
        try:
            with lane.hold.attended():
                completion = await self._through_holds(call)
        except Unanswered as failure:
            failure.add_cost(call.wasted)
            raise
        on_text(completion.text)
        return replace(completion, usage=completion.usage + call.wasted)

    async def verify(self, models: Iterable[tuple[str, str]]) -> None:
        """Raise CallFailed if one of these, each a provider and a model, is known to refuse calls. This is free."""
        await self._checks.verify((self._lanes[name].provider, model) for name, model in models if name in self._lanes)

    def wake(self) -> None:
        """Have the calls that wait for a provider check now whether their sessions still want them."""
        for lane in self._lanes.values():
            lane.hold.wake()

    def start_over(self, monthly_cap: float) -> None:
        """A setting or a key has changed, which may have mended whatever held a provider's calls."""
        self._limits.monthly_cap = monthly_cap
        self._checks = FreeChecks()
        for lane in self._lanes.values():
            lane.hold.probe_now()

    def stop_sending(self) -> int:
        """Withdraw every call that is not with a model yet, and return how many are."""
        self.is_sending = False
        self.wake()
        return len(self._on_their_way)

    async def replies_in(self) -> None:
        while self._on_their_way:
            await self._one_less.wait()

    async def close(self) -> None:
        """Close the providers. The ledger is the caller's."""
        await asyncio.gather(*(lane.provider.close() for lane in self._lanes.values()))

    async def _through_holds(self, call: _Call) -> Completion:
        hold = call.lane.hold
        while True:
            async with hold.turn(call.wanted) as call.probing:
                try:
                    return await self._with_retries(call)
                except _Held:
                    pass
                except (ProviderDown, Transient) as failure:
                    if isinstance(failure, Transient) and (why := self._reason_to_give_up(call, failure)):
                        raise CallFailed(f"{failure.cause} {why}", ANOTHER_MODEL, final=True) from failure
                    if not (self._is_time_to_ping(call, failure) and await self._any_model_answers(call)):
                        hold.impose(failure, probed=call.probing)

    def _reason_to_give_up(self, call: _Call, failure: Transient) -> str:
        """Why the call should stop waiting, if it should: it fails alone, or its failures cost money."""
        fails_alone = not failure.outage and call.lane.answered_at > call.failing_since
        overloaded_alone = failure.overloaded and call.lane.ping_answered_at > call.failing_since
        if fails_alone or overloaded_alone:
            return _("It kept happening to this call to %(model)s while others succeeded.", model=call.prompt.model)
        if call.paid_failures >= self._most_paid_failures:
            return _("That happened %(paid_failures)s times, and each was billed.", paid_failures=call.paid_failures)
        return ""

    def _is_time_to_ping(self, call: _Call, failure: Unanswered) -> bool:
        """With no other call running, only a ping tells one model's outage from the provider's."""
        if not isinstance(failure, Transient) or failure.paid or (failure.outage and not failure.overloaded):
            return False
        if self._wait_for_provider:
            return call.probing and time.monotonic() - call.failing_since >= PATIENCE * self._retry_seconds
        return not call.lane.hold.fault

    async def _any_model_answers(self, call: _Call) -> bool:
        """Ping the provider's models, at this call's cost. An answer ends the hold, and the call tries again."""
        lane = call.lane
        for prompt in map(ping, lane.models_to_ping):
            try:
                worst_case = lane.provider.worst_case(prompt)
                reply = await self._attempt(_Call(lane, prompt, call.account, call.wanted, worst_case, probing=True))
            except Unanswered as failure:
                call.wasted += failure.paid.usage if failure.paid else Usage()
                if not (isinstance(failure, CallFailed) and failure.paid):  # A reply that was cut off is a reply.
                    continue
            else:
                call.wasted += reply.usage
            lane.answered_at = lane.ping_answered_at = time.monotonic()
            return True
        return False

    async def _with_retries(self, call: _Call) -> Completion:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(Transient),
            stop=stop_after_attempt(1 if call.probing else ATTEMPTS),
            wait=wait_exponential(self._retry_seconds) + wait_random(0, self._retry_seconds),
            reraise=True,
        )
        return await retrying(self._attempt, call)

    async def _attempt(self, call: _Call) -> Completion:
        async with self._wave(call) as began:
            while True:
                # Money first, so that a session near its limit does not sit on slots that others could use.
                await self._limits.wait_for_room(call.account, call.worst_case)
                async with call.lane.slots.take(call.account.session):
                    self._check_due(call)
                    if self._limits.fits(call.account, call.worst_case):
                        call.if_cut_off = self._cost_if_cut_off(call)
                        async with self._limits.reserve(call.account, call.worst_case, call.if_cut_off) as charge:
                            self._check_due(call)
                            return await self._send(call, charge, Progress(began, call.on_text))

    @staticmethod
    def _wave(call: _Call) -> AbstractAsyncContextManager[Callable[[], None]]:
        provider = call.lane.provider
        if call.prompt.wave and isinstance(provider, Hosted) and provider.caches(call.prompt):
            return call.lane.waves.join(call.prompt)
        return nullcontext(lambda: None)

    @staticmethod
    def _cost_if_cut_off(call: _Call) -> float:
        if isinstance(provider := call.lane.provider, Hosted):
            estimate = provider.cost_if_cut_off(call.prompt, cached=call.lane.waves.is_warm(call.prompt))
            return min(call.worst_case, estimate)
        return call.worst_case

    @staticmethod
    def _check_due(call: _Call) -> None:
        if not call.wanted():
            raise Withdrawn
        if call.lane.hold.fault and not call.probing:
            raise _Held

    async def _send(self, call: _Call, charge: Charge, progress: Progress) -> Completion:
        lane = call.lane
        task = asyncio.current_task()
        assert task
        self._on_their_way.add(task)
        task.add_done_callback(self._arrived)
        try:
            completion = await self._complete(call, progress)
        except asyncio.CancelledError:
            charge.usd = call.if_cut_off * progress.is_sent
            raise
        except Unanswered as failure:
            usage = failure.paid.usage if failure.paid else Usage()
            charge.usd = usage.cost_usd
            if not isinstance(failure, CallFailed):
                self._arrived(task)
                call.wasted += usage
                call.paid_failures += usage.cost_usd > 0
            elif call.probing:  # Even a refusal shows that the provider is back.
                lane.hold.lift()
            if isinstance(failure, Transient):
                lane.slots.slow_down(min(failure.retry_after or 0, LONGEST_RETRY_AFTER * self._retry_seconds))
                call.failing_since = min(call.failing_since, time.monotonic())
            raise
        charge.usd = completion.usage.cost_usd
        lane.answered_at = time.monotonic()
        if call.probing:
            lane.hold.lift()
        return completion

    def _arrived(self, task: asyncio.Task[object]) -> None:
        self._on_their_way.discard(task)
        self._one_less.wake_all()

    @staticmethod
    async def _complete(call: _Call, progress: Progress) -> Completion:
        try:
            return await call.lane.provider.complete(call.prompt, progress)
        except Fault:
            raise
        except Exception as error:
            fault, paid = unexpected(error), Completion("", Usage(cost_usd=call.if_cut_off * progress.is_sent))
            raise CallFailed(fault.cause, fault.remedy, paid=paid, final=True) from error
