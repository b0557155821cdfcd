"""/metrics counts what happened, in series that no caller can multiply."""

from prometheus_client.openmetrics.parser import text_string_to_metric_families

from harness import eventually, new_id


def test_metrics_count_what_happened(sidecar, origin, guardrail):
    allowed, denied = (sidecar.hold("POST", origin.url(), run=run) for run in ("r1", "r2"))
    assert sidecar.metric("holdshort_holds") == 2
    sidecar.clear(guardrail.allow("r1"))
    sidecar.clear(guardrail.deny("r2"))
    assert (allowed.response().status, denied.response().status) == (200, 403)
    for _ in range(3):
        sidecar.request("GET", origin.url())
    sidecar.request("GET", "http://unlisted.test/")
    sidecar.post_clearance(guardrail.allow("r3", exp=1))

    def decisions(**labels):
        return sidecar.metric("holdshort_decisions_total", **labels)

    assert (decisions(decision="allowed"), decisions(decision="released")) == (3, 1)
    assert decisions(decision="dropped", code="guardrail_denied") == 1
    assert decisions(decision="dropped", code="policy_denied") == 1
    assert decisions() == 6
    assert sidecar.metric("holdshort_holds") == 0
    assert sidecar.metric("holdshort_held_seconds_count") == 2
    assert sidecar.metric("holdshort_held_seconds_sum") > 0
    assert sidecar.metric("holdshort_commit_seconds_count") >= 6
    assert sidecar.metric("holdshort_clearances_refused_total", code="expired") == 1


def test_a_hold_whose_caller_left_is_counted_as_dropped(sidecar, origin, run):
    sidecar.hold("POST", origin.url(), run=run).close()

    eventually(lambda: sidecar.metric("holdshort_decisions_total", code="abandoned") == 1)
    assert sidecar.metric("holdshort_holds") == 0


def test_prometheus_can_parse_them(sidecar, origin):
    sidecar.request("GET", origin.url())

    page = sidecar.call("GET", "/metrics")

    assert page.headers["content-type"].startswith("application/openmetrics-text")
    families = {
        family.name: family for family in text_string_to_metric_families(page.body.decode())
    }
    assert families["holdshort_decisions"].type == "counter"
    assert families["holdshort_held_seconds"].type == "histogram"
    assert all(family.documentation for family in families.values())


def test_nothing_that_a_caller_chooses_becomes_a_label(sidecar, origin, guardrail):
    def series_after_more_traffic():
        name = new_id()
        sidecar.request("GET", origin.url(f"/{name}"), run=name, headers={"Holdshort-Tool": name})
        sidecar.request(name.upper(), f"http://{name}.test/")
        sidecar.post_clearance(guardrail.allow(name, iss=name))
        sidecar.call("GET", f"/{name}")
        return sidecar.metrics().keys()

    first = series_after_more_traffic()

    assert (
        "holdshort_clearances_refused_total",
        frozenset({("code", "unknown_guardrail")}),
    ) in first
    assert series_after_more_traffic() == first
