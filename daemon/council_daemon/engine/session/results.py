"""What a finished step produced, before it is numbered and written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from council_daemon.protocol.records.material import Data
from council_daemon.protocol.records.rulings import Bill


@dataclass(frozen=True)
class NextIn:
    """Stands for the next free name in a series, such as `budget-2`, which is known only when the record is written."""

    series: str


@dataclass(frozen=True)
class Result:
    step: str | NextIn
    data: Data
    bill: Bill | None = None
    notices: tuple[str, ...] = ()
    borrowed: Mapping[str, Sequence[str]] = field(default_factory=dict)
