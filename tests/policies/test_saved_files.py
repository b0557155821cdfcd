"""A policy means the same however an editor saved it, and in whatever case it was typed."""

import re
import shutil
from pathlib import Path

import pytest

from harness import holdshort, policy

EXAMPLES = Path(__file__).parents[2] / "deploy/policies"

RULES = """
    - name: reads
      match: { host: shop.example.com, method: GET }
      action: allow
    - name: writes
      match: { host: shop.example.com, method: [POST, DELETE] }
      action: hold
      require: [input]
    - name: limit
      match: { host: "*.example.com", method: POST }
      when: >
        has(body.amount) &&
        body.amount > 100
      action: deny
      reason: |
        Too much.
"""


def lower_methods(text):
    return re.sub(r"\b(GET|HEAD|POST|PUT|PATCH|DELETE)\b", lambda it: it[0].lower(), text)


def upper_hosts(text):
    return re.sub(r"(?<=host: )[^,\s]+", lambda it: it[0].upper(), text)


def as_on_windows(text):
    return "\ufeff" + upper_hosts(lower_methods(text)).replace("\n", "\r\n")


SAVES = {
    "clean": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "lower-case methods": lower_methods,
    "upper-case hosts": upper_hosts,
    "blank lines and spaces": lambda text: "\n" + text.replace("\n", "  \n\n").rstrip(),
    "all at once": as_on_windows,
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_the_sidecar_decides_alike(start_sidecar, origin, guardrail, run, save):
    sidecar = start_sidecar(save(policy(RULES)), "--resolve", "shop.example.com=127.0.0.1")
    url = f"http://shop.example.com:{origin.port}/"
    sidecar.clear(guardrail.allow(run))

    assert sidecar.request("GET", url).result == (200, "allowed")
    assert sidecar.request("POST", url, {"amount": 5}, run=run).result == (200, "released")
    assert sidecar.request("DELETE", url).code == "run_required"
    refusal = sidecar.request("POST", url, {"amount": 500}, run=run)
    assert refusal.detail == "Rule `limit` forbids this request. Too much."


def test_so_do_the_commands_on_cases_keys_and_included_files(tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "policies")
    for file in folder.iterdir():
        file.write_bytes(as_on_windows(file.read_text()).encode())

    saved, clean = (holdshort("policy", "test", "github.yaml", cwd=it) for it in (folder, EXAMPLES))

    assert saved.stdout == clean.stdout
