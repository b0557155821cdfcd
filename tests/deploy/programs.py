"""Runs Helm and promtool on the chart and its monitoring files."""

import json
import subprocess

import yaml

from harness import TIMEOUT
from manual.pages import ROOT

CHART = ROOT / "deploy/helm"


def call(*command, check=True, **options):
    command = list(map(str, command))
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def template(values, *flags, **options):
    """Helm renders the chart by itself, and calls no cluster."""
    command = ["helm", "template", "gate", CHART, "--namespace=agents", "--values=-", *flags]
    values = {"policy": "version: 1", "secretName": "keys"} | values
    return call(*command, input=json.dumps(values), **options)


def render(values, *flags):
    """The objects, by their kind and the suffix of their name."""
    objects = filter(None, yaml.safe_load_all(template(values, *flags).stdout))
    return {
        it["kind"] + it["metadata"]["name"].removeprefix("gate-holdshort"): it for it in objects
    }
