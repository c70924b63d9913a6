"""Making one call, from its prompt to what is to be recorded."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from council_daemon.context.blanking import Blanked, text_of
from council_daemon.context.documents.attachments import attachments_of
from council_daemon.context.history import history
from council_daemon.context.memory import Recall, borrowed, recall
from council_daemon.context.taken_back import TakenBack
from council_daemon.context.web_lines import screened
from council_daemon.engine.served import Served
from council_daemon.engine.session.estimate import ballot_money, source_tokens
from council_daemon.engine.session.results import NextIn, Result
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, Postponed, as_fault
from council_daemon.files import WriteFailed
from council_daemon.host.listening import telling
from council_daemon.language import _
from council_daemon.language.numbers import number
from council_daemon.models.call import (
    CallFailed,
    OverBudget,
    Prompt,
    ProviderDown,
    TooLong,
    Unanswered,
    Usage,
    Withdrawn,
)
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.profile import Profile
from council_daemon.models.spend.budget import Account
from council_daemon.models.spend.ledger import Ledger
from council_daemon.protocol.citations.evidence import checked
from council_daemon.protocol.gates import outage
from council_daemon.protocol.opening import first_opinion
from council_daemon.protocol.records.material import DepthName
from council_daemon.protocol.records.rulings import Bill, Failure, Mark, Outage, Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.step_names import FIRST_OPINION
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.rehearsal import rehearse
from council_daemon.protocol.sums.sums import worked_out
from council_daemon.protocol.sums.worksheet import Worksheet
from council_daemon.protocol.talk import talk
from council_daemon.reports.review.journal import Entry
from council_daemon.roles.casting import profile_for
from council_daemon.roles.prepare import prepare
from council_daemon.roles.tasks import KNOW_THE_HISTORY, task_of
from council_daemon.settings import Settings
from council_daemon.vault.members import folder_of


def account_name(session: Session) -> str:
    """Two vaults on one machine share the ledger, and may each have a session of the same name."""
    return f"{session.request.session} {session.records['request'].at.isoformat()}"


class Caller:
    """Makes the calls of every session."""

    def __init__(self, served: Served, dispatcher: Dispatcher, ledger: Ledger, workers: Workers, *, once: bool) -> None:
        self._served, self.dispatcher, self.ledger, self._workers = served, dispatcher, ledger, workers
        self.waits_for_provider = not once
        self.activity = ""
        """What the embedded model is doing while it downloads or loads, or what a stop is waiting for."""
        self._recalling = asyncio.Lock()
        """Held while a member's memory is searched. Several such threads at once would starve the loop."""
        self._rehearsing = asyncio.Lock()
        self._rehearsed: object = None
        self._needed: list[tuple[str, str]] = []
        """The models that the last council to be rehearsed would use. The next is usually cast the same."""

    async def make(self, session: Session, call: Call, wanted: Callable[[], bool]) -> Result:
        """However a call ends, its cost comes back to be recorded. Raises WriteFailed if the ledger cannot be kept."""
        settings, model, completion = self._served.settings, "", None
        outages: list[Outage] = []
        await self._served.all_known.wait()
        try:
            with as_fault():
                profile = profile_for(session, call, settings)
                taken_back = TakenBack(self._served.access(session.request))
                async with self._recalling:  # One at a time, so a wave's calls go on in seating order.
                    decisions = self._served.summaries.decisions
                    allowed, memory = await self._workers.run(_allowed, taken_back, session, call, profile, decisions)
                seen = allowed.session
                attachments, lost = (
                    await self._workers.run(attachments_of, self._served.vault, talk.sources_for(seen, call))
                    if "sources" in task_of(call).reads and session.sources
                    else ((), [])
                )
                asked = replace(call, subject=allowed.blanked(call.subject))
                prepared = prepare(seen, asked, profile, memory=memory, attachments=attachments)
                prompt, model = prepared.prompt, profile.model
                kept_back = 0 if session.close else ballot_money(session, settings)
                account = Account(account_name(session), min(session.budget, settings.session_cap), kept_back)

                await self._check_models(session)
                waits = partial(self._goes_on_waiting, session, call, profile.provider, outages)
                is_current = self._checked_after_an_outage(taken_back, profile.provider)
                on_text = self._listener(session, call, prompt)
                completion = await self.dispatcher.call(
                    profile.provider, prompt, account, lambda: wanted() and waits() and is_current(), on_text=on_text
                )
                reply = checked(allowed.restored(prepared.read(completion)), session)
                taken = borrowed(self._served.vault, memory, f"{prompt.shared}\n{prompt.own}", text_of(reply))
                reply, reworded = screened(reply, session, taken)
                notices = (*completion.notices, *lost, *prepared.notices, *memory.problems, *reworded)
                notices += () if call.message else tuple(allowed.notices)  # A message has its own.
                if isinstance(reply, Worksheet):  # Its odds take a while, and the loop is about to ask for them.
                    await self._workers.run(worked_out, reply)
                return Result(call.name, reply, _bill(model, completion.usage), notices, taken)
        except (WriteFailed, Postponed):
            raise
        except Fault as fault:
            paid = completion or (fault.paid if isinstance(fault, Unanswered) else None)
            bill = _bill(model, paid.usage) if paid else None
            if isinstance(fault, Withdrawn | ProviderDown) and wanted() and (outages or not waits()):
                return Result(NextIn("outage"), outages[0], bill)
            # A whole wave can run short at once. The first to do so opens the gate, and the rest are no longer wanted.
            if isinstance(fault, Withdrawn | ProviderDown) or (isinstance(fault, OverBudget) and not wanted()):
                return Result(
                    NextIn("unanswered"),
                    Mark(detail=_("Attempts at %(name)s were billed, and gave no reply.", name=call.name)),
                    bill,
                )
            if isinstance(fault, OverBudget) and not call.dispensable:
                cap = settings.session_cap if fault.limit == "session" else settings.monthly_cap
                shortfall = Shortfall(
                    limit=fault.limit,
                    spent=fault.spent,
                    needed=fault.needed,
                    cap=cap,
                    in_debate=not session.close,
                    message=call.message or None,
                )
                return Result(NextIn("budget"), shortfall, bill)
            if isinstance(fault, TooLong) and "sources" in task_of(call).reads:
                fault = TooLong(fault.cause, fault.remedy + _what_to_link_less_of(session))
            return failed(call, fault, bill, paid.text if paid else "")

    def _listener(self, session: Session, call: Call, prompt: Prompt) -> Callable[[str], None]:
        """`council-daemon ask` prints an instant answer as it comes."""
        if session.request.depth == "instant" and call.task == FIRST_OPINION and not prompt.schema:
            return telling(self._served.vault.root, session.request.path)
        return lambda text: None

    def hold_on(self, session: Session, call: Call) -> Fault | None:
        """Why the call's provider is down, if it is."""
        holds = self.dispatcher.holds
        with suppress(Fault):  # A call that has no model is about to fail, and say why.
            return holds.get(profile_for(session, call, self._served.settings).provider) if holds else None
        return None

    def _goes_on_waiting(self, session: Session, call: Call, vendor: str, outages: list[Outage]) -> bool:
        """A call whose vendor is down steps back once, to have that recorded. It notes what it saw in `outages`."""
        if (hold := self.dispatcher.holds.get(vendor)) and outage.is_news(session, call):
            outages.append(Outage(call=call.name, vendor=vendor, cause=hold.cause, remedy=hold.remedy))
        return not outages

    def _checked_after_an_outage(self, taken_back: TakenBack, vendor: str) -> Callable[[], bool]:
        """A call may wait hours for its vendor. If the user took something back meanwhile, it is composed anew."""
        was_down = is_outdated = False

        def is_current() -> bool:
            nonlocal was_down, is_outdated
            is_down = vendor in self.dispatcher.holds
            is_outdated |= was_down and not is_down and taken_back.is_outdated()
            was_down = is_down
            return not is_outdated

        return is_current

    async def _check_models(self, session: Session) -> None:
        """Before a council sits, raise CallFailed if a free check shows that a later call would be refused."""
        if session.has("seats") or first_opinion.is_the_answer(session):
            return
        request, settings = session.request, self._served.settings
        depth = session.agenda.depth if session.has("plan") else request.council_depth or "standard"
        casting = (settings, depth, session.vendors, request.personas, request.cast, request.deal, request.reach)
        async with self._rehearsing:
            if casting != self._rehearsed:  # It takes longer than all else between a tick and its call.
                self._needed, self._rehearsed = (
                    await self._workers.run(_models_needed, session, depth, settings),
                    casting,
                )
            needed = self._needed
        await self.dispatcher.verify(needed)


def _allowed(
    taken_back: TakenBack, session: Session, call: Call, profile: Profile, decisions: Sequence[Entry]
) -> tuple[Blanked, Recall]:
    """What a call may be told of its session, and of earlier ones. Raises Fault if it may be told nothing."""
    request, vault = session.request, taken_back.access.vault
    taken_back.access.check_own(session)
    allowed, member = taken_back.without(session), session.members[call.member] if call.member else None
    if request.private or request.by_agent or (member.expert if member else call.task not in KNOW_THE_HISTORY):
        return allowed, Recall()
    if not member:
        return allowed, history(taken_back, session, decisions, profile.memory_tokens)
    try:
        slug = folder_of(vault, member).name
    except Fault as fault:
        return allowed, Recall(
            problems=[_("%(name)s answered without memory. %(fault)s", name=member.name, fault=fault)]
        )
    return allowed, recall(
        vault, slug, request.title, reach=request.reach, left_of=taken_back.left_of, room_tokens=profile.memory_tokens
    )


def failed(call: Call, fault: Fault, bill: Bill | None, reply: str = "") -> Result:
    final = fault.final if isinstance(fault, CallFailed) else True
    return Result(call.failure_name, Failure(cause=fault.cause, remedy=fault.remedy, final=final, reply=reply), bill)


def _models_needed(session: Session, depth: DepthName, settings: Settings) -> list[tuple[str, str]]:
    """Each as its provider and its name."""
    profiles = (profile_for(then, call, settings) for then, calls in rehearse(session, depth) for call in calls)
    return list(dict.fromkeys((profile.provider, profile.model) for profile in profiles))


def _what_to_link_less_of(session: Session) -> str:
    """The few sources that make up the bulk of a prompt."""
    largest = sorted(session.sources, key=source_tokens, reverse=True)[:3]
    named = [
        f"{each.name} ({each.pages} pages)"
        if each.pages > 1
        else _("%(name)s (about %(tokens)s tokens)", name=each.name, tokens=number(round(tokens, -3)))
        for each in largest
        if (tokens := source_tokens(each)) >= 1000
    ]
    if not named:
        return ""
    return " " + _(
        "The largest: %(names)s. To link less, or only a heading as in Note#Heading, edit the "
        "request, then tick Cancel and Ask again in Steer.",
        names=", ".join(named),
    )


def _bill(model: str, usage: Usage) -> Bill:
    return Bill(model=model, **asdict(usage))
