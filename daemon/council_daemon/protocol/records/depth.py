"""How far a council goes. Depth is a row of data, never a branch in code."""

from dataclasses import dataclass

from council_daemon.protocol.records.material import DepthName

MAX_SEATS = 20
MAX_QUESTIONS = 4
MAX_GAPS = 4


@dataclass(frozen=True)
class Depth:
    rounds: int
    follow_up: bool
    residents: int
    experts: tuple[int, int]
    topics: tuple[int, int]
    agreeing_rounds: int = 2
    """The debate ends early once the council has agreed in this many rounds running."""


DEPTHS: dict[DepthName, Depth] = {
    "quick": Depth(rounds=1, follow_up=False, residents=3, experts=(3, 3), topics=(1, 3)),
    "standard": Depth(rounds=2, follow_up=True, residents=MAX_SEATS, experts=(4, 6), topics=(5, 6), agreeing_rounds=1),
    "deep": Depth(rounds=3, follow_up=True, residents=MAX_SEATS, experts=(5, 8), topics=(5, 10)),
}
