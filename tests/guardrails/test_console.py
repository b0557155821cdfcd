"""The console, in headless Chromium."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from guardrails.browser import Browser
from guardrails.helpers import PERSON, Operator, hold, policy
from harness import eventually

MARKUP = "<img src=x onerror=\"document.title='owned'\"><script>document.title='owned'</script>"


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium, operator):
    chromium.resize(1280, 900)
    chromium.complaints()
    yield chromium
    chromium.execute_script("sessionStorage.clear()")
    chromium.get("about:blank")


def pay(operator, origin, to, **options):
    return operator.sidecar.hold("POST", origin.url("/pay"), {"to": to, "amount": 40}, **options)


def decide(browser, text, verdict, why=""):
    browser.one(".hold", text).find_element(By.CLASS_NAME, verdict).click()
    browser.one("dialog", text)
    browser.one("#why").send_keys(why, Keys.ENTER)
    browser.wait_for_none("dialog")


def test_one_payment_is_approved_and_another_denied(browser, operator, origin):
    browser.sign_in(operator)
    browser.one(".empty", "Nothing is held")
    first, second = pay(operator, origin, "grace"), pay(operator, origin, "mallory")
    browser.one("#count", "2")
    assert "Waits for treasury, a person" in browser.one(".hold", "grace").text
    assert origin.connections == 0

    decide(browser, "grace", "approve", "Matches the invoice.")
    decide(browser, "mallory", "deny", "Unknown payee.")

    assert first.response().result == (200, "released")
    refusal = second.response()
    assert refusal.code == "guardrail_denied" and "Unknown payee." in refusal.detail
    assert [request.json()["to"] for request in origin.requests] == ["grace"]
    verdicts = [
        (it["verdict"], it["who"], it["why"]) for it in operator.sidecar.records("clearance")
    ]
    assert verdicts == [("allow", "Ada", "Matches the invoice."), ("deny", "Ada", "Unknown payee.")]
    browser.one(".empty", "Nothing is held")
    assert browser.complaints() == []


def test_what_an_agent_sends_is_shown_as_text(browser, operator, origin):
    sidecar, run = operator.sidecar, "<b>run</b>"
    sidecar.hold("POST", origin.url(), MARKUP, run=run, headers={"Content-Type": "text/html"})
    body = b'{"<i>to</i>": "ada\\u202e", "amount": 9007199254740993, "count": "5"}'
    sidecar.hold("POST", origin.url(), body, headers={"Content-Type": "application/json"})
    browser.sign_in(operator, name="<u>Ada</u>")

    fields = browser.one(".hold", "<i>to</i>").text
    assert all(text in fields for text in ['"ada⟨U+202E⟩"', "9007199254740993", '"5"'])
    browser.one(".hold", MARKUP)
    assert browser.all("main :is(img, script, b, i)") == []
    decide(browser, MARKUP, "deny", MARKUP)
    browser.visit("Decisions")
    browser.one("td a", run).click()

    browser.one("td", MARKUP)
    assert browser.all("main :is(img, script, b, u)") == []
    assert "owned" not in browser.title and browser.complaints() == []


def test_the_page_cannot_make_markup_or_call_elsewhere(browser, operator, origin):
    browser.sign_in(operator)
    script = """const [url, done] = arguments;
        let markup = "made";
        try { document.body.innerHTML = "<b></b>"; } catch { markup = "refused"; }
        fetch(url, {mode: "no-cors"}).then(() => "sent", () => "refused")
            .then((call) => done([markup, call]));"""

    assert browser.execute_async_script(script, origin.url()) == ["refused", "refused"]
    assert origin.connections == 0
    browser.get(origin.url())
    assert browser.execute_async_script(script, origin.url()) == ["made", "sent"]


def test_it_shows_nothing_without_the_token_and_keeps_that_in_the_tab(browser, operator, origin):
    pay(operator, origin, "grace")
    browser.sign_in(operator, token="guess")
    browser.one("#sign-in", "That is not the operator token.")
    assert "grace" not in browser.page_source

    browser.sign_in(operator)
    browser.refresh()
    browser.one(".hold", "grace")
    assert browser.get_cookies() == [] and browser.execute_script("return localStorage.length") == 0
    assert operator.token not in browser.current_url + browser.page_source

    browser.one("#sign-out").click()
    browser.one("#sign-in")
    assert "grace" not in browser.page_source
    assert browser.execute_script("return sessionStorage.length") == 0


def test_another_site_cannot_approve_or_frame(browser, operator, origin, make_origin):
    held = pay(operator, origin, "mallory")
    browser.sign_in(operator)
    browser.one(".hold")
    control, site = operator.sidecar.control_url, make_origin()
    page = f'<iframe src="{control}/console/"></iframe>'
    site.handler = lambda exchange: exchange.respond(200, page, {"Content-Type": "text/html"})
    script = """const [url, token, done] = arguments;
        const simple = fetch(url, {method: "POST", mode: "no-cors", credentials: "include"});
        const bearing = fetch(url, {method: "POST", headers: {Authorization: `Bearer ${token}`}});
        Promise.allSettled([simple, bearing]).then((all) => done(all.map(({status}) => status)));"""
    approve = f"{control}/v1/holds/{operator.holds()[0]['id']}/approve"

    browser.get(site.url())
    assert browser.execute_async_script(script, approve, operator.token) == [
        "fulfilled",
        "rejected",
    ]

    assert any("frame-ancestors" in line for line in browser.complaints())
    assert held.is_silent() and len(operator.holds()) == 1
    browser.get(f"{control}/console/")
    browser.execute_async_script(script, approve, operator.token)
    assert held.response().status == 200


def test_it_is_not_served_under_a_rebound_name(browser, operator):
    browser.get(f"http://rebound.test:{operator.sidecar.control[1]}/console/")
    assert "--control-host" in browser.page_source and browser.all("#sign-in") == []


def test_a_payment_is_approved_by_keyboard_alone(browser, operator, origin):
    held = pay(operator, origin, "grace")
    browser.get(operator.sidecar.control_url + "/console/")
    browser.one("#token")
    browser.press(operator.token, Keys.TAB, "Ada", Keys.ENTER)
    browser.one(".hold")

    browser.tab_to("Approve")
    pay(operator, origin, "mallory")
    browser.one(".hold", "mallory")
    browser.press(Keys.ENTER, Keys.ENTER)
    browser.one("dialog", "grace")
    assert operator.sidecar.records("clearance") == []
    browser.tab_to("Approve")
    browser.press(Keys.ENTER)

    assert held.response().status == 200 and len(origin.requests) == 1


def test_a_large_request_is_shown_whole_before_it_is_approved(browser, operator, origin):
    held = pay(operator, origin, "x" * 70_000 + "the end")
    browser.sign_in(operator)

    browser.one(".approve").click()
    browser.one("dialog", "the end")
    browser.one("#why").send_keys(Keys.ENTER)

    assert held.response().status == 200


def test_a_decision_that_comes_too_late_says_so(browser, operator, origin):
    pay(operator, origin, "grace")
    browser.sign_in(operator)
    browser.one(".approve").click()
    operator.decide("deny", *operator.holds())

    browser.one("#why").send_keys(Keys.ENTER)

    eventually(lambda: browser.one("dialog .problem").text)
    assert origin.connections == 0


@pytest.fixture
def history(operator, origin, run):
    """One run, in which a payment was released and a refund was dropped."""
    for path, verdict in [("/pay", "approve"), ("/refund", "deny")]:
        held = operator.sidecar.hold("POST", origin.url(path), {}, run=run)
        operator.decide(verdict, *operator.wait_for_holds())
        held.response()


def test_decisions_are_searched_and_lead_to_a_drawn_timeline(browser, operator, history, run):
    browser.sign_in(operator)
    browser.visit("Decisions")
    assert "Released" in browser.one("tr", "/pay").text

    browser.one("[name=search]").send_keys("REFUND", Keys.ENTER)
    eventually(lambda: len(browser.all("tbody tr")) == 1)
    browser.one("tbody tr", "guardrail_denied").find_element(By.TAG_NAME, "button").click()
    browser.one(".source", operator.sidecar.records("drop")[0]["receipt"])
    browser.one("td a", run).click()

    paid, refused = browser.one(".lane", "/pay"), browser.one(".lane", "/refund")
    held, sent = (bar.rect for bar in paid.find_elements(By.TAG_NAME, "rect"))
    [dropped] = (bar.rect for bar in refused.find_elements(By.TAG_NAME, "rect"))
    assert held["width"] > 0 and sent["x"] == pytest.approx(held["x"] + held["width"], abs=1)
    assert dropped["x"] >= sent["x"] and refused.find_elements(By.CSS_SELECTOR, "circle.bad")


def test_the_policy_and_the_ledger_are_the_ones_in_force(browser, operator):
    sidecar = operator.sidecar
    sidecar.reload(sidecar.policy_file.read_text() + "# Reviewed in March.\n")
    digest = sidecar.wait_for_record("policy", count=2)["policy"]
    browser.sign_in(operator)

    browser.visit("Policy")
    browser.one(".listing", "# Reviewed in March.")
    browser.one("main", digest)
    browser.visit("Ledger")
    browser.one("main", "Recording")
    browser.one("pre", sidecar.call("GET", "/v1/checkpoint").body.decode().strip())


def test_halt_and_resume(browser, operator, origin):
    held = pay(operator, origin, "grace")
    browser.sign_in(operator)

    browser.one("#halt").click()
    browser.one("#why").send_keys("Payee list is wrong.", Keys.ENTER)

    assert held.response().code == "halted"
    browser.one(".halted", "By Ada. Payee list is wrong.").find_element(
        By.TAG_NAME, "button"
    ).click()
    browser.one("#why").send_keys(Keys.ENTER)
    browser.wait_for_none(".halted")
    pay(operator, origin, "grace")
    browser.one(".hold", "grace")


def test_it_says_when_it_has_lost_the_sidecar(browser, operator):
    browser.sign_in(operator)
    browser.one(".empty")
    operator.sidecar.kill()
    browser.one("#offline", "out of date")


def test_every_page_fits_a_phone(browser, operator, origin, history, run):
    pay(operator, origin, "x" * 500)
    browser.resize(360, 740)
    browser.sign_in(operator)
    pages = {"holds": ".approve", "decisions": "td", f"timeline?run={run}": ".track"}

    for page, content in (pages | {"policy": ".listing", "ledger": "pre"}).items():
        browser.get(f"{operator.sidecar.control_url}/console/#{page}")
        browser.one(f"#{page.split('?')[0]}-page {content}")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360, page
    assert browser.complaints() == []


def test_a_search_says_that_older_records_are_archived(browser, operator, history, tmp_path):
    operator.sidecar.ledger("archive", tmp_path / "archive", "--before", "0s")
    browser.sign_in(operator)

    browser.visit("Decisions")

    browser.one(".archived", "are archived")
    assert browser.complaints() == []


def test_a_webhooks_link_opens_its_question(browser, start_sidecar, origin, make_origin):
    webhook, rules = make_origin(), hold("treasury", record={"payee": "body.to"})
    person = PERSON | {"webhook": webhook.url()}
    operator = Operator(start_sidecar(policy(rules, treasury=person)))
    held = pay(operator, origin, "grace")
    link = webhook.wait_for_request().json()["url"]
    pay(operator, origin, "mallory")

    browser.get(link)
    browser.one("#token").send_keys(operator.token, Keys.ENTER)

    assert "payee" in browser.one(".hold", "grace").text and len(browser.all(".hold")) == 1
    decide(browser, "grace", "approve")
    assert held.response().result == (200, "released")
    browser.one(".empty", "This question was approved")
    browser.one("main a", "Show all holds").click()
    browser.one(".hold", "mallory")
