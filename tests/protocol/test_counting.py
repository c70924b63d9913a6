import pytest

from council_daemon.protocol.ballot.tally import Tally
from council_daemon.protocol.debate.convergence import Position, Standing
from council_daemon.protocol.records.replies import Ballot, Turn


def standing(*held):
    turns = (Turn(answer="", headline="", stance=stance, conviction=conviction) for stance, conviction in held)
    return Standing({f"m{i}": Position(f"m{i}", 1, turn.stance, turn) for i, turn in enumerate(turns)})


@pytest.mark.parametrize(
    ("held", "leading", "percent", "agreed", "deadlocked"),
    [
        ([("a", 90), ("b", 10)], "a", 90, True, False),
        ([("a", 100), ("a", 79), ("b", 21)], "a", 90, False, False),  # 89.5% is shown rounded, and judged exactly.
        ([("a", 30), ("a", 30), ("b", 100)], "b", 63, False, False),
        ([("a", 55), ("b", 45)], "a", 55, False, False),
        ([("a", 54), ("b", 46)], "a", 54, False, True),
        ([("a", 40), ("b", 30), ("c", 30)], "a", 40, False, False),
        ([("a", 39), ("b", 21), ("c", 20), ("d", 20)], "a", 39, False, True),
        ([("a", 0), ("b", 0)], None, None, False, False),
    ],
)
def test_convergence(held, leading, percent, agreed, deadlocked):
    result = standing(*held)
    assert (result.leading, result.percent, result.agreed, result.deadlocked) == (leading, percent, agreed, deadlocked)


def test_votes_are_counted_by_answer_by_stance_and_without_self_votes():
    votes = ["m0", "m0", "m1", "m3", "m0", "m3", "m2"]
    ballots = {f"m{i}": Ballot(rationale="", vote=vote) for i, vote in enumerate(votes)}
    tally = Tally(ballots, standing(("no", 1), *[("yes", 1)] * 6))
    assert list(tally.votes.items()) == [("m0", 3), ("m3", 2), ("m1", 1), ("m2", 1)]
    assert tally.from_others == {"m0": 2, "m3": 1, "m1": 1, "m2": 1}
    assert tally.by_stance == {"yes": 4, "no": 3}
    assert tally.leaders == ("m3",), "m0 has the most votes, but the other course has more"


@pytest.mark.parametrize(
    ("votes", "leaders"),
    [
        (["m0", "m1", "m2", "m2"], ("m2", "m0")),
        (["m0", "m3", "m3", "m2"], ("m3",)),
        (["m2", "m3", "m2", "m3"], ("m2",)),
        (["m3", "m0", "m2", "m1"], ("m0", "m3")),
    ],
)
def test_only_a_tie_between_courses_has_several_leaders(votes, leaders):
    ballots = {f"m{i}": Ballot(rationale="", vote=vote) for i, vote in enumerate(votes)}
    assert Tally(ballots, standing(("no", 1), ("no", 1), ("yes", 1), ("yes", 1))).leaders == leaders
