"""Credentials that the sidecar adds at release, so that the agent never holds them."""

import pytest

from harness import holdshort, policy

SECRET = "sk_live_never_shown"
FROM_FILE = 'header: Authorization, prefix: "Bearer ", file: token'
FROM_VARIABLE = "header: X-Api-Key, env: API_TOKEN"


def injecting(inject, host="api.test"):
    return f"""
        - name: payments
          match: {{ host: "{host}", path: /charges }}
          action: hold
          require: [input]
          inject: {{ {inject} }}
        - name: rest
          match: {{ host: [api.test, other.test], method: GET }}
          action: allow
    """


@pytest.fixture
def token_file(tmp_path):
    (tmp_path / "token").write_text(SECRET + "\n")
    return tmp_path / "token"


@pytest.fixture
def cleared(serve, token_file, guardrail, run):
    def start(inject=FROM_FILE):
        sidecar = serve(
            injecting(inject), flags=["--log-level", "trace"], env={"API_TOKEN": SECRET}
        )
        sidecar.clear(guardrail.allow(run))
        return sidecar

    return start


@pytest.mark.parametrize(
    "inject, header, value",
    [(FROM_FILE, "Authorization", f"Bearer {SECRET}"), (FROM_VARIABLE, "X-Api-Key", SECRET)],
    ids=["file", "variable"],
)
def test_the_origin_gets_the_credential_and_nobody_else_does(
    cleared, api, run, inject, header, value
):
    sidecar = cleared(inject)
    placeholders = [(header, "placeholder"), (header.lower(), "another")]

    caller = sidecar.send("POST", api.url("/charges"), {}, run=run, key="k", headers=placeholders)

    assert caller.response().result == (200, "released")
    assert api.requests[0].headers.get_list(header) == [value]
    sidecar.stop()
    state = sidecar.stored_bytes()
    assert SECRET.encode() not in caller.received + state + sidecar.log_text.encode()


def test_going_round_the_proxy_gains_nothing(cleared, api, authority, run):
    def check_credential(exchange):
        exchange.respond(200 if SECRET in exchange.headers["authorization"] else 401)

    api.handler = check_credential
    sidecar = cleared()
    headers = {"Host": api.authority, "Authorization": "Bearer placeholder"}
    direct = sidecar.connect(("127.0.0.1", api.port))
    direct.start_tls(authority.client_context(), "api.test")

    assert direct.request("POST", "/charges", headers, {}).response().status == 401
    assert sidecar.request("POST", api.url("/charges"), {}, run=run, headers=headers).status == 200


def test_only_requests_under_the_rule_get_it(cleared, api, run):
    sidecar = cleared()
    api.route("/charges", lambda exchange: exchange.respond(307, b"", {"Location": "/moved"}))
    assert sidecar.request("POST", api.url("/charges"), {}, run=run).status == 307

    sidecar.request("GET", api.url("/moved"), run=run)
    sidecar.request("GET", f"https://other.test:{api.port}/charges", run=run)

    assert ["authorization" in sent.headers for sent in api.requests] == [True, False, False]


def test_trace_never_reflects_it(cleared, api, run):
    sidecar = cleared()

    for method in ("POST", "TRACE"):
        assert sidecar.request(method, api.url("/charges"), run=run).decision == "released"

    assert ["authorization" in sent.headers for sent in api.requests] == [True, False]


def test_plain_http_gets_it_only_if_the_rule_says_so(cleared, plain_api, run):
    cleared().request("POST", plain_api.url("/charges"), {}, run=run)
    assert SECRET.encode() not in plain_api.received

    cleared(FROM_FILE + ", plain_http: true").request("POST", plain_api.url("/charges"), run=run)
    assert SECRET.encode() in plain_api.received


def test_plain_http_inside_connect_does_not_pass_for_https(cleared, plain_api, run):
    tunnel = cleared().connect().connect(plain_api.authority)
    headers = {"Host": plain_api.authority, "Holdshort-Run": run}

    answer = tunnel.request("POST", f"https://{plain_api.authority}/charges", headers).response()

    assert answer.decision == "dropped"
    assert SECRET.encode() not in plain_api.received


def replace(file, text):
    draft = file.with_suffix(".draft")
    draft.write_bytes(text.encode())
    draft.replace(file)


@pytest.mark.parametrize("saved", ["{}", "{}\r\n", "\ufeff{}\r\n\r\n"], ids=["bare", "CRLF", "BOM"])
def test_a_held_request_gets_the_credential_in_force_at_its_release(
    cleared, token_file, api, guardrail, saved
):
    sidecar = cleared()
    held = sidecar.hold("POST", api.url("/charges"), {}, run="a-later-run")

    replace(token_file, saved.format("rotated"))
    sidecar.wait_for_log("policy reloaded")
    sidecar.clear(guardrail.allow("a-later-run"))

    assert held.response().status == 200
    assert api.requests[0].headers["authorization"] == "Bearer rotated"


@pytest.mark.parametrize("content", ["", f"{SECRET}\r\nX-Other: 1"], ids=["empty", "two lines"])
def test_a_file_that_cannot_be_used_is_reported_and_the_last_good_one_stays(
    cleared, token_file, api, run, content
):
    sidecar = cleared()

    replace(token_file, content)

    assert token_file.name in sidecar.wait_for_log("policy not reloaded")["error"]
    assert SECRET not in sidecar.log_text
    assert sidecar.request("POST", api.url("/charges"), {}, run=run).status == 200
    assert api.requests[0].headers["authorization"] == f"Bearer {SECRET}"


def test_a_retry_is_still_replayed_after_the_credential_is_rotated(cleared, token_file, api, run):
    sidecar = cleared()
    assert sidecar.request("POST", api.url("/charges"), {}, run=run, key="k").status == 200

    replace(token_file, "rotated")
    sidecar.wait_for_log("policy reloaded")

    assert sidecar.request("POST", api.url("/charges"), {}, run=run, key="k").decision == "replayed"


def test_a_wildcard_host_never_gets_a_credential(make_sidecar, token_file):
    holdshort("policy", "check", make_sidecar(policy(injecting(FROM_FILE))).policy_file)
    wildcard = make_sidecar(policy(injecting(FROM_FILE, host="*.api.test")))

    done = holdshort("policy", "check", wildcard.policy_file, check=False)

    assert done.returncode != 0
    assert "wildcard" in done.stdout + done.stderr


def test_a_variable_that_is_not_set_is_named_at_the_start(make_sidecar):
    sidecar = make_sidecar(policy(injecting(FROM_VARIABLE)))
    flags = ["--policy", sidecar.policy_file, "--state", sidecar.state]

    done = holdshort("run", *flags, "--", "true", check=False)

    assert done.returncode != 0
    assert "API_TOKEN" in done.stderr
