"""Putting each question to the five arms. Every paid reply is on disk, so running it again is how it resumes."""

from collections.abc import Callable, Sequence

from evaluation import council, plain
from evaluation.cases import Answer, Arm, Case, Question
from evaluation.estimate import cost_of
from evaluation.together import all_of
from evaluation.workspace import OutOfMoney, Workspace


async def run(workspace: Workspace, questions: Sequence[Question], say: Callable[[str], None]) -> None:
    """One question at a time, so that a run which is cut short has wasted little. Raises Fault if it cannot go on."""
    for number, question in enumerate(questions, start=1):
        if not (due := [case for case in question if not workspace.answers(case)]):
            continue
        unbegun = (case for case in due if not workspace.folder_of(case).exists())
        needed = sum(cost_of(case, workspace.setup.depth, workspace.settings).usd for case in unbegun)
        if needed and workspace.spent + needed > workspace.budget:
            raise OutOfMoney
        await all_of((_answer(workspace, case) for case in due), side_by_side=_is_free(workspace))
        say(f"{number} of {len(questions)} done, ${workspace.spent:.2f} spent.")


async def _answer(workspace: Workspace, case: Case) -> None:
    one_call = await plain.one_call(workspace, case)  # First, since it is the cheapest way to learn of a bad key.
    sessions = (council.sit(workspace, case, audit=audit) for audit in (True, False))
    whole, unaudited = await all_of(sessions, side_by_side=_is_free(workspace))
    verdict = council.verdict(whole)
    answers: dict[Arm, Answer] = {
        "One call": one_call,
        "Majority": await plain.majority(workspace, case, verdict.tokens),
        "Blind round": council.blind_round(whole, case),
        "No Auditor": council.verdict(unaudited),
        "Council": verdict,
    }
    workspace.keep(case, answers)


def _is_free(workspace: Workspace) -> bool:
    """Paid sessions take turns: each would count what the others have set aside as spent, and stop too soon."""
    return not any(profile.price for profile in plain.configured_models(workspace.settings))
