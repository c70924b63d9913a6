"""A measure's samples, and the Markdown tables that show them."""

import statistics
from dataclasses import dataclass

FORMATS = {
    "×": "{:.3f}×",
    "ms": "{:,.0f} ms",
    "s": "{:.2f} s",
    "%": "{:.2f}%",
    "MB": "{:.0f} MB",
    "$": "${:.3f}",
    "": "{:,.0f}",
}


@dataclass
class Figure:
    """Lower is better. A figure without a target is there to explain its neighbours."""

    measure: str
    samples: list[float]
    unit: str
    must: float | None = None
    aim: float | None = None

    @property
    def median(self):
        return statistics.median(self.samples)

    @property
    def missed(self):
        return self.must is not None and self.median > self.must

    @property
    def cells(self):
        show = FORMATS[self.unit].format
        spread = f"{show(min(self.samples))} to {show(max(self.samples))}" if len(self.samples) > 1 else ""
        targets = ["" if target is None else show(target) for target in (self.must, self.aim)]
        return [self.measure, show(self.median), spread, len(self.samples), *targets, self._result]

    @property
    def _result(self):
        if self.missed:
            return "MISSED"
        if self.aim is not None and self.median <= self.aim:
            return "aim met"
        return "" if self.must is None else "met"


@dataclass
class Table:
    head: list[str]
    rows: list[list]

    def __str__(self):
        lines = [[str(cell) for cell in row] for row in (self.head, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def table_of(figures):
    head = ["Measure", "Median", "Spread", "Runs", "Must reach", "Aim for", "Result"]
    return Table(head, [figure.cells for figure in figures])
