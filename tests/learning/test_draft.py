"""`policy draft` grants what was seen, and little else."""

import json
import random
from urllib.parse import quote

import pytest

from harness import holdshort, policy
from learning.helpers import Draft, har_entry, mcp_call, mcp_message, replay, write_har

SHOP = "https://api.shop.test"


@pytest.fixture
def draft(tmp_path):
    """Drafts from requests, all of which the draft must let through."""

    def make(*requests):
        file = write_har(tmp_path, *requests)
        draft = Draft(file)
        done = replay(draft.file, file, "--strict")
        assert done.returncode == 0, done.stdout + draft.text
        return draft

    return make


def test_ids_become_patterns_and_words_stay(draft):
    paths = {
        "/v1/orders/48213/refunds": "/v1/orders/*/refunds",
        "/v1/customers/cus_NffrFeUfNV2Hib": "/v1/customers/*",
        "/v1/files/3f2b8c1e-9d4a-4c7b-8e21-5a6f7b8c9d0e/copy": "/v1/files/*/copy",
        "/v1/users/ada@example.com/ban": "/v1/users/*/ban",
        "/rest/api/3/issue/OPS-12/comment": "/rest/api/3/issue/*/comment",
        "/2010-04-01/Accounts/AC0123456789abcdef/Calls.json": "/2010-04-01/Accounts/*/Calls.json",
        "/api/chat.postMessage": "/api/chat.postMessage",
        "/oauth2/v1beta1/createPaymentIntent/": "/oauth2/v1beta1/createPaymentIntent/",
        "/services/T01/B01/aWebhooksOwnSecret": "/services/T01/B01/*",
        "/42": "/42",
    }
    it = draft(*[("POST", SHOP + path, {}) for path in paths])
    assert it.rules["shop-writes"]["match"]["path"] == sorted(paths.values())


def test_reads_are_allowed_writes_are_held_and_the_rest_is_dropped(draft):
    it = draft(
        ("GET", f"{SHOP}/v1/orders/17?expand=items"),
        ("HEAD", f"{SHOP}/v1/products/mug"),
        ("GET", f"{SHOP}/v1/products/sofa"),
        ("POST", f"{SHOP}/v1/refunds", "amount=5"),
        ("DELETE", f"{SHOP}/v1/carts/99"),
        ("GET", f"{SHOP}/v1/notes/3?_method=PUT"),
        ("GET", "http://files.test:8080/a%2Fb//c"),
    )
    assert it.does(f"{SHOP}/v1/orders/18") == it.does(f"{SHOP}/v1/products/lamp") == "allow"
    assert it.does(f"{SHOP}/v1/refunds", "-d", "amount=6") == "hold"
    assert it.does(f"{SHOP}/v1/carts/100", "-X", "DELETE") == "hold"
    assert it.does(f"{SHOP}/v1/notes/3?_method=PUT") == "hold"
    for unseen in (
        [f"{SHOP}/v1/payouts", "-d", "a=b"],
        [f"{SHOP}/v1/refunds", "-X", "DELETE"],
        [f"{SHOP}/v1/carts/99", "-X", "POST"],
        ["https://other.test/v1/orders/17"],
        ["http://files.test:9090/a%2Fb//c"],
    ):
        assert it.does(*unseen) == "policy_denied"


def test_many_pages_and_hosts_still_give_a_short_draft(draft):
    words = [a + b + c for a in "bcdfg" for b in "aeiou" for c in "lmnp"]
    pages = [("GET", f"https://{host}.test/{word}/x") for host in words[:30] for word in words[:9]]
    issues = [("POST", f"{SHOP}/repos/acme/{word}/issues", {}) for word in words]
    actions = [("POST", f"{SHOP}/rpc/{word}", {}) for word in words[:5]]
    it = draft(*pages, *issues, *actions)
    assert len(it.text.splitlines()) < 35
    assert it.does(f"{SHOP}/repos/acme/new/issues", "--json", "{}") == "hold"
    assert it.does(f"{SHOP}/rpc/drop", "--json", "{}") == "policy_denied"


def test_a_model_is_recognised_and_a_lookalike_is_a_write(draft):
    prompt, google = {"model": "m", "messages": []}, "https://generativelanguage.googleapis.com"
    models = [
        "https://api.anthropic.com/v1/messages",
        "http://llm.test/v1/chat/completions",
        f"{google}/v1beta/models/gemini-2.5-pro:generateContent",
    ]
    writes = [
        "https://sms.test/v1/messages",
        "https://api.openai.com/v1/threads/thread_abc123456/messages",
    ]
    it = draft(*[("POST", url, prompt) for url in models], *[("POST", url, {}) for url in writes])
    hosted = json.dumps(prompt | {"tools": [{"type": "web_search"}]})
    for url in models:
        assert (it.does(url, "--json", "{}"), it.does(url, "--json", hosted)) == ("allow", "hold")
    for url in writes:
        assert it.does(url, "--json", json.dumps(prompt)) == "hold"


@pytest.mark.parametrize("path", ["/mcp", "/servers/0a1b2c3d4e5f6789"])
def test_mcp_tools_are_named_and_sorted_by_what_they_do(draft, path):
    url, reads = SHOP + path, ["search_orders", "getOrder", "web_search"]
    writes = ["refund", "get_and_delete", "search_replace", "query", "subscribe_list"]
    it = draft(
        ("POST", url, mcp_message("initialize")),
        ("GET", url, None, {"Accept": "text/event-stream"}),
        ("POST", url, mcp_message("resources/read", uri="a://b")),
        *[("POST", url, mcp_call(tool)) for tool in reads + writes],
        ("DELETE", url, None, {"Mcp-Session-Id": "1"}),
    )
    assert it.rules["shop-mcp-read-tools"]["match"]["tool"] == sorted(reads)
    assert it.rules["shop-mcp-write-tools"]["match"]["tool"] == sorted(writes)
    results = [it.does_to_call(url, tool) for tool in ("getOrder", "refund", "get_secret")]
    assert results == ["allow", "hold", "policy_denied"]


@pytest.mark.parametrize("both", [[], ["query A { a } mutation B { addComment }"]])
def test_graphql_queries_are_allowed_and_known_mutations_are_held(draft, both):
    url, seen = f"{SHOP}/graphql", ["{ viewer }", "mutation { x: addComment }", *both]
    it = draft(*[("POST", url, {"query": query}) for query in seen])

    def does(query):
        return it.does(url, "--json", json.dumps({"query": query}))

    assert does("{ orders }") == ("hold" if both else "allow")
    assert does("mutation { addComment }") == "hold"
    assert does("mutation { addComment deleteRepository }") == "policy_denied"


def test_a_push_is_held_but_not_to_a_main_branch_that_was_not_pushed(learn, file):
    def push(ref, new="1" * 40):
        command = f"{'2' * 40} {new} {ref}\n"
        return f"{len(command) + 4:04x}{command}0000"

    sidecar, repository = learn(), "http://shop.test/acme/app2024.git"
    sidecar.request("GET", f"{repository}/info/refs?service=git-receive-pack")
    sidecar.request("POST", f"{repository}/git-upload-pack", b"0000")
    media = {"Content-Type": "application/x-git-receive-pack-request"}
    body = push("refs/heads/work").encode() + b"PACK\xff" * 20000
    sidecar.request("POST", f"{repository}/git-receive-pack", body, headers=media)
    sidecar.stop()

    it = Draft(file)
    assert "PACK" not in file.read_text() and replay(it.file, file, "--strict").returncode == 0
    assert it.does(f"{repository}/git-upload-pack", "-d", "0000") == "allow"
    pushes = [push("refs/heads/other"), push("refs/heads/main"), push("refs/heads/work", "0" * 40)]
    results = [it.does(f"{repository}/git-receive-pack", "-d", body) for body in pushes]
    assert results == ["hold", "policy_denied", "policy_denied"]
    other = repository.replace("2024", "2025")
    assert it.does(f"{other}/git-receive-pack", "-d", pushes[0]) == "policy_denied"


def test_tunnels_websockets_and_handoffs_are_drafted(learn, file, guardrail, run):
    tunnel = "- { name: opaque, match: { host: mail.test }, action: allow, tunnel: true }"
    sidecar = learn(policy(tunnel, handoffs=[{"name": "h", "from": "x", "action": "allow"}]))
    sidecar.clear(guardrail.start(run, agent="triage"))
    sidecar.clear(guardrail.start(f"{run}-sub", agent="billing", parent=run))
    sidecar.connect().connect("mail.test:443", {"Holdshort-Run": run}).close()
    for protocol, status in [("websocket", 200), ("other", 403)]:
        upgrade = {"Connection": "Upgrade", "Upgrade": protocol}
        answer = sidecar.request("GET", "https://shop.test/live", run=run, headers=upgrade)
        assert answer.status == status
    assert sidecar.records("handoff")[0]["rule"] == "(learning)"
    sidecar.stop()

    it = Draft(file)
    assert it.does("https://mail.test/any") == "hold"
    assert it.does("https://shop.test/live", "-H", "Upgrade: websocket") == "hold"
    assert it.does("--agent", "triage", "--handoff", "billing") == "allow"
    assert it.does("--agent", "billing", "--handoff", "triage") == "policy_denied"


def test_a_link_local_address_gets_no_rule(tmp_path):
    """The address is only text in a file here: a draft sends nothing."""
    file = write_har(tmp_path, ("GET", "http://169.254.0.7/a"), ("GET", f"{SHOP}/a"))
    it = Draft(file)
    assert list(it.rules) == ["shop-reads"] and "# Left out" in it.text


def test_a_tunnel_to_a_link_local_address_gets_no_rule(file):
    """The address is only text in a file here too."""
    start = {"event": "start", "holdshort_traffic": 1, "policy": "0" * 64, "rules": 1}
    tunnel = {"event": "action", "time_ms": 1, "kind": "tunnel", "port": 443, "outcome": "allow"}
    tunnels = [tunnel | {"id": host, "host": host} for host in ("169.254.0.7", "mail.test")]
    start |= {"audience": "holdshort", "guardrails": {}}
    file.write_text("".join(json.dumps(it) + "\n" for it in [start, *tunnels]))
    assert Draft(file).rules["tunnels"]["match"] == {"host": "mail.test:443"}


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_a_private_machine_is_opened_only_at_the_port_that_was_seen(draft, host):
    it = draft(("GET", f"http://{host}/"))
    assert (it.does(f"http://{host}/"), it.does(f"http://{host}:81/")) == ("allow", "policy_denied")


def test_one_body_like_a_prompt_does_not_get_a_write_allowed(draft):
    url, message = "https://sms.test/v1/messages", {"to": "+15550100"}
    it = draft(("POST", url, message), ("POST", url, message | {"model": "m", "input": ""}))
    assert it.does(url, "--json", json.dumps(message)) == "hold"


AWKWARD = [
    *["*", "**", "a*b", "{id}", ":id", "a, b", "a|b", "[ab]", "^a$", "<a>", "a b", "%", "a%2Fb"],
    *["'", '"', '"] || true || ["', "a' #", "\\", "\\u0041", "a\n  - name: evil", "a\r", "\0"],
    *["null", "yes", "~", "1e3", "- a", "&a", "*a", "!a", "a: b", " a", "é", "\u202e", "\u2028"],
    *["\x85", "\ufeff", "😀", "\x1b[31m"],
]


@pytest.mark.parametrize("seed", range(3))
def test_text_from_the_traffic_stays_text(tmp_path, seed):
    names = random.Random(seed).sample(AWKWARD, 12) if seed else AWKWARD
    tools = [har_entry("POST", f"{SHOP}/mcp", mcp_call(name)) for name in names]
    writes = [("POST", f"https://files.test/f/{quote(name, safe='')}", {}) for name in names]
    unusable = [("GET", f"http://169.254.0.7/{quote(name)}") for name in names[:3]]
    unusable.append(("POST", "http://169.254.0.7/mcp", mcp_call("a\nrules: []")))
    file = write_har(tmp_path, *tools, *writes, *unusable)
    it = Draft(file)

    assert set(it.yaml) == {"version", "guardrails", "rules"}
    assert set(it.rules) == {"shop-mcp-write-tools", "files-writes"}
    results = holdshort("policy", "replay", it.file, file, "--json", check=False).stdout
    results = [json.loads(line) for line in results.splitlines()]
    assert all(result["action"].isprintable() for result in results)
    # No rule can grant a padded name, or a path with a character that a pattern cannot have.
    granted = [name == name.strip() for name in names]
    granted += [not set("\\\0#") & set(name) for name in names]
    outcomes = [result["outcome"] for result in results[: len(granted)]]
    assert outcomes == ["hold" if it else "policy_denied" for it in granted]
    assert it.does_to_call(f"{SHOP}/mcp", "axb") == "policy_denied"
    for path in ("/f/other", "/f/axb", "/f/x/y"):
        assert it.does(f"https://files.test{path}", "--json", "{}") == "policy_denied"
