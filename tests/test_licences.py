"""What the default install brings with it may be used in any program."""

import re
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

HAS_COPYLEFT_BINARIES = {"pillow-heif"}


def installed_with(lines, extras=("",)):
    for each in map(Requirement, lines):
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras):
            yield (found := distribution(each.name)).metadata
            yield from installed_with(found.requires or (), ("", *each.extras))


def test_no_licence_is_copyleft():
    root = Path(__file__).parents[1]
    licences = {
        each["Name"].lower().replace("_", "-"): each["License-Expression"] or str(each.get_all("Classifier"))
        for each in installed_with(tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"])
    }
    others = {name for name, licence in licences.items() if re.search(r"GPL|MPL|EPL|EUPL|CDDL|Artistic", licence)}
    assert len(licences) > 20 and not others and not HAS_COPYLEFT_BINARIES & licences.keys()
