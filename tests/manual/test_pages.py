"""What the manual says of the product is so."""

import hashlib
import re

import pytest

from harness import holdshort, policy
from manual.pages import PAGES, ROOT, blocks, prose, text


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    for page in ROOT.glob("docs/*.md"):
        assert f"(docs/{page.name}" in text("README.md")


def test_the_reference_has_every_flag_with_its_default():
    usage = holdshort("serve", "-h").stdout
    flags = dict(re.findall(r"^ +(--[\w-]+) <.*?>(.*)$", usage, re.MULTILINE))
    rows = re.findall(r"^\| (`--.*?) \|(.*?)\|", text("docs/reference.md"), re.MULTILINE)
    listed = {flag: default for names, default in rows for flag in re.findall(r"--[\w-]+", names)}

    assert listed.keys() == flags.keys()
    for flag, description in flags.items():
        assert f"[env: HOLDSHORT_{flag[2:].upper().replace('-', '_')}" in description
        default = re.search(r"\[default: (\S+)\]", description)
        assert re.findall(r"`(.*)`", listed[flag]) == ([default[1]] if default else [])


def test_the_reference_has_every_refusal():
    codes = re.findall(r'\("(\w+)", (\d+|gateway)', text("proxy/src/http/refusal/code.rs"))
    expected = {(status.replace("gateway", "502, 504"), code) for code, status in codes}

    listed = re.findall(r"^\| ([\d, ]+) \| `(\w+)`", text("docs/reference.md"), re.MULTILINE)

    assert set(listed) == expected


def test_the_readmes_policy_limits_refunds(guardrail, tmp_path):
    (tmp_path / "holdshort.yaml").write_text(blocks("README.md", "yaml")[0])
    cases = [(10000, "hold"), (10001, "deny")]
    for amount, verdict in cases:
        request = ["https://api.stripe.com/v1/refunds", "-d", f"amount={amount}"]
        said = holdshort("policy", "explain", "holdshort.yaml", *request, cwd=tmp_path, check=False)
        assert ("limited to 10,000" in said.stdout) == (verdict == "deny"), said
        assert "payments" in said.stdout


def test_the_sample_clearance_releases_a_request(sidecar, origin, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample = {}
    exec(blocks("docs/clearances.md", "python")[0], sample)
    held = sidecar.hold("POST", origin.url("/send"), {}, run=run)

    sidecar.clear(sample["clearance"]("allow", run))

    assert held.response().result == (200, "released")


def test_the_digests_test_vector(start_sidecar):
    page = "docs/clearances.md"
    head, body = blocks(page, "http")[0].removesuffix("\n").split("\n\n")
    digest = re.search(r"Its digest is `(\w+)`", text(page))[1]
    first, *fields = head.split("\n")
    # No rule allows its host, so it is recorded and goes nowhere.
    sidecar = start_sidecar(policy())

    headers = [tuple(field.split(": ")) for field in fields]
    response = sidecar.request(*first.split()[:2], body.encode(), headers=headers)

    assert response.status == 403
    assert sidecar.records("drop")[0]["request"] == digest
    assert hashlib.sha256(blocks(page, "text")[0].strip().encode()).hexdigest() == digest


def test_the_headers_that_a_digest_leaves_out_are_those_listed():
    source = text("proxy/src/pipeline/digest.rs").partition("const IGNORED:")[2]
    listed = text("docs/clearances.md").partition("These headers are left out")[2]
    assert re.findall(r'"(.*?)"', source.partition("];")[0]) == re.findall(
        r"`([a-z0-9-]+)`", listed.partition("```")[0]
    )
