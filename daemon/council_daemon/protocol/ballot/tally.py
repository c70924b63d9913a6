"""Counting the ballot: one member, one vote. The course with most votes wins, and then the best answer for it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from council_daemon.protocol.debate.convergence import Standing
from council_daemon.protocol.records.replies import Ballot


@dataclass(frozen=True)
class Tally:
    ballots: dict[str, Ballot]
    standing: Standing

    @cached_property
    def votes(self) -> dict[str, int]:
        """Votes for each answer that got any: most first, then in seating order."""
        counts = Counter(ballot.vote for ballot in self.ballots.values())
        named = (member for member in self.standing.positions if counts[member])
        return {member: counts[member] for member in sorted(named, key=lambda member: -counts[member])}

    @property
    def leaders(self) -> tuple[str, ...]:
        """The best answer for each course that has the most votes. If there are several, the user chooses."""
        most = max(self.by_stance.values(), default=0)
        return tuple(self._best_for(stance) for stance, votes in self.by_stance.items() if votes == most)

    @property
    def from_others(self) -> Counter[str]:
        """Models favour their own text, so the count is also shown without self-votes."""
        return Counter(ballot.vote for voter, ballot in self.ballots.items() if ballot.vote != voter)

    @cached_property
    def by_stance(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for member, votes in self.votes.items():
            counts[self.standing.positions[member].stance] += votes
        return dict(counts.most_common())

    def _best_for(self, stance: str) -> str:
        """By votes, then by votes from others, and then by seat."""
        holders = self.standing.holders(stance)
        return max(holders, key=lambda member: (self.votes.get(member, 0), self.from_others[member]))
