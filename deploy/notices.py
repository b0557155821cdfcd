#!/usr/bin/env python3
"""Writes the licence notices of the crates in the binary, which the wheel and the image carry.

Run it after adding or removing a dependency.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTICES = ROOT / "deploy/wheel/THIRD-PARTY-NOTICES"
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "aarch64-apple-darwin"]
LICENCE_FILE = re.compile(r"(un)?licen[sc]e|copying|copyright|notice", re.IGNORECASE)
INTRODUCTION = """\
The holdshort binary contains the Rust crates below. Each notice follows the names of the crates
that it came with. The binary also contains the Rust standard library, which is used under the
Apache License 2.0 (see LICENSE), and SQLite, which is in the public domain.

This file is written by deploy/notices.py.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def linked_crates() -> list[dict]:
    """Leaves out macros and build tools, because the binary has none of their code."""
    edges = ["--edges=normal,no-proc-macro", *(f"--target={target}" for target in TARGETS)]
    tree = cargo("tree", "--package=holdshort", "--prefix=none", *edges)
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    crates = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]
    return [it for it in crates if it["source"] and (it["name"], it["version"]) in linked]


def notices_of(crate: dict) -> list[str]:
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    files = [it for it in files if LICENCE_FILE.match(it.name) and it.suffix != ".rs"]
    authors = ", ".join(crate["authors"]) or "its authors"
    stated = f"Copyright {authors}. Licensed under {crate['license']}. See {crate['repository']}"
    return [it.read_text(encoding="utf-8") for it in files if it.is_file()] or [stated]


def render() -> str:
    # Copies of a text that differ only in their spacing are given once.
    texts: dict[str, str] = {}
    crates: dict[str, set[str]] = defaultdict(set)
    for crate in sorted(linked_crates(), key=lambda it: (it["name"], it["version"])):
        for text in notices_of(crate):
            words = " ".join(text.split())
            texts.setdefault(words, "\n".join(map(str.rstrip, text.strip("\n").splitlines())))
            crates[words].add(crate["name"])
    sections = [f"{', '.join(sorted(crates[key]))}\n\n{text}\n" for key, text in texts.items()]
    return f"\n{'=' * 80}\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    NOTICES.write_text(render(), encoding="utf-8")
