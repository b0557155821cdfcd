"""The alerts and the dashboard are valid PromQL over metrics that the sidecar really serves."""

import json
import re
import signal
from pathlib import Path

import yaml

from deploy.programs import CHART, call, render
from harness import policy
from manual.pages import text

ALERTS = CHART / "monitoring/alerts.yaml"
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
DASHBOARD = json.loads((CHART / "monitoring/dashboard.json").read_text())
QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]


def test_each_alert_fires_on_its_fault_and_on_nothing_else():
    cases = Path(__file__).with_name("alerts.test.yaml")

    call("promtool", "test", "rules", cases)

    names = {rule["alert"] for rule in RULES}
    assert names == set(re.findall(r'alertname="(\w+)"', cases.read_text()))
    assert names == set(re.findall(r"`(Holdshort[A-Z]\w+)`", text("docs/operating.md")))


def test_every_series_that_they_name_is_served_from_the_start(sidecar):
    """A counter that first appears with the value 1 shows no increase, and so raises no alert."""
    served = sidecar.metrics().keys()
    expressions = [rule["expr"] for rule in RULES] + QUERIES
    selectors = re.findall(r"(holdshort_\w+)(\{[^}]*\})?", " ".join(expressions))

    assert {name for name, _ in selectors} >= {"holdshort_holds", "holdshort_decisions_total"}
    for name, selector in selectors:
        labels = {pair for sample, pairs in served if sample == name for pair in pairs}
        assert name in dict(served), name
        for codes in re.findall(r'code=~?"(.*?)"', selector):
            assert {("code", code) for code in codes.split("|")} <= labels


def test_the_codes_that_they_name_are_real():
    codes = re.findall(r'code=~?"(.*?)"', ALERTS.read_text())
    manual = text("docs/reference.md") + text("docs/clearances.md")

    assert codes and all(f"`{code}`" in manual for code in "|".join(codes).split("|"))


def test_prometheus_takes_the_dashboards_queries_and_the_charts_rule(tmp_path):
    objects = render({"prometheusRule": {"enabled": True}, "dashboard": {"enabled": True}})
    rules = objects["PrometheusRule"]["spec"]
    assert json.dumps(rules).count("gate-holdshort-control") >= len(RULES)
    assert ".*holdshort" not in json.dumps(rules)
    queries = [it.replace("$__rate_interval", "5m") for it in QUERIES]
    panels = [{"record": f"panel_{at}", "expr": query} for at, query in enumerate(queries)]
    rules["groups"].append({"name": "dashboard", "rules": panels})
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))

    said = call("promtool", "check", "rules", tmp_path / "rules.yaml").stdout

    assert f"{len(RULES) + len(QUERIES)} rules found" in said
    assert json.loads(objects["ConfigMap-dashboard"]["data"]["holdshort.json"]) == DASHBOARD


def test_the_gauges_follow_the_limit_and_the_last_reload(start_sidecar):
    sidecar = start_sidecar(None, "--max-holds", "77")
    assert sidecar.metric("holdshort_max_holds") == 77

    sidecar.write_policy("version: none")
    sidecar.signal(signal.SIGHUP)
    sidecar.wait_for_log("policy not reloaded")
    assert sidecar.metric("holdshort_policy_reload_failing") == 1

    sidecar.reload(policy())
    assert sidecar.metric("holdshort_policy_reload_failing") == 0
