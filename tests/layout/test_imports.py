"""Imports go one way, so that each module can be read with only those that come before it."""

from pathlib import Path

import pytest

from layout.imports import Crate, against_order, on_cycles

ROOT = Path(__file__).parents[2]

# A module of the proxy imports only from those before it.
PROXY_LAYERS = [
    "keyfile",
    "metrics",
    "http",
    "net",
    "limits",
    "exporters",
    "credentials",
    "config",
    "traffic",
    "upstream",
    "gate",
    "guardrails",
    "pipeline",
    "inbound",
    "control",
    "sandbox",
    "app",
    "cli",
]


def test_the_proxy_imports_only_from_earlier_layers():
    proxy = Crate(ROOT / "proxy/src")
    unlisted = {module[0] for module in proxy.paths if module} - set(PROXY_LAYERS)
    assert not unlisted, "give each top-level module its place in PROXY_LAYERS"
    wrong = against_order(proxy, PROXY_LAYERS)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("crate", ["policy", "ledger", "proxy"])
def test_no_module_lies_on_a_cycle(crate):
    wrong = on_cycles(Crate(ROOT / crate / "src"))
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("code", "is_cycle"),
    [
        ("use crate::upper::Upper;", True),
        ("use crate::{other::X, upper::{self, inner::Inner as _}};", True),
        ("use super::Reexported;", True),
        ("fn f() { crate::upper::inner::g() }", True),
        ("use super::DefinedInRoot;", True),
        ("use crate::other::X;", False),
        ('// crate::upper::Upper\nconst S: &str = "crate::upper::Upper";', False),
        ("#[cfg(test)]\nmod tests {\n    use crate::upper::Upper;\n}", False),
    ],
)
def test_a_cycle_is_found_however_the_import_is_written(tmp_path, code, is_cycle):
    (tmp_path / "upper").mkdir()
    files = {
        "lib.rs": "pub use self::upper::Reexported; struct DefinedInRoot(upper::Upper);",
        "upper/mod.rs": "",
        "upper/inner.rs": "use crate::lower::Lower;",
        "other.rs": "",
        "lower.rs": code,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    crate = Crate(tmp_path)

    assert bool(on_cycles(crate)) == is_cycle
    is_upwards = is_cycle and "DefinedInRoot" not in code
    assert bool(against_order(crate, ["other", "lower", "upper"])) == is_upwards
