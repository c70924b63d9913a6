"""`make bench`: measure the installed daemon against the stand-in API. docs/benchmarks.md gives the method."""

import argparse
import os
import platform
import sys
import time
import traceback

from tests.benchmarks import attachment, endurance, money, peers, response, stall, suggestions, talk, waves
from tests.benchmarks.figures import Figure, Table, table_of

ROWS = {
    row.__name__: row
    for row in (
        waves.waves,
        waves.vendors,
        waves.memory,
        stall.stall,
        response.tick,
        response.opinion,
        response.line,
        talk.talk,
        response.start,
        endurance.idle,
        suggestions.index,
        suggestions.recall,
        response.history,
        response.sync,
        endurance.crowd,
        attachment.pdf,
        response.commands,
        peers.peers,
        money.money,
    )
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each timed row (default: 5)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}: use {', '.join(ROWS)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    load, results, broken = os.getloadavg()[0], [], []
    for name in arguments.rows or ROWS:
        started = time.monotonic()
        try:
            results += ROWS[name](arguments.repeats)
        except Exception:  # The other rows are still worth their minutes.
            traceback.print_exc()
            broken.append(name)
        print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)

    figures = [result for result in results if isinstance(result, Figure)]
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    print(f"\n{machine}; load average {load:.1f} at the start. The API is a stand-in, and reply lengths are assumed.")
    for table in (table_of(figures), *(result for result in results if isinstance(result, Table))):
        print(f"\n{table}")
    if broken:
        print(f"\nDid not finish: {', '.join(broken)}.")
    return bool(broken) or any(figure.missed for figure in figures)


if __name__ == "__main__":
    sys.exit(main())
