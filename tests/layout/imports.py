"""Reads which modules of a Rust crate import from which. A module is a tuple of names."""

import itertools
import re
from collections import defaultdict

COMMENTS_AND_LITERALS = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\br(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL
)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\b(pub(?:\([^)]*\))? +)?use ([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")
INNERMOST_BRACES = re.compile(r"([\w:]*)\{([^{}]*)\}")


def flatten(tree):
    """Yields (name, path) for each leaf of a `use` tree such as `a::{b, c as d}`."""
    while "{" in tree:
        tree = INNERMOST_BRACES.sub(
            lambda group: ",".join(
                group[1] + leaf.strip() for leaf in group[2].split(",") if leaf.strip()
            ),
            tree,
        )
    for leaf in tree.split(","):
        path, _, alias = leaf.strip().partition(" as ")
        names = path.removesuffix("::self").split("::")
        yield alias or names[-1], names


class Crate:
    def __init__(self, source):
        # For each module: the names that its `use` lines bind, and the paths that its code needs.
        self.bound, self.paths = {}, {}
        for file in sorted(source.rglob("*.rs")):
            module = file.relative_to(source).with_suffix("").parts
            if module[-1] == "mod" or module in [("lib",), ("main",)]:
                module = module[:-1]
            if "tests" not in module:
                self._read(module, file.read_text())

    def _read(self, module, text):
        text = UNIT_TESTS.sub("", COMMENTS_AND_LITERALS.sub("", text))
        code = USE.sub("", text)
        self.bound[module] = {}
        paths = [path.split("::") for path in PATH.findall(code)]
        # A path that starts at a type adds nothing to the `use` line that brought the type in.
        self.paths[module] = [path for path in paths if path[0].islower()]
        for public, tree in USE.findall(text):
            for name, path in flatten(tree):
                self.bound[module][name] = path
                # A module does not depend on what it only re-exports.
                if not public or re.search(rf"\b{re.escape(name)}\b", code):
                    self.paths[module].append(path)

    def resolve(self, module, path):
        """The module that defines what `path` names in `module`. None if another crate does."""
        for position, name in enumerate(path):
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif (*module, name) in self.bound:
                module = (*module, name)
            elif (bound := self.bound[module].get(name)) and bound[0] != name != "*":
                return self.resolve(module, bound + path[position + 1 :])
            elif name != "self":
                return module if position else None
        return module

    def imports(self):
        """Yields (importer, imported, the path as it is written)."""
        for module, paths in self.paths.items():
            for path in paths:
                if (target := self.resolve(module, path)) not in (None, module):
                    yield module, target, "::".join(path)


def show(module):
    return "::".join(module) or "the crate's root"


def on_cycles(crate):
    """Describes a few imports without which the crate would have no cycle.

    Two modules are compared where their paths part, so a folder counts as one module to its
    siblings. The code in a folder's own mod.rs counts as one more sibling of the files inside.
    """
    uses = defaultdict(set)
    for importer, imported, path in crate.imports():
        depth = next(size for size in itertools.count() if importer[:size] != imported[:size])
        uses[(depth, importer[:depth]), (depth, imported[:depth])].add(path)

    kept = defaultdict(set)

    def route(start, goal):
        routes = [[start]]
        for found in routes:
            if found[-1] == goal:
                return found
            ends = {known[-1] for known in routes}
            routes += [[*found, step] for step in sorted(kept[found[-1]] - ends)]
        return None

    # The heaviest imports are kept first, so that the lightest are blamed.
    blamed = []
    for (importer, imported), paths in sorted(uses.items(), key=lambda use: -len(use[1])):
        if back := route(imported, importer):
            cycle = " -> ".join(show(module) for _, module in [importer, *back])
            blamed.append(f"{cycle}: the first uses {', '.join(sorted(paths))}")
        else:
            kept[importer].add(imported)
    return sorted(blamed)


def against_order(crate, order):
    """Describes each import by a top-level module from one that comes after it in `order`."""
    return sorted(
        {
            f"{show(importer)} uses {path}"
            for importer, imported, path in crate.imports()
            if importer and imported and order.index(imported[0]) > order.index(importer[0])
        }
    )
