"""A sidecar that has the authority's key takes only its bundles, and never an older one."""

import signal

import pytest

from harness import eventually, holdshort, policy


def allowing(path):
    return policy(f"- {{ name: one, match: {{ host: 127.0.0.1, path: {path} }}, action: allow }}")


@pytest.fixture
def signer(make_guardrail):
    return make_guardrail("authority")


@pytest.fixture
def bundle(tmp_path, signer, guardrail):
    def sign(path, serial, key=signer):
        source, output = tmp_path / "source.yaml", tmp_path / "source.bundle"
        source.write_text(allowing(path))
        holdshort("policy", "sign", source, "--key", key.key_file, "--serial", serial)
        return output.read_text()

    return sign


@pytest.fixture
def make(make_sidecar, signer):
    return lambda text, *flags: make_sidecar(text, "--policy-authority", signer.public_file, *flags)


@pytest.fixture
def allowed(origin):
    def paths(sidecar):
        every = ("/old", "/new", "/bad")
        return [path for path in every if sidecar.request("GET", origin.url(path)).status == 200]

    return paths


@pytest.fixture
def unfit(bundle, guardrail):
    """What must not follow the bundle with serial 5, and the words that say why."""
    header, _, signature = bundle("/new", 9).split(".")
    return [
        (allowing("/bad"), "not a signed bundle"),
        (bundle("/bad", 9, key=guardrail), "not the authority's"),
        (f"{header}.{bundle('/bad', 9).split('.')[1]}.{signature}", "not the authority's"),
        (bundle("/bad", 4), "serial"),
        (bundle("/bad", 5), "serial"),
    ]


def complaints(sidecar, words):
    return [line for line in sidecar.log if line.get("level") != "INFO" and words in str(line)]


def test_a_file_is_replaced_only_by_a_newer_bundle(make, bundle, allowed, unfit):
    sidecar = make(bundle("/old", 5)).start()
    for text, words in unfit:
        before = len(complaints(sidecar, words))
        sidecar.write_policy(text)
        sidecar.signal(signal.SIGHUP)
        eventually(lambda words=words, before=before: complaints(sidecar, words)[before:], words)
        assert allowed(sidecar) == ["/old"]

    sidecar.reload(bundle("/new", 6))

    assert allowed(sidecar) == ["/new"]
    newest = sidecar.records("policy")[-1]
    assert newest["serial"] == 6
    assert sidecar.records("allow", path="/new")[0]["policy"] == newest["policy"]


def test_a_bundle_that_comes_while_the_disk_is_full_is_taken_later(make, bundle, allowed):
    sidecar = make(bundle("/old", 5)).start()
    sidecar.fill_disk()
    sidecar.write_policy(bundle("/new", 6))
    sidecar.wait_for_log("policy not reloaded")

    sidecar.free_disk()

    sidecar.wait_for_log("policy reloaded")
    assert allowed(sidecar) == ["/new"]


def test_a_restart_is_no_way_round(make, bundle, allowed, unfit):
    sound = bundle("/old", 5)
    sidecar = make(sound).start()
    sidecar.kill()
    for text, words in unfit:
        sidecar.write_policy(text)
        assert words in sidecar.refuses_to_start()

    sidecar.write_policy(sound)
    assert allowed(sidecar.start()) == ["/old"]


def test_a_bundle_needs_the_key(make_sidecar, bundle):
    assert "--policy-authority" in make_sidecar(bundle("/old", 1)).refuses_to_start()


def test_a_url_is_polled_and_its_failures_change_nothing(make, make_origin, bundle, allowed, unfit):
    store = make_origin()

    def publish(status, text):
        """Returns once it was fetched and acted on. The next fetch may have the old handler."""
        store.handler = lambda exchange: exchange.respond(status, text)
        store.wait_for_request(count=len(store.requests) + 3)

    sidecar = make("unused", "--policy-poll", "50ms")
    sidecar.policy_file = store.url("/policy.bundle")
    first = bundle("/old", 5)
    store.handler = lambda exchange: exchange.respond(200, first)
    assert allowed(sidecar.start()) == ["/old"]

    for status, text in [(500, bundle("/bad", 8)), (200, ""), *((200, it) for it, _ in unfit)]:
        publish(status, text)
        assert allowed(sidecar) == ["/old"]
    publish(200, bundle("/new", 6))

    assert allowed(sidecar) == ["/new"]
    assert [record["serial"] for record in sidecar.records("policy")] == [5, 6]


def test_a_url_is_not_trusted_without_the_key(make_sidecar, origin):
    origin.handler = lambda exchange: exchange.respond(200, "version: 1")
    sidecar = make_sidecar()
    sidecar.policy_file = origin.url("/policy.yaml")
    assert "--policy-authority" in sidecar.refuses_to_start()


def test_a_teams_file_narrows_and_is_watched_and_cannot_loosen(start_sidecar, tmp_path, allowed):
    team = tmp_path / "team.yaml"
    rule = "version: 1\nrules: [{{ name: team, match: {{ host: 127.0.0.1, path: {} }}, {} }}]"
    team.write_text(rule.format("/old", "action: deny"))
    rules = "- { name: org, match: { host: 127.0.0.1, path: [/old, /new] }, action: allow }"
    sidecar = start_sidecar(policy(rules, include="team.yaml"))
    assert allowed(sidecar) == ["/new"]

    team.write_text(rule.format("/bad", "action: allow"))
    eventually(lambda: complaints(sidecar, "can only restrict"))
    assert allowed(sidecar) == ["/new"]

    team.write_text(rule.format("/new", "action: deny"))
    eventually(lambda: allowed(sidecar) == ["/old"])
