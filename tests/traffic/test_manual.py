"""What docs/traffic.md and docs/operating.md tell a user to write or do works."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import Authority, binary, holdshort, policy
from traffic.peers import open_tls

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("rule", blocks("traffic.md", "yaml"), ids=lambda rule: rule.split()[2])
def test_an_example_rule_passes_policy_check(make_sidecar, rule):
    holdshort("policy", "check", make_sidecar(policy(rule)).policy_file)


def test_the_backup_commands_work_while_the_sidecar_runs(sidecar, api, tmp_path):
    receipt = sidecar.request("GET", api.url()).receipt
    (tmp_path / "holdshort-state").symlink_to(sidecar.state)
    [commands] = [block for block in blocks("operating.md", "sh") if "export" in block]

    define = f'holdshort() {{ "{binary()}" "$@"; }}\n'
    subprocess.run(["sh", "-ec", define + commands], cwd=tmp_path, check=True)

    assert receipt in (tmp_path / "ledger.jsonl").read_text()


def test_a_copy_of_a_stopped_sidecars_folder_restores_it(sidecar, api, guardrail, run, tmp_path):
    def pay(run):
        return sidecar.request("POST", api.url(), {}, run=run, key="order-1").result

    sidecar.clear(guardrail.deny("the-denied-run"))
    sidecar.clear(guardrail.allow(run))
    assert pay(run) == (200, "released")
    sidecar.stop()

    shutil.copytree(sidecar.state, tmp_path / "backup")
    shutil.rmtree(sidecar.state)
    (tmp_path / "backup").rename(sidecar.state)
    sidecar.start()

    assert [pay(run), pay("the-denied-run")] == [(200, "replayed"), (403, "guardrail_denied")]
    sidecar.verify()


def test_a_client_that_trusts_both_cas_works_through_a_rotation(sidecar, api, tmp_path):
    new = Authority(tmp_path)
    both = new.client_context()
    both.load_verify_locations(sidecar.ca_file)

    def status(context):
        connection = open_tls(sidecar, api, context)
        return connection.request("GET", "/", {"Host": api.authority}).response().status

    assert status(both) == 200
    sidecar.flags += ["--ca-cert", new.cert_file, "--ca-key", new.key_file]
    sidecar.restart()

    assert status(both) == status(new.client_context()) == 200
