"""The console's pages on the past, and an auditor's report, in headless Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from evidence.refunds import POLICY, make_history, refund
from guardrails.browser import Browser
from guardrails.helpers import Operator

MARKUP = "<img src=x onerror=\"document.title='owned'\">"
SHADOW = """
  - name: new-limit
    match: { host: 127.0.0.1, method: POST }
    when: double(body.amount) > 200000
    action: deny
    shadow: true
"""


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium, operator):
    chromium.resize(1280, 900)
    yield chromium
    chromium.get("about:blank")


@pytest.fixture
def operator(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(POLICY + SHADOW)
    make_history(sidecar, origin, guardrail)
    sidecar.clear(guardrail.start("<b>run</b>", user=MARKUP))
    refund(sidecar, origin, 1, note=MARKUP, run="<b>run</b>")
    return Operator(sidecar)


def cells(row):
    return [cell.text for cell in row.find_elements(By.TAG_NAME, "td")]


def search_days(browser, first, last):
    today = datetime.now(UTC).date()
    for name, days in [("from", first), ("to", last)]:
        field, day = browser.one(f"[name={name}]"), today + timedelta(days)
        browser.execute_script("arguments[0].value = arguments[1]", field, str(day))
    browser.one("form.search button").click()


def test_runs_days_and_shadow_rules_are_searched(browser, operator):
    browser.sign_in(operator)
    browser.visit("Runs")
    assert cells(browser.one("tr", "support"))[2:] == ["support", "ada", "", "3", "1", "0"]
    assert len(browser.all("tbody tr")) == 7
    assert cells(browser.one("tr", MARKUP))[1] == "<b>run</b>"
    assert browser.all("main :is(img, b)") == []
    browser.one("[name=user]").send_keys("ada", Keys.ENTER)
    browser.wait_for_none("tbody tr:nth-child(2)")
    browser.one("td.id a").click()
    browser.one(".track")

    browser.visit("Decisions")
    search_days(browser, -9, -2)
    browser.one(".empty", "No record matches")
    search_days(browser, -1, 0)
    assert "amount 300000" in browser.one("tr", '"eur"').text
    search_days(browser, 2, 1)
    browser.one(".problem", "after the last")

    browser.visit("Shadow")
    assert cells(browser.one("tr", "new-limit")) == ["new-limit", "4", "0", "0"]
    assert "shadow rule new-limit would deny" in browser.one("tr", "/declined").text
    assert "amount 500 " not in browser.one("main").text

    browser.resize(390, 800)
    for page in ("Runs", "Decisions", "Shadow"):
        browser.visit(page)
        browser.one("td")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    assert browser.complaints() == []


def test_a_report_opens_with_nothing_else_and_shows_text_as_text(browser, operator, tmp_path):
    report = tmp_path / "report.html"
    report.write_text(operator.sidecar.ledger("report", "--where", "has(fields.amount)").stdout)

    browser.get(report.as_uri())

    assert "300,000" in browser.one(".totals tr", "EUR").text
    browser.one(".requests td", MARKUP)
    assert browser.title == "Holdshort audit report" and browser.all("img, script") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.complaints() == []
