"""`policy replay` gives recorded runs the labels that the live proxy gave them."""

from harness import new_id
from labels.helpers import Agent, labelling, tool_use, user
from learning.helpers import replayed

ADA, BOB, EVE = "ada@example.com", "bob@example.com", "eve@evil.example"


def test_a_replay_agrees_with_the_proxy_or_says_that_it_cannot_know(
    start_sidecar, origin, tmp_path
):
    file = tmp_path / "traffic.jsonl"
    sidecar = start_sidecar(labelling(), "--learn", file)
    local, remote = (Agent(sidecar, origin, new_id()) for _ in range(2))
    held = [local.mail_is_held(EVE)]
    local.chat(user(ADA), *tool_use("read_page", EVE), *tool_use("find_contact", BOB))
    held += [local.mail_is_held(it) for it in (ADA, BOB, EVE)]
    remote.read("/contacts/all", BOB)
    held += [remote.mail_is_held(BOB)]
    remote.read("/web/page")
    held += [remote.mail_is_held(BOB)]
    assert sidecar.stop() == 0

    results = replayed(sidecar.policy_file, file)

    *known, last = [it for it in results if it["action"].endswith("/mail")]
    assert held == [False, False, False, True, False, False]
    assert [it["outcome"] == "hold" for it in known] == held[:-1]
    assert "answers are not recorded" in last["unknown"]
    assert not any("was" in it for it in results)
