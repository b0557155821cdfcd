"""`holdshort.testing` starts the real binary on a user's own policy file."""

import httpx
import pytest

from harness import background
from holdshort import HoldshortError, Run, Sidecar
from holdshort.testing import start_holdshort  # noqa: F401

POLICY = """\
# Für die Kasse 💶
version: 1
include: more/limits.yaml
guardrails:
  input: { keys: [../keys/absent.pub.pem] }
  fraud:
    keys:
      - "/absent/fraud.pub.pem"
rules:
  - name: payments
    match: { host: localhost, method: POST }
    action: hold
    require: [input, fraud]
    inject: { header: X-Key, file: secret.txt }
"""
LIMITS = "version: 1\nrules: [{ name: no-wires, match: { path: /wire }, action: deny }]\n"


@pytest.fixture
def start(start_holdshort, tmp_path, authority):  # noqa: F811
    (tmp_path / "more").mkdir()
    (tmp_path / "more/limits.yaml").write_text(LIMITS)
    (tmp_path / "secret.txt").write_text("hunter2\n")

    def start(text):
        (tmp_path / "policy.yaml").write_bytes(text.encode())
        return start_holdshort(tmp_path / "policy.yaml", "--upstream-ca", authority.cert_file)

    return start


@pytest.mark.parametrize(
    "saved", [POLICY, "\ufeff" + POLICY.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_a_policy_works_with_new_keys_and_with_the_files_that_it_names(start, saved, tls_origin):
    sidecar = start(saved)
    fraud = Sidecar(guardrail="fraud", key_file=sidecar.key_file("fraud"))
    with Run(user="ada", sidecar=Sidecar(strict=True)) as run:
        run.clear()
        Run(run.id, sidecar=fraud).clear()
        httpx.post(tls_origin.url("/pay"))
        httpx.post(tls_origin.url("/wire"))

    assert tls_origin.wait_for_request().headers["X-Key"] == "hunter2"
    assert [(each.path, each.run) for each in sidecar.sent()] == [("/pay", run.id)]
    assert [(each.rule, each.code) for each in sidecar.refused()] == [("no-wires", "policy_denied")]
    assert sidecar.sent(path="/wire") == []
    with pytest.raises(TypeError, match="no field 'pth'"):
        sidecar.sent(pth="/wire")


def test_each_mistake_in_the_set_up_is_named(start, monkeypatch):
    with pytest.raises(HoldshortError, match=r"(?s)did not start.*:12:.*hodl"):
        start(POLICY.replace("action: hold", "action: hodl"))
    with pytest.raises(HoldshortError, match=r"(?s)Cannot read the policy.*line 1"):
        start("rules: [")
    monkeypatch.setenv("HOLDSHORT_TEST_BINARY", "/absent/holdshort")
    with pytest.raises(HoldshortError, match="command was not found"):
        start(POLICY)


def test_a_test_can_approve_as_each_of_the_policys_operators(start, tls_origin):
    sidecar = start("""
version: 1
operators:
  controller: { keys: controller.pub.pem }
  deputy: { keys: deputy.pub.pem }
guardrails:
  treasury: { operator: true, approvers: [controller, deputy], quorum: 2 }
rules:
  - { name: wires, match: { host: localhost }, action: hold, require: treasury, timeout: 120s }
""")
    headers = {"Holdshort-Run": "wire"}
    sending = background(lambda: httpx.post(tls_origin.url("/wire"), headers=headers, timeout=120))
    held = sidecar.wait_for_pending(path="/wire")

    with pytest.raises(HoldshortError, match="holds approve` failed"):
        sidecar.approve(held)
    sidecar.approve(held, operator="controller")
    assert sidecar.sent() == []
    sidecar.approve(held, operator="deputy")
    assert sending.result().status_code == 200
