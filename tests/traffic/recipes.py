"""The code in docs/clients.md. Tests run it as it stands there, so the page cannot go stale."""

import re
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "clients.md"
INTERPRETERS = {
    "python": [sys.executable, "-c"],
    "sh": ["sh", "-c"],
    "js": ["node", "--input-type=module", "--eval"],
}


def recipes():
    """The command for each third-level heading, from the first block of code under it."""
    sections = re.split(r"^### ", PAGE.read_text(), flags=re.MULTILINE)[1:]
    found = {}
    for section in sections:
        language, code = re.search(r"```(\w+)\n(.*?)```", section, re.DOTALL).groups()
        found[section.partition("\n")[0]] = [*INTERPRETERS[language], code]
    return found
