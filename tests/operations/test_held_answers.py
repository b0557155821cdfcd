"""`stage: response`: the model is called at once, and its answer waits for the verdict."""

import pytest

from harness import DEFAULT_RULES, holdshort, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

MODEL = """
    - name: model
      match: { host: localhost, method: POST, path: /v1/** }
      action: hold
      stage: response
      require: [input]
      timeout: 120s
    - name: hosted-tools
      match: { host: localhost, method: POST, path: /v1/** }
      when: size(hosted_tools) > 0
      action: hold
      require: [input]
      timeout: 120s
    - name: tools
      match: { host: localhost, method: POST, path: /tools }
      action: hold
      require: [input]
      timeout: 120s
"""
PROMPT = {"model": "scripted", "input": "Hello."}
WORDS = b"data: words for the agent\n\n"


@pytest.fixture(params=["http", "https"])
def model(request, make_origin, authority):
    """Starts its answer at once, and leaves it open."""
    tls = authority.server_context("localhost") if request.param == "https" else None
    origin = make_origin(tls, name="localhost")
    origin.handler = lambda exchange: (exchange.start_stream(), exchange.chunk(WORDS))
    return origin


@pytest.fixture
def sidecar(start_sidecar, authority):
    return start_sidecar(policy(MODEL), "--upstream-ca", authority.cert_file)


@pytest.fixture
def ask(sidecar, model, run):
    """Calls the model, and returns the connection once its answer is held."""

    def ask(**options):
        agent = sidecar.hold("POST", model.url("/v1/responses"), PROMPT, run=run, **options)
        assert agent.record["stage"] == "response"
        model.wait_for_request()
        return agent

    return ask


def assert_refused_unheard(agent, result):
    refusal = agent.response()
    assert refusal.result == result
    assert refusal.json()["sent"] is True
    assert WORDS not in agent.received


def test_no_byte_comes_before_the_clearance_and_then_the_stream_is_live(
    sidecar, model, ask, guardrail, run
):
    agent = ask()
    [exchange] = model.requests
    assert exchange.json() == PROMPT
    assert agent.is_silent()

    sidecar.clear(guardrail.allow(run))

    assert agent.head().result == (200, "released")
    assert agent.read_chunk() == WORDS
    exchange.chunk("more")
    assert agent.read_chunk() == b"more"
    exchange.end_stream()
    assert agent.read_chunk() == b""
    sidecar.wait_for_record("outcome", outcome="answered")
    events = [record["event"] for record in sidecar.records(run=run)]
    assert events == ["allow", "hold", "clearance", "release", "outcome"]


def test_no_byte_comes_until_the_release_is_on_disk(sidecar, model, ask, guardrail, run):
    agent = ask()

    with sidecar.stalled_disk():
        assert sidecar.post_clearance(guardrail.allow(run)).status == 503

    assert_refused_unheard(agent, (503, "ledger_unavailable"))


def test_a_deny_drops_the_answer_and_cancels_the_call(sidecar, model, ask, guardrail, run):
    agent = ask()

    sidecar.clear(guardrail.deny(run))

    assert_refused_unheard(agent, (403, "guardrail_denied"))
    model.requests[0].wait_for_close()
    assert sidecar.records("drop")[0]["stage"] == "response"


def test_a_deny_cancels_a_call_that_is_still_thinking(sidecar, model, guardrail, run):
    model.handler = None
    agent = sidecar.send("POST", model.url("/v1/responses"), PROMPT, run=run)
    exchange = model.wait_for_request()

    sidecar.clear(guardrail.deny(run))

    assert_refused_unheard(agent, (403, "guardrail_denied"))
    exchange.wait_for_close()


def test_a_deny_cuts_an_answer_that_was_released(sidecar, model, ask, guardrail, run):
    agent = ask()
    sidecar.clear(guardrail.allow(run))
    assert (agent.head().status, agent.read_chunk()) == (200, WORDS)

    sidecar.clear(guardrail.deny(run))

    with pytest.raises(EOFError):
        agent.read_chunk()
    model.requests[0].wait_for_close()


def test_an_answer_that_is_not_cleared_in_time_is_dropped(sidecar, model, run):
    patience = {"Holdshort-Timeout": 2}
    agent = sidecar.send("POST", model.url("/v1/responses"), PROMPT, run=run, headers=patience)

    assert_refused_unheard(agent, (403, "clearance_timeout"))
    model.wait_for_request().wait_for_close()


def test_a_caller_that_leaves_cancels_the_call(sidecar, model, ask):
    ask().close()

    model.requests[0].wait_for_close()
    sidecar.wait_for_record("drop", stage="response", code="abandoned")


def test_a_shutdown_drops_a_held_answer(sidecar, ask):
    agent = ask()

    assert sidecar.stop() == 0

    assert_refused_unheard(agent, (503, "shutting_down"))


def test_errors_and_interim_answers_are_held_like_any_other(sidecar, model, ask, guardrail, run):
    def hint_then_fail(exchange):
        exchange.respond(103, None, {"Link": "</words>"})
        exchange.respond(500, WORDS)

    model.handler = hint_then_fail
    agent = ask()
    assert agent.is_silent()

    sidecar.clear(guardrail.allow(run))

    response = agent.response()
    assert (response.result, response.body) == ((500, "released"), WORDS)


def test_a_call_whose_answer_could_never_be_released_is_not_sent(sidecar, model, guardrail):
    sidecar.clear(guardrail.deny("denied"))
    sidecar.clear(guardrail.end("ended"))
    sidecar.clear(guardrail.allow("allowed"))
    url = model.url("/v1/responses")

    codes = [
        sidecar.request("POST", url, PROMPT, run=run).code for run in ("denied", "ended", None)
    ]

    assert codes == ["guardrail_denied", "run_ended", "run_required"]
    assert model.connections == 0
    assert sidecar.send("POST", url, PROMPT, run="allowed").head().result == (200, "released")


def test_a_stored_answer_is_held_for_a_retry_too(sidecar, model, guardrail, run):
    model.handler = lambda exchange: exchange.respond(200, WORDS)
    url, other = model.url("/v1/responses"), new_id()
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", url, PROMPT, run=run, key="k1").body == WORDS

    retry = sidecar.hold("POST", url, PROMPT, run=other, key="k1")
    assert retry.is_silent()
    sidecar.clear(guardrail.allow(other))

    assert retry.response().body == WORDS
    assert len(model.requests) == 1


def test_an_allow_for_the_response_stage_releases_answers_only(sidecar, model, ask, guardrail, run):
    agent = ask()
    tool = sidecar.hold("POST", model.url("/tools"), run=run)

    sidecar.clear(guardrail.allow(run, stage="response"))

    assert agent.head().result == (200, "released")
    assert [record["stage"] for record in sidecar.records("release")] == ["response"]
    sidecar.clear(guardrail.allow(run))
    assert tool.head().result == (200, "released")


def test_each_stage_waits_for_its_own_guardrails(
    start_sidecar, make_guardrail, origin, guardrail, run
):
    output = make_guardrail("output")
    rule = """
        - name: answers
          match: { host: 127.0.0.1 }
          action: hold
          stage: response
          require: [output]
          timeout: 120s
    """
    sidecar = start_sidecar(policy(DEFAULT_RULES, rule, guardrails=["input", "output"]))
    agent = sidecar.hold("POST", origin.url(), run=run)
    assert origin.connections == 0

    sidecar.clear(guardrail.allow(run))
    assert sidecar.wait_for_record("hold", stage="response")["required"] == ["output"]
    assert agent.is_silent()

    sidecar.clear(output.allow(run))
    assert agent.response().result == (200, "released")


def test_a_held_answer_pushes_back_on_the_model(sidecar, make_origin, guardrail, run):
    model, size = make_origin(name="localhost"), 200 << 20
    model.handler = lambda exchange: exchange.respond(200, None, {"Content-Length": size})
    agent = sidecar.hold("POST", model.url("/v1/responses"), PROMPT, run=run)

    sent = model.wait_for_request().wire.flood(size)

    # The kernel's buffers account for a few megabytes.
    assert sent < size // 4
    sidecar.clear(guardrail.allow(run))
    assert agent.head().status == 200
    assert agent.read(sent) == b"x" * sent


HOSTED = {
    "web search": {"tools": [{"type": "web_search"}]},
    "beside a function": {"tools": [{"type": "function", "name": "f"}, {"type": "mcp"}]},
    "a shell in a container": {"tools": [{"type": "shell", "environment": {"type": "container"}}]},
    "an unknown kind": {"tools": [{"type": "teleport"}]},
    "a stored prompt": {"prompt": {"id": "pmpt_1"}},
    "Anthropic's search": {"tools": [{"type": "web_search_20250305", "name": "web_search"}]},
    "Anthropic's MCP": {"mcp_servers": [{"type": "url", "name": "files"}]},
}
ACTS_AT_THE_PROVIDER = [
    {"conversation": "conv_1"},
    {"previous_response_id": "resp_1"},
    {"input": [{"type": "mcp_approval_response", "approval_request_id": "a", "approve": True}]},
    {"thread": {"type": "create"}},
]
LOCAL = {
    "no tools": {"tools": []},
    "a function": {"tools": [{"type": "function", "name": "web_search"}]},
    "Anthropic's function": {"tools": [{"name": "send", "input_schema": {"type": "object"}}]},
}


def test_a_call_with_hosted_tools_waits_before_it_is_sent(
    sidecar, make_origin, guardrail, subtests
):
    for name, fields in (HOSTED | LOCAL).items():
        with subtests.test(name):
            model, run = make_origin(name="localhost"), new_id()
            agent = sidecar.hold("POST", model.url("/v1/responses"), PROMPT | fields, run=run)

            waits = ("request", 0) if name in HOSTED else ("response", 1)
            assert (agent.record["stage"], model.connections) == waits
            sidecar.clear(guardrail.allow(run))
            assert agent.response().result == (200, "released")


@pytest.mark.parametrize(
    ("host", "path"),
    [("api.openai.com", "/v1/responses"), ("api.anthropic.com", "/v1/messages")],
)
def test_the_starter_policy_holds_answers_and_calls_with_hosted_tools(
    make_sidecar, make_origin, authority, tmp_path, run, host, path
):
    holdshort("init", tmp_path / "starter")
    model = make_origin(authority.server_context(host), name=host)
    flags = ["--resolve", f"{host}=127.0.0.1", "--upstream-ca", authority.cert_file]
    sidecar = make_sidecar(None, *flags)
    sidecar.policy_file = tmp_path / "starter" / "holdshort.yaml"
    sidecar.start()

    held = [HOSTED["web search"], *ACTS_AT_THE_PROVIDER]
    stages = [
        sidecar.hold("POST", model.url(path), PROMPT | fields, run=run).record["stage"]
        for fields in (*held, {})
    ]

    assert stages == ["request"] * len(held) + ["response"]
    assert [request.json() for request in model.requests] == [PROMPT]


def test_held_answers_do_not_starve_the_guardrails_own_call_to_the_model(
    start_sidecar, authority, model, guardrail, run
):
    flags = ["--upstream-ca", authority.cert_file, "--max-in-flight", 4]
    sidecar, url = start_sidecar(policy(MODEL), *flags), model.url("/v1/responses")
    agents = [sidecar.hold("POST", url, PROMPT, run=run) for _ in range(4)]
    model.wait_for_request(count=4)
    own_run = new_id()
    sidecar.clear(guardrail.allow(own_run, stage="response"))

    own_call = sidecar.send("POST", url, PROMPT, run=own_run)

    assert own_call.head().result == (200, "released")
    assert all(agent.is_silent() for agent in agents)
    sidecar.clear(guardrail.allow(run))
    assert [agent.head().result for agent in agents] == [(200, "released")] * 4
