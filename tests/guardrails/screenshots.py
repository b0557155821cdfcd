r"""Creates sample payment traffic, and takes a screenshot of each page of the console.

    PYTHONPATH=tests HOLDSHORT_TEST_BINARY=target/debug/holdshort \
        python -m guardrails.screenshots DIR

docs/images has its holds.png, as console.png, and the top of its timeline.png.
"""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from guardrails.browser import Browser
from guardrails.helpers import Operator, Service
from harness import Guardrail, Origin, Sidecar, new_id

POLICY = """\
version: 1
owner: payments-platform
guardrails:
  input: {{ keys: [input.pub.pem] }}
  sanctions: {{ keys: [sanctions.pub.pem], ask: "{sanctions}" }}
  treasury: {{ operator: true }}
rules:
  - name: reads
    match: {{ host: pay.example.com, method: GET }}
    action: allow
  - name: payments
    match: {{ host: pay.example.com, method: POST }}
    action: hold
    require: [input, sanctions]
    timeout: 15m
  # Anything over 1,000.00 also needs a person.
  - name: large-payments
    match: {{ host: pay.example.com, method: POST }}
    when: body.amount > 100000
    action: hold
    require: [treasury]
    timeout: 15m
"""


def stage(sidecar, guardrail, origin):
    """Returns a run that has finished."""
    base = f"http://pay.example.com:{origin.port}/v1"

    def start(agent):
        run = new_id()
        sidecar.clear(guardrail.start(run, agent=agent, user="finance@example.com"))
        return run

    def transfer(run, payee, amount, memo, path="transfers"):
        body = {"payee": payee, "amount": amount, "currency": "eur", "memo": memo}
        headers = {"Holdshort-Tool": f"create_{path[:-1]}"}
        return sidecar.hold("POST", f"{base}/{path}", body, run=run, key=new_id(), headers=headers)

    done = start("accounts-payable")
    sidecar.request("GET", f"{base}/invoices/2291", run=done)
    small = transfer(done, "Example Freight", 48000, "Invoice 2291")
    time.sleep(0.3)
    sidecar.clear(guardrail.allow(done))
    small.response()
    large = transfer(done, "Example Holdings", 990000, "Invoice 2291")
    operator = Operator(sidecar)
    time.sleep(0.4)
    operator.decide("deny", *operator.wait_for_holds(), who="Operator", why="Paid already.")
    large.response()
    sidecar.clear(guardrail.end(done))

    paying, refunding = start("accounts-payable"), start("support")
    sidecar.clear(guardrail.allow(paying))
    transfer(paying, "Example Components GmbH", 1842000, "Invoice 2304, March parts")
    transfer(refunding, "Order 77120", 4999, "Arrived damaged", "refunds")
    time.sleep(2)
    return done


def photograph(browser, operator, run, folder, suffix):
    def shoot(name, selector):
        browser.one(selector)
        browser.save_screenshot(folder / f"{name}{suffix}.png")

    console = f"{operator.sidecar.control_url}/console/"
    browser.get(console)
    shoot("sign-in", "#token")
    browser.sign_in(operator, "Operator")
    shoot("holds", ".hold")
    browser.one(".approve").click()
    shoot("approve", "dialog")
    browser.one("dialog button", "Cancel").click()
    for page in ("decisions", "timeline", "policy", "ledger"):
        browser.get(f"{console}#{page}?run={run}")
        shoot(page, f"#{page}-page .card")
    browser.one("#halt").click()
    shoot("halt", "dialog")
    browser.execute_script("sessionStorage.clear()")
    browser.get("about:blank")


def main(folder):
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        origin, server = (stack.enter_context(contextlib.closing(Origin())) for _ in range(2))
        origin.handler = lambda exchange: (time.sleep(0.12), exchange.respond(200, {}))
        Service(server, Guardrail(home, "sanctions"))
        guardrail = Guardrail(home)
        flags = ["--resolve", "pay.example.com=127.0.0.1"]
        sidecar = Sidecar(home / "holdshort.yaml", home / "state", flags)
        sidecar.write_policy(POLICY.format(sanctions=server.url()))
        stack.callback(sidecar.close)
        run = stage(sidecar.start(), guardrail, origin)
        browser = stack.enter_context(Browser())
        for suffix, size, scheme in [
            ("", (1200, 800, 1.25), "light"),
            ("-phone", (390, 844), "dark"),
        ]:
            browser.resize(*size)
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            photograph(browser, Operator(sidecar), run, folder, suffix)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]))
