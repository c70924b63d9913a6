"""The daemon's memory through a standard session that links one large PDF. It runs once, whatever the repeats."""

import sys

from tests.benchmarks.figures import Figure
from tests.benchmarks.lifelike import Lifelike
from tests.benchmarks.rig import fresh_rig
from tests.scans import scan_of

MEGABYTES, PAGES = 19, 20


class Frugal(Lifelike):
    """The stand-in keeps every request. This has them share one copy of the file."""

    def __call__(self, call):
        for block in call.blocks:
            if block["type"] == "document":
                block["source"]["data"] = sys.intern(block["source"]["data"])
        return super().__call__(call)


def pdf(repeats):
    with fresh_rig(Frugal(), latency=0.5, first_byte=0.05) as rig, rig.running():
        (rig.vault / "Scan.pdf").write_bytes(scan_of(PAGES, MEGABYTES * 2**20))
        rig.decide(depth="standard", more="[[Scan.pdf]]")
        rig.settle()
        peak, after = rig.peak_megabytes, rig.megabytes
    sizes = [int(call.headers["content-length"]) / 2**20 for call in rig.api.calls]
    carried = sum(size > MEGABYTES for size in sizes)
    assert carried, "No call had the PDF."
    yield Figure(f"A standard session with one {MEGABYTES} MB PDF: peak memory", [peak], "MB", 400)
    yield Figure("… resident memory afterwards", [after], "MB", 200)
    yield Figure(f"… uploaded, by the {carried} calls that read it", [sum(sizes)], "MB")
