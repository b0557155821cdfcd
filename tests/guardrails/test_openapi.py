"""docs/openapi.yaml against the server: its routes, who may call them, and every member."""

import re
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from guardrails.helpers import PERSON, Operator, hold, policy, screen
from guardrails.provider import VENDORS

ROOT = Path(__file__).parents[2]
SPEC = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())


def resolved(node):
    """With each reference replaced by what it names, and each `allOf` merged."""
    if isinstance(node, list):
        return [resolved(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, components, kind, name = node["$ref"].split("/")
        return resolved(SPEC[components][kind][name])
    node = {key: resolved(value) for key, value in node.items()}
    for part in node.pop("allOf", []):
        node["properties"] |= part["properties"]
        node["required"] += part.get("required", [])
    # Clients must expect new members, but the description may leave out none of today's.
    return {"additionalProperties": False, **node} if "properties" in node else node


OPERATIONS = {
    (method.upper(), path): resolved(operation)
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}


def check(value, described, media_type="application/json"):
    schema = described["content"][media_type]["schema"]
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


def check_answer(operation, answer):
    described = operation["responses"].get(str(answer.status), operation["responses"]["default"])
    media_type = answer.headers["content-type"].split(";")[0]
    check(answer.json() if "json" in media_type else answer.body.decode(), described, media_type)


def test_it_is_valid_and_has_every_route_in_the_source():
    validate(SPEC)
    source = "".join(file.read_text() for file in (ROOT / "proxy/src/control").glob("*.rs"))
    routes = re.findall(r'\.route\(\s*"([^"]+)",\s*(\w+)', source)
    assert {(method.upper(), path) for path, method in routes} == set(OPERATIONS)


def test_the_token_is_needed_exactly_where_it_says(operator):
    for (method, path), operation in OPERATIONS.items():
        answer = operator.sidecar.call(method, path.format(id="unknown"))
        assert (answer.code == "unauthorized") == (operation.get("security") != []), path
        check_answer(operation, answer)


def test_every_operation_answers_as_described(start_sidecar, origin, guardrail, run, tmp_path):
    rules = hold("treasury") + "- {name: tools, match: {tool: look}, action: allow}\n"
    rules += "budgets: [{name: looks, match: {tool: look}, per: run, limit: 5, window: 1h}]\n"
    text = policy(rules, treasury=PERSON, input={"keys": ["input.pub.pem"]})
    operator = Operator(start_sidecar(text, "--publish-checkpoints", tmp_path / "checkpoints"))
    # The suite `operators` checks the sign-in, which needs a provider.
    untried = {name: it for name, it in OPERATIONS.items() if "sign-in" not in name[1]}

    def call(method, path, body=None, id=None):
        operation = OPERATIONS[method, path]
        if body is not None:
            check(body, operation["requestBody"], *operation["requestBody"]["content"])
        answer = operator.call(method, path.format(id=id), body)
        assert answer.status == 200, (path, answer)
        check_answer(operation, answer)
        untried.pop((method, path), None)
        return answer

    signature = {"who": "Ada", "why": "A test."}
    call("POST", "/v1/clearances", guardrail.allow(run))
    call("POST", "/v1/authorize", {"run": run, "tool": "look", "args": {}})
    for path in ("/v1/budgets", "/v1/budgets/{id}"):
        answer = operator.call("GET", f"{path.format(id='looks')}?run={run}")
        assert answer.status == 200, answer
        check_answer(untried.pop(("GET", path)), answer)
    call("POST", "/v1/budgets/{id}/reset", {"run": run, **signature}, id="looks")
    call("POST", "/v1/halt", {"agent": "other", **signature})
    assert call("GET", "/v1/halts").json()["halts"]
    call("POST", "/v1/resume", {"agent": "other", **signature})
    operator.sidecar.hold("POST", origin.url("/pay?dry=0"), {"amount": 40}, run=run, key="k1")
    operator.sidecar.hold("POST", origin.url(), b"\xff")
    holds = operator.wait_for_holds(2)
    first, second = (held["id"] for held in holds)
    for method, path in [name for name in untried if name[0] == "GET"]:
        call(method, path, id=holds[0]["receipt"] if "receipts" in path else first)
    call("POST", "/v1/holds/{id}/approve", {"guardrail": "treasury", **signature}, id=first)
    call("POST", "/v1/holds/{id}/deny", signature, id=second)
    assert not untried

    values = {"since": "2999-01-01", "until": "2001-01-01"}
    for parameter in OPERATIONS["GET", "/v1/records"]["parameters"]:
        name = parameter["name"]
        answer = operator.call("GET", f"/v1/records?{name}={values.get(name, 'nonesuch')}")
        assert answer.status == 400 or answer.json()["records"] == [], f"{name} is ignored"


def test_what_holdshort_sends_is_as_described(start_sidecar, origin, make_origin, service):
    webhook = make_origin()
    rules = hold("content", "treasury") + screen("content")
    person = PERSON | {"webhook": webhook.url()}
    operator = Operator(start_sidecar(policy(rules, content=service.entry(), treasury=person)))
    VENDORS["chat"].serve(origin, ["Paying."], ["{}"])
    held = operator.sidecar.send("POST", origin.url(), {})
    notice = webhook.wait_for_request().json()
    operator.decide("approve", notice)
    assert held.response().status == 200

    described = {
        name: resolved(item["post"]["requestBody"]) for name, item in SPEC["webhooks"].items()
    }
    check(notice, described["announce"])
    assert [asked["stage"] for asked in service.questions] == ["request", "screen"]
    for asked in service.questions:
        check(asked, described["ask"])
