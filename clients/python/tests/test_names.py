"""The manual lists every public name, because each must be kept from one release to the next."""

import importlib
import pkgutil
import re
from pathlib import Path

import holdshort

MANUAL = Path(__file__).parents[3] / "docs/python.md"


def test_the_manual_lists_exactly_the_public_names():
    section = MANUAL.read_text().partition("## Public names")[2].partition("\n## ")[0]
    rows = (re.findall(r"`(.*?)`", row) for row in section.splitlines() if row.startswith("| `"))
    found = pkgutil.iter_modules(holdshort.__path__, "holdshort.")
    modules = ["holdshort", *(each.name for each in found if "._" not in each.name)]

    exported = {module: set(importlib.import_module(module).__all__) for module in modules}
    assert {module: set(names) for module, *names in rows} == exported
