"""Counting the ballot: one member, one vote."""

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
        return tuple(member for member, votes in self.votes.items() if votes == max(self.votes.values()))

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

    def rival(self, winner: str) -> str | None:
        """The best answer of a stance that had more votes than the winner's, and lost by splitting them."""
        stance, votes = next(iter(self.by_stance.items()))
        if votes <= self.by_stance[self.standing.positions[winner].stance]:
            return None
        return next(member for member in self.votes if self.standing.positions[member].stance == stance)
