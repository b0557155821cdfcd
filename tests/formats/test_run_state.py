"""What a release of the Python package added to a saved `RunState` still names the caller."""

import asyncio
import json

import agents
import jwt

from .run_state import AGENT, state_after
from .stored import each_sample


@each_sample("run-state.json")
def test_a_resumed_run_has_its_user_and_session(sample, start_sidecar, guardrail):
    sidecar, stored = start_sidecar(), json.loads((sample / "run-state.json").read_text())

    async def resume():
        saved = await state_after(sidecar, guardrail, "Refund it.")
        state = await agents.RunState.from_json(AGENT, saved | stored)
        state.approve(*state.get_interruptions())
        await state_after(sidecar, guardrail, state)

    asyncio.run(resume())

    tokens = [record["token"] for record in sidecar.records("clearance", verdict="start")]
    starts = [jwt.decode(token, options={"verify_signature": False}) for token in tokens]
    assert [(it.get("user"), it.get("session")) for it in starts] == [(None, None), ("ada", "chat")]
