"""Options against criteria, from the voters' scores. It informs the user, and never overrides the vote."""

from dataclasses import dataclass
from statistics import median

from council_daemon.protocol.records.material import Criterion
from council_daemon.protocol.records.session import Session

TOP_SCORE = 10


@dataclass(frozen=True)
class Tipping:
    """The weight of one criterion at which another option takes the lead, if the others keep their proportions."""

    criterion: Criterion
    weight: float
    leader: str

    @property
    def rises(self) -> bool:
        return self.weight > self.criterion.weight


@dataclass(frozen=True)
class Matrix:
    criteria: tuple[Criterion, ...]
    scores: dict[str, list[float]]
    """For each option, the median score on each criterion."""
    voters: int

    @property
    def totals(self) -> dict[str, float]:
        """Each option's weighted score, the best first."""
        totals = {
            option: round(sum(each.weight * score for each, score in zip(self.criteria, scores, strict=True)), 9)
            for option, scores in self.scores.items()
        }
        return dict(sorted(totals.items(), key=lambda total: -total[1]))

    @property
    def leaders(self) -> list[str]:
        return [option for option, total in self.totals.items() if total == max(self.totals.values())]

    @property
    def tippings(self) -> list[Tipping]:
        """For each criterion that can change a sole leader, the nearest weight that does, the nearest first."""
        if len(self.leaders) > 1:
            return []
        nearest = (min(self._tippings(index), key=_distance, default=None) for index in range(len(self.criteria)))
        return sorted(filter(None, nearest), key=_distance)

    def _tippings(self, index: int) -> list[Tipping]:
        criterion, leader, totals = self.criteria[index], self.leaders[0], self.totals
        found = []
        for option in list(totals)[1:] if criterion.weight < 1 else ():
            # The leader's margin is a straight line in the weight, from `elsewhere` at 0 to `here` at 1.
            here = self.scores[leader][index] - self.scores[option][index]
            elsewhere = round((totals[leader] - totals[option] - criterion.weight * here) / (1 - criterion.weight), 6)
            if here * elsewhere < 0:
                found.append(Tipping(criterion, elsewhere / (elsewhere - here), option))
        return found


def scored_by(session: Session) -> tuple[Criterion, ...]:
    """The criteria that the voters score the options on: only those that the user gave."""
    return session.agenda.criteria if session.shape == "choice" and not session.request.embedded else ()


def matrix(session: Session) -> Matrix | None:
    criteria, sheets = scored_by(session), [each.scores for each in session.tally.ballots.values() if each.scores]
    if not criteria or not sheets:
        return None
    scores = {
        option: [float(median(sheet[row][column] for sheet in sheets)) for column in range(len(criteria))]
        for row, option in enumerate(session.options)
    }
    return Matrix(criteria, scores, len(sheets))


def _distance(tipping: Tipping) -> float:
    return abs(tipping.weight - tipping.criterion.weight)
