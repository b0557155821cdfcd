"""`--learn` allows what no rule covers, restricts as ever, and records no credential."""

import gzip
import json
import stat

import pytest

from harness import eventually, holdshort, new_id, policy
from learning.helpers import NO_RULES, Draft, lines, mcp_message, replay

RULES = """
    - { name: reads, match: { host: shop.test, path: /orders }, action: allow }
    - { name: no-admin, match: { host: shop.test, path: /admin }, action: deny }
    - { name: refunds, match: { host: shop.test, path: /refunds }, action: hold, require: [input] }
"""
BUDGET = {"name": "mail", "match": {"host": "mail.test"}, "per": "run", "limit": 1}


def test_a_new_user_needs_no_policy_file(tmp_path, internet):
    command = ["curl", "-sSf", "https://shop.test/orders/17", "-d", "note=late"]
    done = holdshort("run", "--learn", "t.jsonl", *internet.flags, "--", *command, cwd=tmp_path)

    assert json.loads(done.stdout) == {"ok": True}
    assert "learning: what no rule covers is allowed" in done.stderr
    assert "holdshort policy draft t.jsonl" in done.stderr
    assert stat.S_IMODE((tmp_path / "t.jsonl").stat().st_mode) == 0o600
    assert Draft(tmp_path / "t.jsonl").rules["shop-writes"]["match"]["path"] == "/orders/*"


@pytest.mark.parametrize("flags", [[], ["--learn", "t.jsonl", "--policy", "misspelt.yaml"]])
def test_any_other_missing_policy_is_still_an_error(tmp_path, flags):
    done = holdshort("run", *flags, "--", "true", cwd=tmp_path, check=False)
    assert done.returncode == 1 and "cannot read the policy" in done.stderr


def test_it_is_plain_that_the_sidecar_learns(learn, start_sidecar, internet):
    sidecar, ordinary = learn(policy(RULES)), start_sidecar(policy(RULES), *internet.flags)
    for it, status in [(sidecar, 200), (ordinary, 403)]:
        assert it.request("GET", "http://shop.test/orders").status == 200
        assert it.request("GET", "http://shop.test/other").status == status

    assert sidecar.logged("learning") and not ordinary.logged("learning")
    for metric in ("holdshort_learning", "holdshort_uncovered_total"):
        assert (sidecar.metric(metric), ordinary.metric(metric)) == (1, 0)
    assert sidecar.records("policy")[0]["learning"] is True
    assert "learning" not in ordinary.records("policy")[0]
    allows = [(it["rule"], it.get("uncovered")) for it in sidecar.records("allow")]
    assert allows == [("reads", None), ("(learning)", True)]
    sidecar.verify()


def test_denies_holds_and_budgets_act_as_ever(learn, internet, guardrail, run, file):
    sidecar = learn(NO_RULES)
    sidecar.reload(policy(RULES, budgets=[BUDGET]))

    def send(url):
        return sidecar.request("POST", url, {}, run=run).result

    assert send("http://shop.test/admin") == (403, "policy_denied")
    assert send("http://shop.test/x/../ADMIN") == (403, "policy_denied")
    assert send("http://mail.test/send") == (200, "allowed")
    assert send("http://mail.test/send") == (403, "budget_exceeded")
    held = sidecar.hold("POST", "http://shop.test/refunds", {}, run=run)
    sidecar.clear(guardrail.deny(run))
    assert held.response().result == (403, "guardrail_denied")
    assert send("http://shop.test/other") == (403, "guardrail_denied")

    assert internet.requests == [("POST", "/send")]
    sidecar.stop()
    assert [(it["outcome"], it.get("stopped")) for it in lines(file)] == [
        ("policy_denied", None),
        ("policy_denied", None),
        ("allow", None),
        ("budget_exceeded", None),
        ("hold", "guardrail_denied"),
        ("allow", "guardrail_denied"),
    ]
    draft = Draft(file)
    assert list(draft.rules) == ["mail-writes"] and "4 actions that a rule or a" in draft.text


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("match: { host: other.test }, action: allow", 403),
        ("match: { host: '*', path: /x }, action: allow", 403),
        ("match: { host: 127.0.0.1, path: /x }, action: deny", 403),
        ("match: { host: 127.0.0.1, path: /x }, action: allow, shadow: true", 403),
        ("match: { host: 127.0.0.1, path: /x }, action: allow", 200),
        ("match: { host: '*', path: /x }, action: allow, private: true", 200),
    ],
)
def test_a_private_address_needs_a_rule_for_its_host(start_sidecar, origin, file, rule, status):
    sidecar = start_sidecar(policy(f"- {{ name: one, {rule} }}"), "--learn", file)
    assert sidecar.request("GET", origin.url("/other")).status == status
    assert origin.connections == (status == 200)

    sidecar.stop()
    draft = Draft(file)
    assert draft.does(origin.url("/other")) == "allow"
    assert ("has a private address" in draft.text) == (status == 403)
    assert bool(sidecar.logged("private addresses")) == (status == 403)


def test_an_uncovered_request_gets_no_injected_credential(learn, internet):
    rule = "- { name: one, match: { host: shop.test, path: /a }, action: allow, inject: INJECT }"
    rule = rule.replace("INJECT", "{ header: X-Shop, env: SHOP }")
    sidecar, sent = learn(policy(rule), env={"SHOP": "injected"}), []
    internet.handler = lambda it: (sent.append(it.headers.get("x-shop")), it.respond())
    for path in ("/a", "/b", "/a/../b"):
        assert sidecar.request("GET", f"https://shop.test{path}").status == 200
    assert sent == ["injected", None, None]


def test_no_credential_reaches_the_file(learn, guardrail, file):
    secrets = []

    def secret(prefix=""):
        secrets.append(f"{prefix}7{new_id()}")
        return secrets[-1]

    injected, run, parent, bearer = secret(), secret(), secret(), secret()
    rule = "- { name: one, match: { host: mail.test }, action: allow, inject: INJECT }"
    rule = rule.replace("INJECT", "{ header: X-Mail, env: MAIL }")
    sidecar = learn(policy(rule), env={"MAIL": injected})
    sidecar.clear(guardrail.start(parent, session=parent, user="ada"))
    sidecar.clear(guardrail.start(run, parent=parent, args={"password": secret(), "n": 1}))
    clearance = guardrail.allow(run)
    secrets += clearance.split(".")[1:]

    headers = {
        "Authorization": f"Bearer {bearer}",
        "Proxy-Authorization": "Basic dXNlcjpwcm94eS1wYXNzd29yZA==",
        "Cookie": f"a=b; sid={secret()}",
        "X-Api-Key": secret(),
        "X-Auth": secret(),
        "X-Mail": secret(),
        "Mcp-Session-Id": secret(),
        "Holdshort-Clearance": clearance,
        "X-Trial-ID": run,
        "Referer": f"https://shop.test/back?access_token={secret()}",
        "X-Kept": "kept-header",
    }
    secrets += ["dXNlcjpwcm94eS1wYXNzd29yZA", "hunter2", "4242424242424242", "swordfish"]
    prose = [
        f"git clone https://ada:{secret()}@shop.test/a.git",
        f"export SHOP_API_KEY={secret()}",
        f"password: {secret()}",
        f"client_secret = '{secret()}'",
        f"curl -H 'Authorization: Basic {secret()}'",
        f"<password>{secret()}</password>",
        f"-----BEGIN PRIVATE KEY-----\n{secret()}\n-----END PRIVATE KEY-----",
        *[secret("sk-"), secret("ghp_"), secret("run-0123456"), run, parent, bearer, injected],
        *[clearance, "kept-prose"],
    ]
    document = {
        "user": {"Password": "hunter2", "name": "kept-field"},
        "login": {"pass": "hunter2", "pwd": "hunter2", "new_password2": "hunter2"},
        "SecretString": "swordfish",
        "card": {"card_number": 4242424242424242},
        "credentials": {"any": [secret()]},
        "env": [{"name": "DB_PASSWORD", "value": "swordfish"}],
        "arguments": json.dumps({"accessToken": secret()}),
        "content": "\n".join(prose),
    }
    multipart = (
        '--b\r\nContent-Disposition: form-data; name="password"\r\n\r\nhunter2\r\n'
        '--b\r\nContent-Disposition: form-data; name="note"\r\n\r\nkept-part\r\n'
        '--b\r\nContent-Disposition: form-data; name="f"; filename="id"\r\n\r\n'
        f"{secret()}\r\n--b--\r\n"
    )
    bodies = [
        (document, {}),
        (gzip.compress(json.dumps(document).encode()), {"Content-Encoding": "gzip"}),
        (json.dumps(document)[:-1], {"Content-Type": "application/json"}),
        (json.dumps(document).encode("utf-16-le"), {"Content-Type": "application/json"}),
        (f"user%5Bpassword%5D=hunter2&code={secret()}&a=kept-form", {}),
        ("user%5Bpassword_confirmation%5D=hunter2&otp=swordfish", {}),
        (multipart, {"Content-Type": "multipart/form-data; boundary=b"}),
        ("\n".join(prose), {"Content-Type": "text/plain"}),
        (b"\xff\x00" + secret().encode(), {}),
        (mcp_message("tools/call", name="a", _meta={"holdshort/run": run}), {}),
    ]
    path = f"/services/T01/B01/{secret()}?key={secret()}&X-Amz-Signature={secret()}&q=kept-query"
    for body, more in bodies:
        sent = sidecar.request(
            "POST", f"http://shop.test{path}", body, key=secret(), headers=headers | more
        )
        assert sent.status == 200
        secrets.append(sent.receipt)
    call = {"run": run, "tool": "login", "args": {"password": "hunter2", "name": "kept-argument"}}
    assert sidecar.call("POST", "/v1/authorize", call).status == 200
    assert sidecar.request("GET", f"http://ada:{secret()}@shop.test/").status == 400

    sidecar.stop()
    text = file.read_text()
    assert [it for it in secrets if it in text] == []
    for kept in ("header", "prose", "field", "part", "form", "query", "argument"):
        assert f"kept-{kept}" in text
    handoff, *requests = lines(file)
    assert len(requests) == len(bodies) + 1
    assert {it["run"] for it in requests} == {handoff["run"]}
    assert [it["body"] is None for it in requests[:-1]].count(True) == 2


def test_the_file_is_bounded_and_says_when_it_is_incomplete(learn, file):
    sidecar = learn(NO_RULES, "--max-learn-bytes", "8KiB")
    for _ in range(30):
        assert sidecar.request("POST", "http://shop.test/notes", {"a": "b" * 300}).status == 200
    sidecar.wait_for_log("nothing more is recorded")
    eventually(lambda: sidecar.metric("holdshort_learning_omitted_total") == 30 - len(lines(file)))
    sidecar.stop()

    assert 4096 < file.stat().st_size <= 8192
    draft = Draft(file)
    assert "incomplete" in draft.text and "incomplete" in replay(draft.file, file).stdout


def test_a_second_start_adds_to_the_file_even_after_a_crash(learn, file, run):
    sidecar = learn()
    sidecar.request("GET", "http://shop.test/a", run=run)
    eventually(lambda: file.read_text().count("\n") == 3)
    sidecar.kill()
    file.write_text(file.read_text()[:-9])
    file.chmod(0o644)

    sidecar.start().request("GET", "http://shop.test/b", run=run)
    sidecar.stop()

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert Draft(file).rules["shop-reads"]["match"]["path"] == ["/a", "/b"]
    first, second = (json.loads(it) for it in file.read_text().splitlines() if '"url"' in it)
    assert first["run"] == second["run"]


def test_no_other_file_is_written_over(learn, make_sidecar, file, tmp_path):
    def complaint(path):
        return make_sidecar(NO_RULES, "--learn", path).refuses_to_start()

    (tmp_path / "agent.py").write_text("print(1)\n")
    (tmp_path / "link").symlink_to(tmp_path / "new")
    learn()
    assert "it holds something else" in complaint(tmp_path / "agent.py")
    assert "symbolic link" in complaint(tmp_path / "link")
    assert "another sidecar" in complaint(file)
    assert (tmp_path / "agent.py").read_text() == "print(1)\n" and not (tmp_path / "new").exists()
